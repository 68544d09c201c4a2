package index

import (
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/rank"
)

// passage is the unit that is ranked: what one turn said, or one tool call.
type passage struct {
	kind   rank.Kind
	number int           // of the turn under which it is shown
	turn   *session.Turn // its own, which for a subagent is another
	call   *session.Call // nil for what was said
}

// mark is a place in a session: how many passages of either sort lie before it.
type mark struct{ said, tools int32 }

func (m mark) plus(other mark) mark { return mark{m.said + other.said, m.tools + other.tools} }

// passages are those of one session. A subagent's words stand among the tool
// calls, because they are no neighbours of the conversation's turns.
type passages struct {
	said, tools []passage
	// answered counts what was said before the request that is still being worked
	// on, or is -1 if that began before these turns.
	answered int32
	// settled is where the session's checkpoint lies.
	settled mark
}

func passagesOf(s *session.Session) *passages {
	said, calls := 0, 0
	for i := range s.Turns {
		said, calls = said+min(len(s.Turns[i].Text), 1), calls+len(s.Turns[i].Calls)
	}
	p := &passages{said: make([]passage, 0, said), tools: make([]passage, 0, calls), answered: -1}
	runs := Asides(s)
	previous := &session.Turn{Time: s.CreatedAt}
	addRunsBefore := func(number int) {
		for ; len(runs) > 0 && runs[0].After < number; runs = runs[1:] {
			p.addCall(max(runs[0].After, 1), &session.Turn{Role: session.User, ID: runs[0].ID, Time: previous.Time}, &runs[0].Call)
		}
	}
	for i := range s.Turns {
		turn := &s.Turns[i]
		addRunsBefore(turn.Number)
		if turn.Number == s.Checkpoint.Turn {
			p.settled = p.end()
		}
		if turn.IsPrompt() {
			p.answered = p.end().said
		}
		if turn.Text != "" && !turn.IsNote() && !isLookup(turn) {
			p.said = append(p.said, passage{kindOf(turn, s.Subagent), turn.Number, turn, nil})
		}
		for j := range turn.Calls {
			p.addCall(turn.Number, turn, &turn.Calls[j])
		}
		if previous = turn; turn.Role == session.Assistant && len(turn.Calls) == 0 {
			p.answered = p.end().said
		}
	}
	addRunsBefore(1 << 30)
	if s.Checkpoint.Turn > previous.Number {
		p.settled = p.end()
	}
	return p
}

// Asides returns, in order, what happened between turns: the user's own commands, and
// the edits of abandoned branches. Each of those is a call with nothing but Changes.
func Asides(s *session.Session) []session.ShellRun {
	runs := slices.Clone(s.Shell)
	for _, rewind := range s.Rewound {
		if len(rewind.Changes) > 0 {
			runs = append(runs, session.ShellRun{After: rewind.After, Call: session.Call{Kind: session.EditTool, Status: session.Succeeded, Changes: rewind.Changes}})
		}
	}
	slices.SortStableFunc(runs, func(a, b session.ShellRun) int { return a.After - b.After })
	return runs
}

func (p *passages) end() mark { return mark{int32(len(p.said)), int32(len(p.tools))} }

func (p *passages) addCall(number int, turn *session.Turn, call *session.Call) {
	if isLookupCall(call) {
		return
	}
	p.tools = append(p.tools, passage{rank.ToolCall, number, turn, call})
	if call.Detail == nil {
		return
	}
	if words := userWords(call.Detail); words != "" {
		p.tools = append(p.tools, passage{rank.Statement, number, &session.Turn{Role: session.User, ID: call.ID, Time: turn.Time, Text: words}, nil})
	}
	for i := range call.Detail.Subagent {
		own := &call.Detail.Subagent[i]
		if own.Text != "" {
			p.tools = append(p.tools, passage{rank.Delegated, number, own, nil})
		}
		for j := range own.Calls {
			p.addCall(number, own, &own.Calls[j])
		}
	}
}

