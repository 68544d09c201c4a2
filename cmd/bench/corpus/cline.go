package corpus

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

type clineFormat struct{ root string }

const (
	clineMessages = ".messages.json"
	clineEnd      = "]}"
)

func openCline(home string) (format, error) {
	return clineFormat{filepath.Join(home, ".cline", "data", "sessions")}, nil
}

func (f clineFormat) create(d *draft) (transcript, error) {
	d.ID = fmt.Sprintf("%d_%s", d.clock.UnixMilli(), d.hex(5))
	d.Path = filepath.Join(f.root, d.ID, d.ID+clineMessages)
	c := newCline(d)
	c.beside(d.ID+".json", `{"version":1,"session_id":"%s","started_at":"%s","model":"model-1","cwd":%s,`+
		`"prompt":"","metadata":{"title":%s}}`, d.ID, d.stamp(), quote(d.Cwd), quote(d.Title))
	return c, nil
}

// reopen takes the end off the document, for close to put back.
func (f clineFormat) reopen(d *draft) (transcript, error) {
	document, err := os.ReadFile(d.Path)
	if err != nil {
		return nil, err
	}
	if err := os.Truncate(d.Path, int64(bytes.LastIndex(document, []byte(clineEnd)))); err != nil {
		return nil, err
	}
	return &cline{lines: openLines(d), messages: 1}, nil
}

func (clineFormat) close() error { return nil }

type cline struct {
	*lines
	messages int
}

func newCline(d *draft) *cline {
	c := &cline{lines: openLines(d)}
	c.add(`{"version":1,"system_prompt":%s,"messages":[`, quote(d.preamble(4000)))
	return c
}

func (c *cline) message(role string, blocks ...string) {
	comma := strings.Repeat(",", min(c.messages, 1))
	c.messages++
	message := fmt.Appendf(nil, `{"id":"msg_%s","role":"%s","content":[%s],"ts":%d,"modelInfo":{"id":"model-1"}}`,
		c.hex(8), role, strings.Join(blocks, ","), c.tick().UnixMilli())
	var indented bytes.Buffer
	c.fail(json.Indent(&indented, message, "    ", "  "))
	c.add("%s\n    %s", comma, &indented)
}

func (c *cline) prompt(text string) {
	c.message("user", claudeText(`<user_input mode="act">`+text+"</user_input>"))
}

func (c *cline) reply(text string) { c.message("assistant", claudeText(text)) }

func (c *cline) call(remark, name, input, result string) {
	id := "call_" + c.hex(12)
	c.message("assistant", claudeText(remark),
		fmt.Sprintf(`{"type":"tool_use","id":"%s","name":"%s","input":%s}`, id, name, input))
	c.message("user", fmt.Sprintf(`{"type":"tool_result","tool_use_id":"%s","content":%s}`, id, result))
}

func (c *cline) run(remark, command, output string, exit int) {
	outcome := `"success":true`
	if exit != 0 {
		outcome = fmt.Sprintf(`"error":"Command exited with code %d","success":false`, exit)
	}
	c.call(remark, "run_commands", `{"commands":[`+quote(command)+`]}`,
		fmt.Sprintf(`[{"query":%s,"result":%s,%s}]`, quote(command), quote(output), outcome))
}

func (c *cline) read(path, content string) {
	c.call("", "read_files", `{"files":[{"path":`+quote(path)+`}]}`,
		fmt.Sprintf(`[{"query":%s,"result":%s,"success":true}]`, quote(path), quote(content)))
}

func (c *cline) edit(path, before, after string) {
	c.call("", "editor", fmt.Sprintf(`{"path":%s,"old_text":%s,"new_text":%s}`, quote(path), quote(before), quote(after)),
		quote(`{"result":`+quote("Edited "+path+"\n"+diff(before, after))+`,"success":true}`))
}

func (c *cline) delegate(task, answer string) {
	d := c.child()
	d.Path = filepath.Join(filepath.Dir(c.Path), "agent_"+d.uuid()+clineMessages)
	child := newCline(d)
	child.prompt(task)
	c.fail(d.assist(child, answer))
	c.call("", "spawn_agent", `{"task":`+quote(task)+`}`, quote(answer))
}

func (c *cline) compact(summary string) {
	c.Compactions = 0 // only the last is kept
	c.beside(c.ID+".compaction.json", `{"source_message_count":%d,"messages":[{"role":"user",`+
		`"metadata":{"kind":"compaction_summary","summary":%s}}]}`, c.messages, quote(summary))
}

func (c *cline) close() error {
	c.add(clineEnd)
	return c.lines.close()
}
