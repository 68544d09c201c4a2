package corpus

import (
	"cmp"
	"fmt"
	"path/filepath"
)

type qwenFormat struct{ root string }

func openQwen(home string) (format, error) {
	return qwenFormat{filepath.Join(home, ".qwen", "projects")}, nil
}

func (f qwenFormat) create(d *draft) (transcript, error) {
	d.ID = d.uuid()
	d.Path = filepath.Join(f.root, "-"+filepath.Base(d.Cwd), "chats", d.ID+".jsonl")
	q := &qwen{lines: openLines(d)}
	q.system("custom_title", `"customTitle":`+quote(d.Title))
	return q, nil
}

func (qwenFormat) reopen(d *draft) (transcript, error) {
	parent, err := lastMatch(d.Path, `\{"uuid":("[^"]+")`)
	if err != nil {
		return nil, err
	}
	return &qwen{lines: openLines(d), parent: parent}, nil
}

func (qwenFormat) close() error { return nil }

type qwen struct {
	*lines
	parent string // the last record's id, as JSON
}

func qwenText(text string) string { return `{"text":` + quote(text) + `}` }

func (q *qwen) record(kind, fields string) {
	id := quote(q.uuid())
	q.add(`{"uuid":%s,"parentUuid":%s,"sessionId":"%s","timestamp":"%s","type":"%s","cwd":%s,"version":"0.24.4",`+
		`"gitBranch":"main",%s}`, id, cmp.Or(q.parent, "null"), q.ID, q.stamp(), kind, quote(q.Cwd), fields)
	q.parent = id
}

func (q *qwen) system(subtype, payload string) {
	q.record("system", fmt.Sprintf(`"subtype":"%s","systemPayload":{%s}`, subtype, payload))
}

func (q *qwen) prompt(text string) {
	q.record("user", `"message":{"role":"user","parts":[`+qwenText(text)+`]}`)
}

// say writes its text twice, as the CLI does.
func (q *qwen) say(text, more string) {
	q.system("ui_telemetry", `"uiEvent":{"event.name":"qwen-code.api_response","response_text":`+quote(text)+`}`)
	q.record("assistant", `"model":"model-1","message":{"role":"model","parts":[`+qwenText(text)+more+`]}`)
}

func (q *qwen) reply(text string) { q.say(text, "") }

// call returns the call's id. display is JSON.
func (q *qwen) call(remark, name, input, output, display string) string {
	id := "call_" + q.hex(24)
	q.say(remark, fmt.Sprintf(`,{"functionCall":{"id":"%s","name":"%s","args":%s}}`, id, name, input))
	q.system("ui_telemetry", `"uiEvent":{"event.name":"qwen-code.tool_call","function_args":`+input+`}`)
	q.record("tool_result", fmt.Sprintf(`"message":{"role":"user","parts":[{"functionResponse":`+
		`{"id":"%s","name":"%s","response":{"output":%s}}}]},`+
		`"toolCallResult":{"callId":"%[1]s","status":"success","resultDisplay":%[4]s}`, id, name, quote(output), display))
	return id
}

func (q *qwen) run(remark, command, output string, exit int) {
	q.call(remark, "run_shell_command", `{"command":`+quote(command)+`}`,
		fmt.Sprintf("Command: %s\nOutput: %s\nExit Code: %d", command, output, exit),
		fmt.Sprintf(`{"type":"shell_result","exitCode":%d,"output":%s}`, exit, quote(output)))
}

func (q *qwen) read(path, content string) {
	q.call("", "read_file", `{"file_path":`+quote(path)+`}`, content, `""`)
}

func (q *qwen) edit(path, before, after string) {
	input := fmt.Sprintf(`{"file_path":%s,"old_string":%s,"new_string":%s}`, quote(path), quote(before), quote(after))
	q.call("", "edit", input, "The file: "+path+" has been updated.",
		fmt.Sprintf(`{"originalContent":%s,"newContent":%s}`, quote(before), quote(after)))
}

func (q *qwen) delegate(task, answer string) {
	id := q.call("", "agent", `{"prompt":`+quote(task)+`}`, answer, `""`)
	d := q.child()
	d.ID = q.ID
	d.Path = filepath.Join(filepath.Dir(q.Path), "..", "subagents", q.ID, "agent-"+id+".jsonl")
	child := &qwen{lines: openLines(d)}
	child.beside("agent-"+id+".meta.json", `{"toolUseId":"%s"}`, id)
	child.prompt(task)
	q.fail(d.assist(child, answer))
}

func (q *qwen) compact(summary string) {
	q.system("chat_compression", fmt.Sprintf(`"compressedHistory":[{"parts":[%s]},{"parts":[%s]}]`,
		qwenText(summary), qwenText("Got it. Thanks for the additional context!")))
}

func (q *qwen) rewind(prompt, reply string) {
	parent := q.parent
	q.prompt(prompt)
	q.reply(reply)
	q.parent = parent
	q.system("rewind", `"truncatedCount":2`)
}
