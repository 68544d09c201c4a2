package digest

import (
	"slices"
	"strings"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/session"
	"session-absorb/rank"
	"session-absorb/rank/sentence"
)

// kind is what sort of thing a remark is.
type kind uint8

const (
	prompt   kind = iota
	decision      // the user's answer to a question, or reason for a refusal
	reply
	report // by a subagent or another agent
	summary
	plan
)

// A remark is something that was said, in this session or one that it inherits from.
type remark struct {
	sentence.Message
	kind kind
	Source
	// after is the turn of this session at which it stands.
	after int
	// acknowledged marks a prompt that got a few words in reply, and no work.
	acknowledged bool
	// sinceRequest counts the remarks from the prompt that a closing reply ends.
	sinceRequest int
	// refused marks a reply that led up to a call which the user rejected.
	refused bool
	// redone marks the reason for rejecting a call that was later made after all.
	redone bool
	// standsIn marks a summary of turns that are gone, or too old to be scored.
	standsIn bool
	// impliesRule marks a prompt that is taken for a rule whatever its words.
	impliesRule bool
	// inPassing marks a rule by its place alone: typed mid-turn, or the reason for a refusal.
	inPassing bool
	// answers is the reply that ended in the question which a short prompt answers.
	answers string
	isGoal  bool

	// These mark what another digest listed as its goal, as a rule, and as its unfinished request.
	wasGoal, wasRule, isOpen bool
	// wasLatest marks what it listed as its latest request or last words.
	wasLatest bool
	// order places it among inherited remarks.
	order int

	// terms are those of a question that it holds.
	terms rank.TermSet
}

func (r *remark) isInherited() bool { return r.From != "" }

// isRequest is true of a prompt of the session's own that was not typed mid-turn.
func (r *remark) isRequest() bool { return r.kind == prompt && !r.Steering && !r.isInherited() }

// exchange is a prompt and the turns up to the next.
type exchange struct {
	turns          []session.Turn
	worked, edited bool
}

// exchangesOf splits turns before each prompt that was not typed mid-turn.
func exchangesOf(turns []session.Turn) []exchange {
	var exchanges []exchange
	start := 0
	for i := range turns {
		turn := &turns[i]
		if i == 0 || turn.IsPrompt() && !turn.MidTurn {
			exchanges = append(exchanges, exchange{})
			start = i
		}
		e := &exchanges[len(exchanges)-1]
		e.turns = turns[start : i+1]
		for j := range turn.Calls {
			e.worked = true
			e.edited = e.edited || turn.Calls[j].Kind == session.EditTool
		}
	}
	return exchanges
}

// remarksOf lists what was said in a session, in order and not yet masked.
func remarksOf(s *session.Session) []remark {
	remarks := make([]remark, 0, len(s.Turns))
	lastReply := ""
	redone := redoneRefusals(s.Turns)
	for _, e := range exchangesOf(s.Turns) {
		start := len(remarks)
		opening := e.turns[0].Text
		relaysOnly := session.SkillOf(opening) != "" && catalog.IsOwnCommand(opening) && !e.edited
		for i := range e.turns {
			turn := &e.turns[i]
			if turn.Role != session.Assistant {
				remarks = appendMessage(remarks, turn, lastReply)
			} else if !relaysOnly {
				closing := len(turn.Calls) == 0 && (i+1 == len(e.turns) || e.turns[i+1].Role != session.Assistant)
				remarks = appendReply(remarks, turn, closing)
				lastReply = turn.Text
			}
			remarks = appendCalls(remarks, turn, s.Cwd, redone)
		}
		for i := start; i < len(remarks); i++ {
			remarks[i].Worked = e.worked
			remarks[i].Edited = e.edited
			remarks[i].Foreign = remarks[i].Turn <= s.ForeignTurns
		}
		if own := remarks[start:]; len(own) == 2 && !e.worked {
			const fewWords = 80
			own[0].acknowledged = own[1].kind == reply && len(own[1].Text) <= fewWords
		}
	}
	return remarks
}

func newRemark(k kind, turn int, role session.Role, text string) remark {
	r := remark{kind: k, after: turn, Source: Source{Turn: turn, Role: role}}
	r.Message = sentence.Message{Speaker: sentence.Agent, Text: text, Delegated: k == report || k == plan}
	switch role {
	case session.User:
		r.Speaker = sentence.User
	case session.Summary:
		r.Speaker = sentence.Summary
	}
	return r
}

