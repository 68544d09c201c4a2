package codex

import (
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// mcpPrefix opens the namespace of an MCP server's tools.
const mcpPrefix = "mcp__"

// place is where a call lies. A pointer would not survive the growth of Turns.
type place struct{ turn, index int }

// callIndex finds the calls that later records refer to.
type callIndex struct {
	calls     map[string]openCall // by call id
	processes map[string]*process // commands that still run, by process id
	agents    map[string]place    // spawns, by the agent's path
}

func newCallIndex() callIndex {
	return callIndex{calls: map[string]openCall{}, processes: map[string]*process{}, agents: map[string]place{}}
}

type openCall struct {
	place
	// reported is set once an event has said how it ended, which the text for the
	// model only hints at.
	reported bool
	// polls is the process that a call of the pollTool looks in on.
	polls string
}

// spawn is a call that started a thread.
type spawn struct {
	place
	thread string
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
	c.Turns[turn].Calls = append(c.Turns[turn].Calls, call)
	return place{turn, len(c.Turns[turn].Calls) - 1}
}

func (c *conversation) takeCall(r *record, kind value) {
	if c.afterResult || c.last().Role != session.Assistant {
		c.addTurn(r, session.Assistant, "")
	}
	c.last().Reasoning += c.reasoning
	c.reasoning = 0
	c.progress(r, session.Unfinished)

	call := session.Call{ID: r.callID.text(), Name: r.name.text(), Kind: session.OtherTool, Status: session.Unanswered}
	if namespace := r.namespace.text(); namespace != "" {
		call.Name = serverPrefix(namespace) + call.Name
		call.EditDetail().Namespace = namespace
	}
	var open openCall
	switch string(kind.word()) {
	case "custom_tool_call":
		call.Input = c.part.freeText.Payload(r.line, r.input)
		// What a copied script ran is beside it already, as calls of their own.
		if call.Name == scriptTool && !c.inCopy {
			c.openScript(call, r.input)
			return
		}
		if call.Name == patchTool {
			describePatch(&call, r.input.text(), c.dir)
		}
	case "local_shell_call":
		call.Name = "local_shell"
		c.describeCall(&call, r, r.action)
	case "web_search_call":
		call.ID = r.id.text()
		call.Name = "web_search"
		call.Status = session.Succeeded
		c.describeCall(&call, r, r.action)
	default:
		c.describeCall(&call, r, r.arguments)
		if call.Name == pollTool {
			open.polls = string(r.arguments.unquoted().get("session_id"))
		}
	}
	open.place = c.addCall(r, call)
	c.calls[call.ID] = open
	if call.Name == "request_user_input_async" {
		c.question = new(open.place)
	}
}

// serverPrefix is what the other CLIs put before the name of an MCP server's tool.
func serverPrefix(namespace string) string {
	if !strings.HasPrefix(namespace, mcpPrefix) {
		return ""
	}
	return strings.TrimSuffix(namespace, "__") + "__"
}

// describeCall goes by the table of tools, and adds what that cannot say.
func (c *conversation) describeCall(call *session.Call, r *record, arguments value) {
	call.Input = c.part.arguments.Payload(r.line, arguments)
	object := arguments.text()
	if !arguments.isString() {
		object = string(arguments)
	}
	input := provider.ParseValue(object)
	cli.Tools.Describe(call, input)
	switch call.Kind {
	case session.CommandTool:
		c.describeCommand(call, value(input.First("cmd command").JSON()), resolve(c.dir, call.Details().Dir))
	case session.EditTool:
		describeChanges(call, c.dir)
	case session.ReadTool:
		call.Subject = resolve(c.dir, call.Subject)
	case session.SubagentTool:
		if strings.HasPrefix(call.Subject, "gAAAA") { // encrypted
			call.Subject = input.Get("task_name").Text()
		}
	}
}

func (c *conversation) takeResult(r *record) {
	c.progress(r, session.Unfinished)
	c.afterResult = true
	id := r.callID.text()
	result := c.readResult(r)
	if c.closeScript(id, result) {
		return
	}
	open, ok := c.calls[id]
	if !ok {
		return
	}
	call := c.call(open.place)
	if !open.reported {
		call.Status = result.status
		call.Exit = result.exit
	}
	if !open.reported || call.Output.Size() == 0 {
		call.Output = result.output
	}
	if len(result.images) > 0 {
		call.EditDetail().Images = result.images
	}
	switch {
	case c.inCopy: // its marks tell the rest
	case open.polls != "":
		c.takePoll(call, open.polls, result)
	case result.process != "" && !open.reported:
		c.startProcess(result.process, open.place, result.output)
	case call.Kind == session.TasksTool && call.Status == session.Succeeded:
		if r.output.isString() && !r.output.is(planUpdated) {
			call.Status = session.Failed
		}
	case call.Name == "request_user_input":
		call.EditDetail().Choices = choicesOf(value(call.Input.Text()), r.output.unquoted())
	case call.Kind == session.SubagentTool:
		if thread := r.output.unquoted().get("agent_id").text(); thread != "" {
			c.spawns = append(c.spawns, spawn{open.place, thread})
		}
	}
}

// takeMCPCall notes whether a call failed, which its result does not say. One that a
// script made has no other record.
func (c *conversation) takeMCPCall(r *record) {
	if call := c.reportedCall(r); call != nil {
		call.Status = statusOf(r)
		return
	}
	if r.tool == nil {
		return
	}
	namespace := mcpPrefix + r.server.text()
	call := session.Call{
		ID:     r.eventID(),
		Name:   serverPrefix(namespace) + r.tool.text(),
		Status: statusOf(r),
		Output: c.part.texts.Payload(r.line, r.result.get("content")),
		Detail: &session.Detail{Namespace: namespace},
	}
	if r.failure != nil {
		call.Output = c.part.texts.Payload(r.line, r.failure.get("message"))
	}
	c.describeCall(&call, r, r.arguments)
	c.addCall(r, call)
}

// reportedCall returns the call that an event reports on, if the model made it itself.
func (c *conversation) reportedCall(r *record) *session.Call {
	id := r.eventID()
	open, ok := c.calls[id]
	if !ok {
		return nil
	}
	open.reported = true
	c.calls[id] = open
	return c.call(open.place)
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
	open, ok := c.calls[r.eventID()]
	if ok && c.call(open.place).Kind == session.SubagentTool {
		c.spawns = append(c.spawns, spawn{open.place, r.agentThread.text()})
		c.agents[r.author.text()] = open.place
	}
}

func decodeArguments(raw []byte) string {
	text := strings.TrimSpace(string(value(raw).unquoted()))
	if strings.HasPrefix(text, "{") && jx.DecodeStr(text).Validate() == nil {
		return text
	}
	return jsonl.ObjectOf("input", text)
}

func decodeFreeText(raw []byte) string { return jsonl.ObjectOf("input", value(raw).text()) }
