package index

import (
	"math"
	"slices"
	"strings"

	"session-absorb/absorb/session"
	"session-absorb/rank"
)

// passage is the unit that is ranked: what one turn said, or one tool call.
type passage struct {
	kind    rank.Kind
	shownAt int           // the number of the turn under which it is shown
	turn    *session.Turn // its own, which for a subagent is another
	call    *session.Call // nil for what was said
}

// passages are those of one session: first what was said, then the tool calls. A subagent's
// words stand among the calls, because they are no neighbours of the conversation's turns.
type passages struct {
	list []passage
	outline
}

func passagesOf(s *session.Session) *passages {
	all := &passages{outline: outline{parent: s.ParentID}}
	var said, tools []passage
	runs := BetweenTurns(s)
	previousTime := s.CreatedAt
	addRunsBefore := func(number int) {
		for ; len(runs) > 0 && runs[0].After < number; runs = runs[1:] {
			turn := &session.Turn{Role: session.User, ID: runs[0].ID, Time: previousTime}
			tools = appendCall(tools, max(runs[0].After, 1), turn, &runs[0].Call)
		}
	}
	for i := range s.Turns {
		turn := &s.Turns[i]
		addRunsBefore(turn.Number)
		if turn.IsPrompt() {
			all.answered = int64(len(said))
		}
		if turn.Text != "" && !turn.IsNote() && !isLookup(turn) {
			said = append(said, passage{kind: kindOf(turn, s.Subagent), shownAt: turn.Number, turn: turn})
		}
		for j := range turn.Calls {
			tools = appendCall(tools, turn.Number, turn, &turn.Calls[j])
		}
		if turn.Role == session.Assistant && len(turn.Calls) == 0 {
			all.answered = int64(len(said))
		}
		previousTime = turn.Time
		all.include(turn.Time)
	}
	addRunsBefore(math.MaxInt)
	for _, p := range tools {
		all.include(p.turn.Time) // a subagent may work on after its parent's last turn
	}
	all.said = int64(len(said))
	all.tools = int64(len(tools))
	all.list = append(said, tools...)
	return all
}

// BetweenTurns returns, in order, the user's own commands and the edits of abandoned
// branches. Each of the latter is a call with nothing but Changes.
func BetweenTurns(s *session.Session) []session.ShellRun {
	runs := slices.Clone(s.Shell)
	for _, rewind := range s.Rewound {
		if len(rewind.Changes) > 0 {
			call := session.Call{Kind: session.EditTool, Status: session.Succeeded, Changes: rewind.Changes}
			runs = append(runs, session.ShellRun{After: rewind.After, Call: call})
		}
	}
	slices.SortStableFunc(runs, func(a, b session.ShellRun) int { return a.After - b.After })
	return runs
}

// appendCall appends a call, the user's words within it, and its subagent's work.
func appendCall(list []passage, shownAt int, turn *session.Turn, call *session.Call) []passage {
	if isLookupCall(call) {
		return list
	}
	list = append(list, passage{kind: rank.ToolCall, shownAt: shownAt, turn: turn, call: call})
	if call.Detail == nil {
		return list
	}
	if words := userWords(call.Detail); words != "" {
		answer := &session.Turn{Role: session.User, ID: call.ID, Time: turn.Time, Text: words}
		list = append(list, passage{kind: rank.Statement, shownAt: shownAt, turn: answer})
	}
	if call.Detail.Inherited {
		return list // it is found in the parent
	}
	for i := range call.Detail.Subagent {
		own := &call.Detail.Subagent[i]
		if own.Text != "" {
			list = append(list, passage{kind: rank.Delegated, shownAt: shownAt, turn: own})
		}
		for j := range own.Calls {
			list = appendCall(list, shownAt, own, &own.Calls[j])
		}
	}
	return list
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
	case subagent, turn.Role == session.Peer:
		return rank.Delegated
	case len(turn.Calls) > 0:
		return rank.Narration
	}
	return rank.Statement
}

// textBytes is about how long all the passages are.
func (all *passages) textBytes() int {
	total := 0
	for _, p := range all.list {
		if p.call == nil {
			total += len(p.turn.Text)
		} else {
			total += len(p.call.Subject) + p.call.Input.Size() + p.call.Output.Size()
		}
	}
	return total
}
