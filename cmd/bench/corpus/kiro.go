package corpus

import (
	"fmt"
	"path/filepath"
	"time"
)

// kiroFormat is that of Kiro CLI 2.
type kiroFormat struct{ root string }

func openKiro(home string) (format, error) {
	return kiroFormat{filepath.Join(home, ".kiro", "sessions", "cli")}, nil
}

func (f kiroFormat) create(d *draft) (transcript, error) {
	d.ID = d.uuid()
	d.Path = filepath.Join(f.root, d.ID+".jsonl")
	k := kiro{openLines(d)}
	k.beside(d.ID+".json", `{"session_id":"%s","cwd":%s,"created_at":"%s","updated_at":"%s","title":%s,`+
		`"session_state":{"rts_model_state":{"model_info":{"model_id":"model-1"}}}}`,
		d.ID, quote(d.Cwd), d.stamp(), d.end.Format(time.RFC3339), quote(d.Title))
	return k, nil
}

func (kiroFormat) reopen(d *draft) (transcript, error) { return kiro{openLines(d)}, nil }

func (kiroFormat) close() error { return nil }

type kiro struct{ *lines }

func kiroText(text string) string { return `{"kind":"text","data":` + quote(text) + `}` }

func (k kiro) record(kind, blocks, fields string) {
	k.add(`{"version":"v1","kind":"%s","data":{"message_id":"%s","content":[%s]%s}}`, kind, k.uuid(), blocks, fields)
}

func (k kiro) prompt(text string) {
	k.record("Prompt", kiroText(text), fmt.Sprintf(`,"meta":{"timestamp":%d}`, k.tick().Unix()))
}

func (k kiro) reply(text string) { k.record("AssistantMessage", kiroText(text), "") }

// call writes its result twice, as the CLI does.
func (k kiro) call(remark, name, input, result string) {
	id := "tooluse_" + k.hex(22)
	k.record("AssistantMessage", fmt.Sprintf(`%s,{"kind":"toolUse","data":{"toolUseId":"%s","name":"%s","input":%s}}`,
		kiroText(remark), id, name, input), "")
	k.record("ToolResults",
		fmt.Sprintf(`{"kind":"toolResult","data":{"toolUseId":"%s","content":[%s],"status":"success"}}`, id, result),
		fmt.Sprintf(`,"results":{"%s":{"tool":%s,"result":{"Success":{"items":[%s]}}}}`, id, input, result))
}

func (k kiro) run(remark, command, output string, exit int) {
	k.call(remark, "shell", `{"command":`+quote(command)+`}`, fmt.Sprintf(
		`{"kind":"json","data":{"exit_status":"exit status: %d","stdout":%s,"stderr":""}}`, exit, quote(output)))
}

func (k kiro) read(path, content string) {
	k.call("", "read", `{"operations":[{"path":`+quote(path)+`}]}`, kiroText(content))
}

func (k kiro) edit(path, before, after string) {
	input := fmt.Sprintf(`{"path":%s,"oldStr":%s,"newStr":%s}`, quote(path), quote(before), quote(after))
	k.call("", "write", input, kiroText("Successfully replaced 1 occurrence(s)."))
}

func (k kiro) compact(summary string) {
	k.add(`{"version":"v1","kind":"Compaction","data":{"summary":%s}}`, quote(summary))
}
