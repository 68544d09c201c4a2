package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// talk is a Claude Code transcript that a test adds to.
type talk struct {
	w                       *world
	id, cwd, branch, parent string
	at                      time.Time
	records                 int
	// isSubagent puts the records in the session's own file, as a sidechain.
	isSubagent bool
}

func (w *world) talk(id string) *talk {
	return &talk{w: w, id: id, cwd: filepath.Join(w.env.Home, "shop"), at: time.Now().Add(-time.Hour)}
}

func (t *talk) path() string { return "claude/" + t.id }

func (t *talk) file() string {
	return filepath.Join(t.w.env.Home, ".claude", "projects", "-shop", t.id+".jsonl")
}

func quote(value any) string {
	quoted, _ := json.Marshal(value)
	return string(quoted)
}

func (t *talk) write(text string) {
	t.w.check(os.MkdirAll(filepath.Dir(t.file()), 0o700))
	file, err := os.OpenFile(t.file(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	t.w.check(err)
	_, err = file.WriteString(text)
	t.w.check(cmp.Or(err, file.Close()))
}

func (t *talk) uuid(record int) string {
	switch {
	case record == 0:
		return "null"
	case t.isSubagent:
		return fmt.Sprintf(`"s%d"`, record)
	}
	return fmt.Sprintf(`"r%d"`, record)
}

func (t *talk) add(role, content string) *talk {
	t.records++
	t.at = t.at.Add(time.Second)
	fields := []string{
		`"type":` + quote(role),
		`"uuid":` + t.uuid(t.records),
		`"parentUuid":` + t.uuid(t.records-1),
		`"isSidechain":` + quote(t.isSubagent),
		`"sessionId":` + quote(t.id),
		`"cwd":` + quote(t.cwd),
		`"gitBranch":` + quote(t.branch),
		`"timestamp":` + quote(t.at.UTC()),
		fmt.Sprintf(`"message":{"id":%s,"role":%q,"content":%s}`, t.uuid(t.records), role, content),
	}
	if t.parent != "" {
		fields = append(fields, `"forkedFrom":{"sessionId":`+quote(t.parent)+`}`)
	}
	t.write("{" + strings.Join(fields, ",") + "}\n")
	return t
}

func (t *talk) ask(text string) *talk { return t.add("user", quote(text)) }

func (t *talk) reply(text string) *talk {
	return t.add("assistant", `[{"type":"text","text":`+quote(text)+`}]`)
}

// use is a tool call with its result.
type use struct {
	tool   string
	input  map[string]string
	output string
	// during runs before the result is written.
	during func()
}

// calls adds one turn with several calls.
func (t *talk) calls(uses ...use) *talk {
	first := t.records
	var blocks []string
	for i, u := range uses {
		const block = `{"type":"tool_use","id":"toolu_%d","name":%s,"input":%s}`
		blocks = append(blocks, fmt.Sprintf(block, first+i, quote(u.tool), quote(u.input)))
	}
	t.add("assistant", "["+strings.Join(blocks, ",")+"]")
	for i, u := range uses {
		if u.during != nil {
			u.during()
		}
		const result = `[{"type":"tool_result","tool_use_id":"toolu_%d","content":%s}]`
		t.add("user", fmt.Sprintf(result, first+i, quote(u.output)))
	}
	return t
}

func (t *talk) call(tool string, input map[string]string, output string) *talk {
	return t.calls(use{tool: tool, input: input, output: output})
}

func (t *talk) editOf(name, before, after string) use {
	input := map[string]string{"file_path": filepath.Join(t.cwd, name), "old_string": before, "new_string": after}
	return use{tool: "Edit", input: input, output: "Edited."}
}

func (t *talk) edit(name, before, after string) *talk { return t.calls(t.editOf(name, before, after)) }

// delegate adds a call whose subagent does work. A session can have one.
func (t *talk) delegate(task string, work func(subagent *talk)) {
	subagent := *t
	subagent.isSubagent = true
	subagent.records = 0
	input := map[string]string{"description": "Look around", "prompt": task}
	t.calls(use{tool: "Task", input: input, output: "Done.", during: func() { work(subagent.ask(task)) }})
}

// chat adds turns that each say their number.
func (t *talk) chat(turns int) *talk {
	for range turns / 2 {
		t.ask(fmt.Sprint("Question ", t.records+1)).reply(fmt.Sprint("Answer ", t.records+1))
	}
	return t
}

// fork copies the session so far, with its times.
func (t *talk) fork(id string) *talk {
	text, err := os.ReadFile(t.file())
	t.w.check(err)
	fork := *t
	fork.id = id
	fork.parent = t.id
	own := `"sessionId":` + quote(t.id)
	fork.write(strings.ReplaceAll(string(text), own, `"sessionId":`+quote(id)+`,"forkedFrom":{`+own+`}`))
	return &fork
}

// setStatus registers the test's own process as the CLI that has the session open.
func (t *talk) setStatus(status string) {
	folder := filepath.Join(t.w.env.Home, ".claude", "sessions")
	t.w.check(os.MkdirAll(folder, 0o700))
	record := fmt.Appendf(nil, `{"pid":%d,"sessionId":%q,"status":%q}`, os.Getpid(), t.id, status)
	t.w.check(os.WriteFile(filepath.Join(folder, t.id+".json"), record, 0o600))
}
