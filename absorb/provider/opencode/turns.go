package opencode

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// shellNotice is the prompt that stands before a command run with "!".
const shellNotice = "The following tool was executed by the user"

// conversation turns messages into a session.
type conversation struct {
	*session.Session
	// asTyped undoes the expansion of a custom command.
	asTyped func(prompt string) string
	// subagent reads a child session. It is nil when only a header is wanted.
	subagent func(id string) []session.Turn

	turnsBefore map[string]int // each message
	keptFrom    string         // the first message that the coming summary leaves in context
	inShell     bool
	busyUntil   int64
	reasoning   int
}

// splitUndone separates the messages that stand from those that the user undid.
func splitUndone(messages []*message, s info) (live, undone []*message) {
	at := slices.IndexFunc(messages, func(m *message) bool { return m.id == s.Revert.MessageID })
	if at < 0 {
		return messages, nil
	}
	if s.Revert.PartID == "" {
		return messages[:at], messages[at:]
	}
	before, after := *messages[at], *messages[at]
	cut, _ := slices.BinarySearchFunc(before.parts, s.Revert.PartID, func(p part, id string) int { return cmp.Compare(p.id, id) })
	before.parts, after.parts = before.parts[:cut], after.parts[cut:]
	return append(messages[:at:at], &before), append([]*message{&after}, messages[at+1:]...)
}

func (c *conversation) add(messages []*message) {
	c.turnsBefore = make(map[string]int, len(messages))
	c.Turns = slices.Grow(c.Turns, len(messages))
	for _, m := range messages {
		c.turnsBefore[m.id] = len(c.Turns)
		turn := session.Turn{Number: len(c.Turns) + 1, ID: m.id, Time: time.UnixMilli(m.created).UTC()}
		switch {
		case m.role == "user":
			c.addPrompt(m, turn)
		case m.role != "assistant":
		case c.inShell:
			c.addShellRun(m)
		case m.isSummary:
			c.addSummary(m, turn)
		default:
			c.addReply(m, turn)
		}
		m.parts = nil // frees them while a long session is still being built
	}
}

func (c *conversation) addPrompt(m *message, turn session.Turn) {
	var words, absorbed []string
	c.inShell = false
	for _, p := range m.parts {
		switch text := strings.TrimSpace(p.text); {
		case p.image != nil:
			turn.Images = append(turn.Images, *p.image)
		case p.kind == "compaction":
			c.keptFrom = text
		case p.injected:
			if c.inShell = c.inShell || text == shellNotice; session.IsAbsorbed(text) {
				absorbed = append(absorbed, text)
			}
		case text != "":
			typed := c.asTyped(text)
			if words = append(words, typed); session.IsAbsorbed(text) && !session.IsAbsorbed(typed) {
				absorbed = append(absorbed, text)
			}
		}
	}
	if turn.Text = strings.Join(words, "\n\n"); turn.Text != "" || len(turn.Images) > 0 {
		turn.Role, turn.MidTurn = session.User, m.created < c.busyUntil
		c.Turns, c.reasoning = append(c.Turns, turn), 0
		if !c.HasPrompt && turn.IsPrompt() {
			c.HasPrompt, c.Title = true, session.TitleFrom(turn.Text)
		}
		c.endWith(m, session.Unfinished)
	}
	for _, text := range absorbed {
		c.Absorbed = append(c.Absorbed, session.Absorbed{After: len(c.Turns), Text: text})
	}
}

func (c *conversation) endWith(m *message, stop session.Stop) {
	c.UpdatedAt, c.Model, c.Stop, c.StopDetail = time.UnixMilli(m.created).UTC(), cmp.Or(m.model, c.Model), stop, ""
	if stop == session.Errored || stop == session.RateLimited {
		c.StopDetail = cmp.Or(m.failure.message, m.failure.name)
	}
}

func (c *conversation) addShellRun(m *message) {
	c.inShell = false
	for _, p := range m.parts {
		if p.call == nil {
			continue
		}
		c.Shell = append(c.Shell, session.ShellRun{After: len(c.Turns), Call: c.finish(p.call)})
		if output := p.call.Output.Text(); session.IsAbsorbed(output) {
			c.Absorbed = append(c.Absorbed, session.Absorbed{After: len(c.Turns), Text: output})
		}
	}
}

func (c *conversation) addSummary(m *message, turn session.Turn) {
	if turn.Role, turn.Text = session.Summary, m.text(); m.failure != nil {
		c.endWith(m, m.stop(nil))
	} else if turn.Text != "" && (m.finish != "" || m.completed != 0) {
		if before, ok := c.turnsBefore[c.keptFrom]; ok {
			turn.Keeps = len(c.Turns) - before
		}
		c.Turns = append(c.Turns, turn)
	}
	c.keptFrom = ""
}

func (c *conversation) addReply(m *message, turn session.Turn) {
	for _, p := range m.parts {
		if p.call != nil {
			turn.Calls = append(turn.Calls, c.finish(p.call))
		}
	}
	c.reasoning += m.reasoning
	if turn.Role, turn.Text = session.Assistant, m.text(); turn.Text != "" || len(turn.Calls) > 0 {
		turn.Reasoning, c.reasoning = c.reasoning, 0
		c.Turns = append(c.Turns, turn)
	}
	c.busyUntil = m.completed
	c.endWith(m, m.stop(turn.Calls))
}

func (m *message) text() string {
	var blocks []string
	for _, p := range m.parts {
		if text := strings.TrimSpace(p.text); p.kind == "text" && !p.injected && text != "" {
			blocks = append(blocks, text)
		}
	}
	return strings.Join(blocks, "\n\n")
}

// stop says how the request ended if nothing follows this reply.
func (m *message) stop(calls []session.Call) session.Stop {
	switch f := m.failure; {
	case f != nil && f.name == "MessageAbortedError":
		return session.Interrupted
	case f != nil && f.status == http.StatusTooManyRequests:
		return session.RateLimited
	case f != nil:
		return provider.StopFor(f.message)
	case m.completed != 0 && slices.ContainsFunc(calls, func(c session.Call) bool { return c.Status == session.Refused }):
		return session.Interrupted
	case len(calls) > 0, m.finish == "tool-calls", m.finish == "" && m.completed == 0:
		return session.Unfinished
	}
	return session.Answered
}

func (c *conversation) finish(call *call) session.Call {
	provider.ResolveCall(c.Cwd, &call.Call)
	if call.Kind == session.SubagentTool && provider.IsName(call.child) && c.subagent != nil {
		call.EditDetail().Subagent = c.subagent(call.child)
	}
	return call.Call
}
