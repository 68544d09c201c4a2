package gemini

import (
	"encoding/json"
	"strconv"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Text that the CLI writes in the name of the user or the model.
const (
	hookStart, hookEnd         = "<hook_context>", "</hook_context>"
	snapshotStart, snapshotEnd = "<state_snapshot>", "</state_snapshot>"
	snapshotThanks             = "Got it. Thanks for the additional context!"
	shellStart                 = "I ran the following shell command:\n```sh\n"
	shellResult                = "\n```\n\nThis produced the following result:\n```\n"
	attachedFiles              = "--- Content from referenced files ---"
	cancelNotice               = "Request cancelled."
	forkNotice                 = "Imported session from "
)

// entry is what one message adds to the conversation, which may be nothing.
type entry struct {
	turn     session.Turn // without a Role, only its ID and Time count
	offset   int64        // of its line, or 0 if it shares one
	model    string
	expanded bool // the model was sent more than the text of the turn
	// forgotten marks what the CLI took out of the model's context when a request
	// failed or was cancelled. It still happened, so it stays in the session.
	forgotten bool
	*rarities
}

// rarities are what few entries have.
type rarities struct {
	stop     session.Stop
	detail   string
	shell    *session.Call
	absorbed []string
	agents   map[string]string // the session of each call that ran a subagent
	rewound  []*entry
}

func (e *entry) rare() *rarities {
	if e.rarities == nil {
		e.rarities = new(rarities)
	}
	return e.rarities
}

func (e *entry) isTurn() bool {
	return e.turn.Role == session.Summary || e.turn.Role != "" && (e.turn.Text != "" || len(e.turn.Calls)+len(e.turn.Images) > 0)
}

func (e *entry) isPrompt() bool { return e.isTurn() && e.turn.IsPrompt() }

func (p *parser) newEntry(m *message) *entry {
	e := &entry{turn: session.Turn{ID: m.id, Time: m.time}, model: m.model}
	switch text := first(m.content.texts); m.author {
	case "user":
		e.readPrompt(m)
	case "gemini", "model":
		p.readReply(e, m)
	case "info":
		if text == cancelNotice {
			e.rare().stop = session.Interrupted
		}
	case "error":
		if detail, ok := strings.CutPrefix(text, "[API Error: "); ok {
			detail, _, _ = strings.Cut(detail, "]\n")
			e.rare().stop, e.detail = provider.StopFor(text), apiMessage(strings.TrimSuffix(detail, "]"))
		}
	}
	return e
}

// apiMessage unwraps an error that the CLI shows as the API's JSON.
func apiMessage(text string) string {
	var reply struct{ Error struct{ Message string } }
	if json.Unmarshal([]byte(text), &reply) != nil || reply.Error.Message == "" {
		return text
	}
	return reply.Error.Message
}

func first(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return texts[0]
}

func (p *parser) readReply(e *entry, m *message) {
	if m.isSynthetic() {
		switch first(m.content.texts) {
		case "[The previous response was interrupted before it completed.]":
			e.rare().stop = session.Interrupted
			return
		case snapshotThanks, "Got it. Thanks for the context!", "":
			if len(m.content.calls)+len(m.calls) == 0 {
				return
			}
		}
	}
	// The parts of a reply are the chunks of a stream.
	e.turn.Role, e.turn.Text = session.Assistant, strings.TrimSpace(strings.Join(m.content.texts, ""))
	e.turn.Reasoning = max(m.thoughts, m.content.thoughts)
	tools := m.calls
	if len(tools) == 0 {
		tools = m.content.calls
	}
	for _, tool := range tools {
		e.turn.Calls = append(e.turn.Calls, p.newCall(tool))
		if tool.agentID != "" {
			if e.rare().agents == nil {
				e.agents = map[string]string{}
			}
			e.agents[tool.id] = tool.agentID
		}
	}
}

// isSynthetic reports a reply that no model has just written.
func (m *message) isSynthetic() bool { return m.model == "" && m.content.isList }

func (e *entry) readPrompt(m *message) {
	typed := strings.TrimSpace(strings.Join(m.typed.texts, "\n\n"))
	var words []string
	attached, injected := false, false
	for _, text := range m.content.texts {
		if text = e.withoutHooks(text); attached {
			continue
		}
		text, _, attached = strings.Cut(text, attachedFiles)
		switch text = strings.TrimSpace(text); {
		case text == "":
		case strings.HasPrefix(text, snapshotStart):
			e.summarize(text)
			return
		case strings.HasPrefix(text, shellStart):
			e.readShellRun(text)
		case strings.HasPrefix(text, "User steering update:\n"), strings.HasPrefix(text, "User hints:\n"):
			e.turn.MidTurn = true
			words = append(words, between(text, "<user_input>", "</user_input>"))
		case isInjected(text), text == "Please continue." && m.typed.isList && typed != text:
			injected = true
		default:
			words = append(words, text)
		}
	}
	sent := strings.Join(words, "\n\n")
	// A message that the CLI sends to carry on repeats what the user last typed.
	if typed != "" && !e.turn.MidTurn && (sent != "" || !injected) {
		if session.IsAbsorbed(typed) {
			e.rare().absorbed = nil
		} else if session.IsAbsorbed(sent) {
			e.rare().absorbed = append(e.rare().absorbed, sent)
		}
		sent, e.expanded = typed, true
	}
	e.turn.Role, e.turn.Text = session.User, sent
	if len(m.content.results) == 0 {
		e.turn.Images = m.content.images
	}
}

func isInjected(text string) bool {
	return provider.HasAnyPrefix(text,
		"<session_context>", "This is the Gemini CLI. We are setting up the context",
		"System: Potential loop detected", "System: Please continue.", "Background execution update:\n",
		"Here is the user's editor context as a JSON object", "Here is a summary of changes in the user's editor context")
}

// withoutHooks removes what hooks put before a prompt, and keeps a digest apart.
func (e *entry) withoutHooks(text string) string {
	for {
		rest, ok := strings.CutPrefix(strings.TrimSpace(text), hookStart)
		if !ok {
			return text
		}
		var context string
		if context, text, _ = strings.Cut(rest, hookEnd); session.IsAbsorbed(context) {
			e.rare().absorbed = append(e.rare().absorbed, strings.NewReplacer("&lt;", "<", "&gt;", ">").Replace(context))
		}
	}
}

func (e *entry) summarize(text string) {
	e.turn.Role, e.turn.Text = session.Summary, between(text, snapshotStart, snapshotEnd)
}

// between returns what two tags enclose, or all of text without the first.
func between(text, start, end string) string {
	if _, rest, ok := strings.Cut(text, start); ok {
		text, _, _ = strings.Cut(rest, end)
	}
	return strings.TrimSpace(text)
}

func (e *entry) readShellRun(text string) {
	unescape := strings.NewReplacer(`\\`, `\`, "\\`", "`")
	command, output, _ := strings.Cut(strings.TrimSuffix(text[len(shellStart):], "\n```"), shellResult)
	command, output = unescape.Replace(command), unescape.Replace(output)
	call := provider.ShellCall(e.turn.ID, shellTool, command)
	switch verdict, rest, _ := strings.Cut(output, "\n"); {
	case verdict == "Command was cancelled.":
		call.Status, output = session.Aborted, rest
	case strings.HasPrefix(verdict, "Command terminated by signal: "):
		call.Status, output = session.Failed, rest
	case strings.HasPrefix(verdict, "Command exited with code "):
		call.Status, output = session.Failed, rest
		call.Exit, _ = strconv.Atoi(between(verdict, "code ", "."))
	}
	call.Output = session.Inline(output)
	if e.rare().shell = &call; session.IsAbsorbed(output) {
		e.absorbed = append(e.absorbed, output)
	}
}
