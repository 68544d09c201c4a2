package opencode

import (
	"cmp"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// shellNotice is the prompt that stands before a command run with "!".
const shellNotice = "The following tool was executed by the user"

func (p *Provider) readArchive(r *provider.Reader, from archive) error {
	s, err := from.info(r)
	if err != nil {
		return err
	}
	s.fillHeader(r)
	messages := from.messages(r, s)
	sortMessages(messages)
	live, undone := splitUndone(messages, s.revert)
	if r.Partial && r.Window.Last && len(live) > 0 && live[0].mayBeShellRun() {
		live = live[1:]
	}
	readChild := func(child *provider.Reader) {
		_ = p.readArchive(child, from) // it was deleted, and the call holds its result
	}
	asTyped := p.commandsOf(r.Cwd)
	abandoned := r.Child()
	(&conversation{Reader: r, asTyped: asTyped, readChild: readChild}).add(live)
	(&conversation{Reader: abandoned, asTyped: asTyped, readChild: readChild}).add(undone)
	s.addUndone(r, abandoned)
	return nil
}

// mayBeShellRun matters where a message's prompt was not read: without that, a command
// run with "!" looks like a call of the model's.
func (m *message) mayBeShellRun() bool {
	return m.role == "assistant" && m.finish == "" && !m.failure.Exists()
}

// conversation adds the messages of version 1 to a session.
type conversation struct {
	*provider.Reader
	// asTyped undoes the expansion of a custom command.
	asTyped   func(prompt string) string
	readChild func(child *provider.Reader)

	turnsBefore map[string]int // each message
	keptFrom    string         // the first message that the coming summary leaves in context
	inShell     bool
	busyUntil   int
}

func (c *conversation) add(messages []*message) {
	c.turnsBefore = make(map[string]int, len(messages))
	for _, m := range messages {
		c.turnsBefore[m.id] = len(c.Turns)
		turn := session.Turn{ID: m.id, Time: milliseconds(m.created)}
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
	var words, injected []string
	c.inShell = false
	for _, p := range m.parts {
		switch text := strings.TrimSpace(p.text); {
		case p.image != nil:
			turn.Images = append(turn.Images, *p.image)
		case p.kind == "compaction":
			c.keptFrom = text
		case p.injected:
			c.inShell = c.inShell || text == shellNotice
			injected = append(injected, text)
		case text != "":
			typed := c.asTyped(text)
			words = append(words, typed)
			if !session.IsAbsorbed(typed) {
				injected = append(injected, text) // a command's template may hold a digest
			}
		}
	}
	turn.Text = strings.Join(words, "\n\n")
	turn.MidTurn = m.created < c.busyUntil
	if turn.Text != "" || len(turn.Images) > 0 {
		c.Prompt(turn)
		c.Model = cmp.Or(m.model, c.Model)
	}
	for _, text := range injected {
		c.AddInjected(text)
	}
}

func (c *conversation) addShellRun(m *message) {
	c.inShell = false
	for _, p := range m.parts {
		if p.call != nil {
			c.AddShellRun(p.call.Call)
		}
	}
}

func (c *conversation) addSummary(m *message, turn session.Turn) {
	turn.Role = session.Summary
	turn.Text = m.text()
	if before, ok := c.turnsBefore[c.keptFrom]; ok {
		turn.Keeps = len(c.Turns) - before
	}
	c.keptFrom = ""
	if m.failure.IsObject() {
		c.endWith(m, turn)
	} else if turn.Text != "" && (m.finish != "" || m.completed != 0) {
		c.Add(turn)
	}
}

func (c *conversation) addReply(m *message, turn session.Turn) {
	for _, p := range m.parts {
		if p.call != nil {
			c.ReadSubagent(&p.call.Call, p.call.child, c.readChild)
			turn.Calls = append(turn.Calls, p.call.Call)
		}
	}
	turn.Text = m.text()
	turn.Reasoning = m.reasoning
	c.Reply(turn)
	c.busyUntil = m.completed
	c.endWith(m, turn)
}

func (c *conversation) endWith(m *message, turn session.Turn) {
	stop, detail := m.stop(turn.Calls)
	c.End(turn.Time, stop, detail)
	c.Model = cmp.Or(m.model, c.Model)
}
