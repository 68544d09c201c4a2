package codex

import (
	"cmp"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// The tools that a script's calls are reported as.
const (
	scriptTool  = "exec"
	commandTool = "exec_command"
	patchTool   = "apply_patch"
	planTool    = "update_plan"
)

// place is where a call lies. A pointer would not survive the growth of Turns.
type place struct{ turn, index int }

// openCall is a call that further records may refer to.
type openCall struct {
	place
	// decided is set once an event has said how it ended, which the text for the
	// model only hints at.
	decided bool
	// polls is the process that a write_stdin call looks in on.
	polls string
}

func (c *conversation) call(at place) *session.Call { return &c.Turns[at.turn].Calls[at.index] }

// addCall adds to the assistant's present message, which may have no text.
func (c *conversation) addCall(r *record, call session.Call) place {
	if c.last().Role != session.Assistant {
		c.addTurn(r, session.Assistant, "")
	}
	return c.addCallTo(len(c.Turns)-1, call)
}

func (c *conversation) addCallTo(turn int, call session.Call) place {
	if call.Input.Size() == 0 {
		call.Input = session.Inline("{}")
	}
	c.Turns[turn].Calls = append(c.Turns[turn].Calls, call)
	return place{turn, len(c.Turns[turn].Calls) - 1}
}

func (c *conversation) takeCall(r *record, kind value) {
	if c.stepOver || c.last().Role != session.Assistant {
		c.addTurn(r, session.Assistant, "")
	}
	c.last().Reasoning, c.reasoning = c.last().Reasoning+c.reasoning, 0
	c.progress(r, session.Unfinished)

	call := session.Call{ID: r.callID.text(), Name: r.name.text(), Kind: session.OtherTool, Status: session.Unanswered}
	var polls string
	switch string(kind.word()) {
	case "custom_tool_call":
		call.Input = c.part.freeText.Payload(r.line, r.input)
		switch call.Name {
		case scriptTool:
			c.openScript(call, r.input)
			return
		case patchTool:
			describePatch(&call, patchHeadings(r.input), c.dir)
		}
	case "local_shell_call":
		call.Name, call.Input = "local_shell", c.part.arguments.Payload(r.line, r.action)
		c.describeCall(&call, r.action)
	case "web_search_call":
		call.ID, call.Name, call.Status = r.id.text(), "web_search", session.Succeeded
		call.Input = c.part.arguments.Payload(r.line, r.action)
		c.describeCall(&call, r.action)
	default:
		if server := r.namespace.text(); strings.HasPrefix(server, "mcp__") {
			call.Name = strings.TrimSuffix(server, "__") + "__" + call.Name
		}
		call.Input = c.part.arguments.Payload(r.line, r.arguments)
		arguments := unquoteArguments(r.arguments)
		if c.describeCall(&call, arguments); call.Name == "write_stdin" {
			polls = string(arguments.get("session_id"))
		}
	}
	at := c.addCall(r, call)
	c.calls[call.ID] = openCall{place: at, polls: polls}
	if call.Name == "request_user_input_async" {
		c.question = new(at)
	}
}

// describeCall says what a call is for, from its name and arguments.
func (c *conversation) describeCall(call *session.Call, arguments value) {
	switch call.Name {
	case commandTool, "shell", "shell_command", "local_shell", "container.exec":
		var command, dir value
		for key, field := range arguments.fields {
			switch string(key) {
			case "cmd", "command":
				command = field
			case "workdir", "working_directory":
				dir = field
			}
		}
		c.describeCommand(call, command, resolve(c.dir, dir.text()))
	case patchTool:
		describePatch(call, cmp.Or(arguments.get("input").text(), arguments.get("patch").text()), c.dir)
	case planTool:
		call.Kind = session.TasksTool
		detail := call.EditDetail()
		for step := range arguments.get("plan").elements {
			detail.Tasks = provider.AppendTask(detail.Tasks, step.get("step").text(), step.get("status").text())
		}
	case "view_image", "read_file":
		call.Kind, call.Subject = session.ReadTool, resolve(c.dir, subjectOf(arguments))
	case "spawn_agent":
		call.Kind, call.Subject = session.SubagentTool, arguments.get("message").text()
		if call.Subject == "" || strings.HasPrefix(call.Subject, "gAAAA") { // encrypted
			call.Subject = arguments.get("task_name").text()
		}
	case "request_user_input", "request_user_input_async":
		call.Kind = session.QuestionTool
		for question := range arguments.get("questions").elements {
			call.Subject = cmp.Or(question.get("question").text(), question.get("title").text())
			break
		}
	default:
		call.Subject = subjectOf(arguments)
	}
}

func subjectOf(arguments value) string {
	for key, field := range arguments.fields {
		switch string(key) {
		case "query", "pattern", "path", "file_path", "url":
			return field.text()
		}
	}
	return ""
}

func (c *conversation) takeResult(r *record) {
	c.progress(r, session.Unfinished)
	c.stepOver = true
	id, result := r.callID.text(), c.readResult(r)
	if c.settleScript(id, result) {
		return
	}
	open, ok := c.calls[id]
	if !ok {
		return
	}
	call := c.call(open.place)
	if !open.decided {
		call.Status, call.Exit = result.status, result.exit
	}
	if !open.decided || call.Output.Size() == 0 {
		call.Output = result.output()
	}
	if len(result.images) > 0 {
		call.EditDetail().Images = result.images
	}
	switch {
	case open.polls != "":
		c.takePoll(call, open.polls, result)
	case result.process != "" && !open.decided:
		c.processes[result.process] = open.place
	case call.Kind == session.TasksTool && call.Status == session.Succeeded && r.output.word() != nil && !r.output.is("Plan updated"):
		call.Status = session.Failed
	case call.Name == "request_user_input":
		call.EditDetail().Choices = choicesOf(value(call.Input.Text()), value(r.output.text()))
	case call.Kind == session.SubagentTool:
		if thread := value(r.output.text()).get("agent_id").text(); thread != "" {
			c.spawns = append(c.spawns, spawn{open.place, c.Turns[open.turn].ID, thread})
		}
	}
}

// takePoll ends a command that outlived its own call, once a poll sees it exit.
func (c *conversation) takePoll(poll *session.Call, process string, result result) {
	if at, ok := c.processes[process]; ok && result.exited {
		if command := c.call(at); command.Status == session.Unanswered {
			command.Status, command.Exit = result.status, result.exit
			if result.status == session.Failed {
				command.Output = result.output()
			}
		}
	}
	if result.exited || result.process != "" {
		poll.Status, poll.Exit = session.Succeeded, 0
	}
}

// takeVerdict notes whether an MCP call failed, which its result does not say.
func (c *conversation) takeVerdict(r *record) {
	if call := c.decide(r); call != nil {
		call.Status = statusOf(r)
	}
}

// decide returns the call that an event reports on, if the model made it itself.
func (c *conversation) decide(r *record) *session.Call {
	id := r.eventID()
	open, ok := c.calls[id]
	if !ok {
		return nil
	}
	open.decided = true
	c.calls[id] = open
	return c.call(open.place)
}

func (r *record) eventID() string {
	if r.callID != nil {
		return r.callID.text()
	}
	return r.id.text()
}

func statusOf(r *record) session.Status {
	switch {
	case r.status.is("declined"):
		return session.Refused
	case r.status.is("failed"), r.exitCode.number() != 0, string(r.success) == "false":
		return session.Failed
	case r.status.is("in_progress"):
		return session.Unanswered
	}
	return session.Succeeded
}

func (c *conversation) takeSpawn(r *record) {
	if open, ok := c.calls[r.eventID()]; ok && c.call(open.place).Kind == session.SubagentTool {
		c.spawns = append(c.spawns, spawn{open.place, c.Turns[open.turn].ID, r.agentThread.text()})
		c.agents[r.author.text()] = open.place
	}
}

// unquoteArguments returns the object that a call's arguments hold as a string.
func unquoteArguments(arguments value) value {
	if arguments.word() == nil {
		return arguments
	}
	object, _ := jx.DecodeBytes(arguments).StrAppend(make([]byte, 0, len(arguments)))
	return object
}

func decodeArguments(raw []byte) string {
	text := strings.TrimSpace(string(unquoteArguments(raw)))
	if strings.HasPrefix(text, "{") && jx.DecodeStr(text).Validate() == nil {
		return text
	}
	return jsonl.ObjectOf("input", text)
}

func decodeFreeText(raw []byte) string { return jsonl.ObjectOf("input", value(raw).text()) }
