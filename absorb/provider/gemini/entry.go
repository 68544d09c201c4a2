package gemini

import (
	"cmp"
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
	model    string
	expanded bool // the model was sent more than the text of the turn
	// forgotten marks what the CLI took out of the model's context when a request
	// failed or was cancelled. It still happened, so it stays in the session.
	forgotten bool

	stop       session.Stop
	stopDetail string
	shell      *session.Call
	injected   []string
	agents     map[string]string // the session of each call that ran a subagent
	rewound    []*entry
}

func (e *entry) isTurn() bool {
	hasContent := e.turn.Text != "" || len(e.turn.Calls) > 0 || len(e.turn.Images) > 0
	return e.turn.Role == session.Summary || hasContent
}

func newEntry(r *provider.Reader, m *message) *entry {
	e := &entry{turn: session.Turn{ID: m.id, Time: m.time}, model: m.model}
	text := m.firstText()
	switch m.author {
	case "user":
		e.readPrompt(m)
	case "gemini", "model":
		e.readReply(r, m)
	case "info":
		if text == cancelNotice {
			e.stop = session.Interrupted
		}
	case "error":
		e.readError(text)
	}
	return e
}

func (e *entry) readError(text string) {
	detail, ok := strings.CutPrefix(text, "[API Error: ")
	if !ok {
		return
	}
	detail, _, _ = strings.Cut(detail, "]\n")
	detail = strings.TrimSuffix(detail, "]")
	e.stop = provider.StopFor(text)
	e.stopDetail = detail
	if strings.HasPrefix(detail, "{") { // the API's own JSON
		e.stopDetail = cmp.Or(provider.ParseValue(detail).Get("error.message").Text(), detail)
	}
}

func (m *message) firstText() string {
	if len(m.content.texts) == 0 {
		return ""
	}
	return m.content.texts[0]
}

// isSynthetic reports a reply that no model has just written.
func (m *message) isSynthetic() bool { return m.model == "" && m.content.isList }

func (e *entry) readReply(r *provider.Reader, m *message) {
	calls := m.calls
	if len(calls) == 0 {
		calls = m.content.calls
	}
	if m.isSynthetic() {
		switch m.firstText() {
		case "[The previous response was interrupted before it completed.]":
			e.stop = session.Interrupted
			return
		case snapshotThanks, "Got it. Thanks for the context!", "":
			if len(calls) == 0 {
				return
			}
		}
	}
	e.turn.Role = session.Assistant
	e.turn.Text = strings.TrimSpace(strings.Join(m.content.texts, "")) // the parts are the chunks of a stream
	e.turn.Reasoning = max(m.thoughts, m.content.thoughts)
	for _, tool := range calls {
		e.addCall(newCall(r, tool), tool.Get("agentId").Text())
	}
}

func (e *entry) addCall(call session.Call, agentID string) {
	if call.ID == "" && call.Name == "" {
		return
	}
	if agentID != "" {
		call.Kind = session.SubagentTool
		if e.agents == nil {
			e.agents = map[string]string{}
		}
		e.agents[call.ID] = agentID
	}
	e.turn.Calls = append(e.turn.Calls, call)
}

func (e *entry) readPrompt(m *message) {
	typed := strings.TrimSpace(strings.Join(m.typed.texts, "\n\n"))
	var words []string
	var inAttachment, fromCLI bool
	for _, text := range m.content.texts {
		text = e.withoutHooks(text)
		if inAttachment {
			continue
		}
		text, _, inAttachment = strings.Cut(text, attachedFiles)
		text = strings.TrimSpace(text)
		switch {
		case text == "":
		case strings.HasPrefix(text, snapshotStart):
			e.summarize(text)
			return
		case strings.HasPrefix(text, shellStart):
			e.readShellRun(text)
		case provider.HasAnyPrefix(text, "User steering update:\n", "User hints:\n"):
			e.turn.MidTurn = true
			words = append(words, provider.Between(text, "<user_input>", "</user_input>"))
		case isFromCLI(text), text == "Please continue." && m.typed.isList && typed != text:
			fromCLI = true
		default:
			words = append(words, text)
		}
	}
	e.turn.Role = session.User
	e.turn.Text = strings.Join(words, "\n\n")
	if len(m.content.results) == 0 {
		e.turn.Images = m.content.images
	}
	// A message that the CLI sends to carry on repeats what the user last typed.
	carriesOn := fromCLI && len(words) == 0
	if typed != "" && !e.turn.MidTurn && !carriesOn {
		e.showAsTyped(typed)
	}
}

// showAsTyped puts a command in the place of its expansion, which may hold a digest.
func (e *entry) showAsTyped(typed string) {
	if session.IsAbsorbed(typed) {
		e.injected = nil
	} else {
		e.injected = append(e.injected, e.turn.Text)
	}
	e.turn.Text = typed
	e.expanded = true
}

func isFromCLI(text string) bool {
	return provider.HasAnyPrefix(text,
		"<session_context>", "This is the Gemini CLI. We are setting up the context",
		"System: Potential loop detected", "System: Please continue.", "Background execution update:\n",
		"Here is the user's editor context as a JSON object",
		"Here is a summary of changes in the user's editor context")
}

// withoutHooks removes what hooks put before a prompt, and keeps it apart.
func (e *entry) withoutHooks(text string) string {
	for {
		rest, ok := strings.CutPrefix(strings.TrimSpace(text), hookStart)
		if !ok {
			return text
		}
		var context string
		context, text, _ = strings.Cut(rest, hookEnd)
		e.injected = append(e.injected, strings.NewReplacer("&lt;", "<", "&gt;", ">").Replace(context))
	}
}

func (e *entry) summarize(text string) {
	e.turn.Role = session.Summary
	e.turn.Text = provider.Between(text, snapshotStart, snapshotEnd)
}

func (e *entry) readShellRun(text string) {
	unescape := strings.NewReplacer(`\\`, `\`, "\\`", "`")
	command, output, _ := strings.Cut(strings.TrimSuffix(text[len(shellStart):], "\n```"), shellResult)
	call := provider.ShellCall(e.turn.ID, shellTool, unescape.Replace(command))
	verdict, rest, _ := strings.Cut(output, "\n")
	switch {
	case verdict == "Command was cancelled.":
		call.Status = session.Aborted
	case strings.HasPrefix(verdict, "Command terminated by signal: "):
		call.Status = session.Failed
	case strings.HasPrefix(verdict, "Command exited with code "):
		call.Status = session.Failed
		call.Exit, _ = strconv.Atoi(provider.Between(verdict, "code ", "."))
	}
	if call.Status != session.Succeeded {
		output = rest
	}
	call.Output = session.Inline(unescape.Replace(output))
	e.shell = &call
}