// appendMessage adds a turn that is not the agent's own.
func appendMessage(remarks []remark, turn *session.Turn, lastReply string) []remark {
	switch {
	case strings.TrimSpace(turn.Text) == "":
		return remarks
	case turn.Role == session.Summary:
		return append(remarks, newRemark(summary, turn.Number, session.Summary, turn.Text))
	case turn.IsNote() && turn.Number == 1 && !session.IsAbsorbed(turn.Text):
		text := strings.TrimPrefix(turn.Text, session.NotePrefix)
		return append(remarks, newRemark(summary, 1, session.Summary, text))
	case turn.Role == session.Peer:
		return append(remarks, newRemark(report, turn.Number, session.Peer, turn.Text))
	case !turn.IsPrompt() || catalog.IsOwnCommand(turn.Text):
		return remarks
	}
	// Some CLIs append the file of a skill that a prompt mentions.
	text, _, _ := strings.Cut(turn.Text, "\n\n---\nname: ")
	r := newRemark(prompt, turn.Number, session.User, text)
	r.Steering = turn.MidTurn
	if turn.MidTurn {
		r.Note = noteMidTurn
	} else if sentence.Answers(text, lastReply) {
		r.answers = lastReply
	} else {
		r.answers = offering(remarks, text)
	}
	if r.answers == "" && sentence.IsFiller(text) {
		return remarks
	}
	return append(remarks, r)
}

// offering returns the recent reply that lists the option which a prompt names, or "".
func offering(remarks []remark, prompt string) string {
	const reach = 8
	for i := len(remarks) - 1; i >= max(len(remarks)-reach, 0); i-- {
		if remarks[i].Closing && sentence.NamesOption(prompt, remarks[i].Text) {
			return remarks[i].Text
		}
	}
	return ""
}

func appendReply(remarks []remark, turn *session.Turn, closing bool) []remark {
	if turn.IsNote() || strings.TrimSpace(turn.Text) == "" {
		return remarks
	}
	r := newRemark(reply, turn.Number, session.Assistant, turn.Text)
	r.Closing = closing
	r.refused = slices.ContainsFunc(turn.Calls, func(c session.Call) bool { return c.Status == session.Refused })
	return append(remarks, r)
}

// appendCalls adds what was said through a turn's tool calls.
func appendCalls(remarks []remark, turn *session.Turn, cwd string, redone map[*session.Call]bool) []remark {
	add := func(k kind, role session.Role, text, note string) {
		r := newRemark(k, turn.Number, role, text)
		r.Note = note
		r.Steering = k == decision
		if text != "" {
			remarks = append(remarks, r)
		}
	}
	for i := range turn.Calls {
		call := &turn.Calls[i]
		if call.Detail == nil {
			continue
		}
		for _, choice := range call.Detail.Choices {
			add(decision, session.User, choice.Answer, noteAnswering+choice.Question)
		}
		if call.Status == session.Refused && call.Detail.Feedback != "" {
			add(decision, session.User, call.Detail.Feedback, noteRejecting+describe(call, cwd))
			remarks[len(remarks)-1].redone = redone[call]
		}
		add(plan, session.Assistant, call.Detail.Plan, "")
		if call.Status == session.Succeeded {
			add(report, session.Assistant, lastWordsOf(call.Detail.Subagent), noteSubagent)
		}
	}
	return remarks
}

// lastWordsOf returns what a subagent said last. Its call's output may hold instructions too.
func lastWordsOf(turns []session.Turn) string {
	for i := range slices.Backward(turns) {
		if turns[i].Role == session.Assistant && turns[i].Text != "" {
			return turns[i].Text
		}
	}
	return ""
}

// describe names a call in a phrase.
func describe(call *session.Call, cwd string) string {
	switch {
	case len(call.Changes) > 0:
		var paths []string
		for _, change := range call.Changes {
			paths = append(paths, relative(change.Path, cwd))
		}
		return "an edit to " + strings.Join(paths, ", ")
	case call.Kind == session.CommandTool:
		command, _, _ := strings.Cut(call.Subject, "\n")
		return "the command " + command
	}
	return strings.TrimSpace("a call to " + call.Name + " " + call.Subject)
}