// userWords returns what the user answered or objected within a call.
func userWords(detail *session.Detail) string {
	words := detail.Feedback
	for _, choice := range detail.Choices {
		words += "\n" + choice.Question + " " + choice.Answer
	}
	return strings.TrimSpace(words)
}

func kindOf(turn *session.Turn, subagent bool) rank.Kind {
	switch {
	case turn.Role == session.Summary:
		return rank.Recap
	case subagent:
		return rank.Delegated
	case len(turn.Calls) > 0:
		return rank.Narration
	}
	return rank.Statement
}

func (p *passages) at(match rank.Match) (passage, bool) {
	list := p.said
	if match.Tool {
		list = p.tools
	}
	if int(match.Position) >= len(list) {
		return passage{}, false
	}
	return list[match.Position], true
}

// head is the passage's text without tool output. A call's input is masked here,
// while its keys still tell which values are secrets.
func (p passage) head(masker *redact.Masker, input string) string {
	if p.call == nil {
		return p.turn.Text
	}
	input = string(appendStrings(nil, jx.DecodeStr(masker.JSON(input))))
	if p.call.Kind == session.OtherTool {
		input = p.call.Name + " " + input
	}
	if subject := masker.Text(p.call.Subject); !strings.Contains(input, subject) {
		return subject + "\n" + input
	}
	return input
}

// appendStrings appends the strings of a JSON value, one a line, without the keys.
func appendStrings(text []byte, d *jx.Decoder) []byte {
	// After a fault, what was read so far is all there is.
	switch d.Next() {
	case jx.String:
		if value, err := d.StrBytes(); err == nil {
			text = append(append(text, value...), '\n')
		}
	case jx.Array:
		_ = d.Arr(func(d *jx.Decoder) error {
			text = appendStrings(text, d)
			return nil
		})
	case jx.Object:
		_ = d.ObjBytes(func(d *jx.Decoder, _ []byte) error {
			text = appendStrings(text, d)
			return nil
		})
	default:
		_ = d.Skip()
	}
	return text
}

func (p passage) input() session.Payload {
	if p.call == nil {
		return session.Payload{}
	}
	return p.call.Input
}

func (p passage) output() session.Payload {
	if p.call == nil {
		return session.Payload{}
	}
	return p.call.Output
}

// describe returns all of the passage but its text.
func (p passage) describe() content {
	c := content{Passage: rank.Passage{Kind: p.kind, Turn: p.number, TurnID: digest(p.turn.ID), Time: p.turn.Time}, role: p.turn.Role}
	if p.kind == rank.Delegated {
		c.role = session.Assistant
	}
	if p.call != nil {
		c.tool = p.call.Name
	}
	return c
}

func (p passage) load(masker *redact.Masker) content {
	c := p.describe()
	c.Text = uncoloured(p.head(masker, p.input().Text())) + uncoloured(p.output().Text())
	return c
}

// uncoloured drops a terminal's escape sequences, whose last letter would join the next word.
func uncoloured(text string) string {
	if strings.Contains(text, "\x1b") {
		return termtext.Clean(text)
	}
	return text
}

// match lists the passages that may hold terms of the query. Payloads are not decoded.
func (p *passages) match(q *rank.Query) []rank.Match {
	var matches []rank.Match
	var payloads session.Reader
	for sort, list := range [][]passage{p.said, p.tools} {
		for position, each := range list {
			var terms rank.TermSet
			if each.call == nil {
				terms = q.TermsIn(each.turn.Text)
			} else {
				terms = q.TermsIn(each.call.Subject)
				if each.call.Kind == session.OtherTool {
					terms |= q.TermsIn(each.call.Name)
				}
				for _, payload := range [...]session.Payload{each.call.Input, each.call.Output} {
					terms |= q.TermsInJSON(payloads.Raw(payload))
				}
			}
			if terms != 0 {
				matches = append(matches, rank.Match{Terms: terms, Position: int32(position), Tool: sort == 1})
			}
		}
	}
	return matches
}
