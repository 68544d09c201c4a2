package corpus

import (
	"cmp"
	"fmt"
	"path/filepath"
)

type copilotFormat struct{ root string }

func openCopilot(home string) (format, error) {
	return copilotFormat{filepath.Join(home, ".copilot", "session-state")}, nil
}

func (f copilotFormat) create(d *draft) (transcript, error) {
	d.ID = d.uuid()
	d.Path = filepath.Join(f.root, d.ID, "events.jsonl")
	c := &copilot{lines: openLines(d)}
	c.beside("workspace.yaml", "id: %s\ncwd: %s\nname: %s\nuser_named: false\n", d.ID, d.Cwd, d.Title)
	c.event("session.start", `"sessionId":"%s","version":1,"startTime":"%s","context":{"cwd":%s,"branch":"main"}`,
		d.ID, d.stamp(), quote(d.Cwd))
	c.event("system.message", `"role":"system","content":%s`, quote(d.preamble(22_000)))
	return c, nil
}

func (copilotFormat) reopen(d *draft) (transcript, error) { return &copilot{lines: openLines(d)}, nil }

func (copilotFormat) close() error { return nil }

type copilot struct {
	*lines
	parent string // the last event's id, as JSON
	agent  string // a field that marks a subagent's events
}

func (c *copilot) event(kind, data string, values ...any) {
	id := quote(c.uuid())
	c.add(`{"type":"%s","data":{%s},"id":%s,"timestamp":"%s","parentId":%s%s}`,
		kind, fmt.Sprintf(data, values...), id, c.stamp(), cmp.Or(c.parent, "null"), c.agent)
	c.parent = id
}

func (c *copilot) prompt(text string) {
	c.event("user.message", `"content":%s,"transformedContent":%s`,
		quote(text), quote("<current_datetime>"+c.stamp()+"</current_datetime>\n\n"+text))
}

func (c *copilot) message(text, requests string) {
	c.event("assistant.turn_start", `"turnId":"0"`)
	c.event("assistant.message", `"messageId":"%s","model":"model-1","content":%s,"toolRequests":[%s]`,
		c.uuid(), quote(text), requests)
}

func (c *copilot) reply(text string) {
	c.message(text, "")
	c.event("assistant.turn_end", `"turnId":"0"`)
}

// start writes a call twice, as the CLI does, and returns its id.
func (c *copilot) start(remark, name, input string) string {
	id := "call_" + c.hex(24)
	c.message(remark, fmt.Sprintf(`{"toolCallId":"%s","name":"%s","arguments":%s}`, id, name, input))
	c.event("tool.execution_start", `"toolCallId":"%s","toolName":"%s","arguments":%s`, id, name, input)
	return id
}

func (c *copilot) complete(id, output, detail string) {
	c.event("tool.execution_complete", `"toolCallId":"%s","success":true,"result":{"content":%s,"detailedContent":%s}`,
		id, quote(output), quote(detail))
	c.event("assistant.turn_end", `"turnId":"0"`)
}

func (c *copilot) run(remark, command, output string, exit int) {
	id := c.start(remark, "bash", `{"command":`+quote(command)+`}`)
	c.complete(id, fmt.Sprintf("%s\n<shellId: 0 completed with exit code %d>", output, exit), "")
}

func (c *copilot) read(path, content string) {
	c.complete(c.start("", "view", `{"path":`+quote(path)+`}`), content, content)
}

func (c *copilot) edit(path, before, after string) {
	input := fmt.Sprintf(`{"path":%s,"old_str":%s,"new_str":%s}`, quote(path), quote(before), quote(after))
	c.complete(c.start("", "edit", input), "File "+path+" updated with changes.", before+after)
}

func (c *copilot) delegate(task, answer string) {
	id := c.start("", "task", `{"prompt":`+quote(task)+`}`)
	c.agent = `,"agentId":` + quote(c.uuid())
	c.event("subagent.started", `"toolCallId":"%s"`, id)
	c.prompt(task)
	c.reply(answer)
	c.agent = ""
	c.complete(id, answer, "")
}

func (c *copilot) compact(summary string) {
	c.event("session.compaction_complete", `"success":true,"summaryContent":%s`, quote(summary))
}
