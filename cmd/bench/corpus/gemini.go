package corpus

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

type geminiFormat struct {
	root     string
	Projects map[string]string `json:"projects"`
}

func openGemini(home string) (format, error) {
	return &geminiFormat{filepath.Join(home, ".gemini"), map[string]string{}}, nil
}

func (f *geminiFormat) create(d *draft) (transcript, error) {
	f.Projects[d.Cwd] = filepath.Base(d.Cwd)
	project := filepath.Join(f.root, "tmp", f.Projects[d.Cwd])
	d.ID = d.uuid()
	d.Path = filepath.Join(project, "chats", "session-"+d.clock.Format("2006-01-02T15-04-")+d.ID[:8]+".jsonl")
	g := newGemini(d, "main")
	g.fail(os.WriteFile(filepath.Join(project, ".project_root"), []byte(d.Cwd), 0o600))
	g.message("user", geminiText("<session_context>\n"+d.preamble(2000)+"</session_context>"))
	return g, nil
}

func (f *geminiFormat) reopen(d *draft) (transcript, error) { return &gemini{lines: openLines(d)}, nil }

func (f *geminiFormat) close() error {
	if len(f.Projects) == 0 {
		return nil
	}
	projects, err := json.Marshal(f)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(f.root, "projects.json"), projects, 0o600)
}

type gemini struct {
	*lines
	inContext []string // the ids that a compaction removes, as JSON
}

func newGemini(d *draft, kind string) *gemini {
	g := &gemini{lines: openLines(d)}
	g.add(`{"sessionId":"%s","projectHash":"%x","startTime":"%s","lastUpdated":"%[3]s","kind":"%s"}`, d.ID, sha256.Sum256([]byte(d.Cwd)), d.stamp(), kind)
	return g
}

func geminiText(text string) string { return `[{"text":` + quote(text) + `}]` }

// message adds a message, and returns its start for writing it again.
func (g *gemini) message(kind, content string) string {
	id := quote(g.uuid())
	g.inContext = append(g.inContext, id)
	start := fmt.Sprintf(`{"id":%s,"timestamp":"%s","type":"%s","content":%s`, id, g.stamp(), kind, content)
	g.add("%s}", start)
	g.add(`{"$set":{"lastUpdated":"%s"}}`, g.stamp())
	return start
}

func (g *gemini) say(text string) string {
	return g.message("gemini", quote(text)+`,"thoughts":[],"tokens":{"input":9000,"output":20,"cached":0,"thoughts":0,"tool":0,"total":9020},"model":"gemini-3.8-flash"`)
}

func (g *gemini) prompt(text string) { g.message("user", geminiText(text)) }

func (g *gemini) reply(text string) { g.say(text) }

// call writes its message three times, as the call goes on, and then the result again.
func (g *gemini) call(remark, name, arguments, output, display string) {
	message := g.say(remark)
	id := name + "__" + g.hex(16)
	call := fmt.Sprintf(`,"toolCalls":[{"id":"%s","name":"%s","args":%s,"timestamp":"%s"`, id, name, arguments, g.stamp())
	result := fmt.Sprintf(`[{"functionResponse":{"id":"%s","name":"%s","response":{"output":%s}}}]`, id, name, quote(output))
	g.add(`%s%s,"status":"scheduled"}]}`, message, call)
	g.add(`%s%s,"status":"success","result":%s,"resultDisplay":%s}]}`, message, call, result, display)
	g.message("user", result)
}

func (g *gemini) run(remark, command, output string, exit int) {
	status := ""
	if exit != 0 {
		status = "\nExit Code: " + strconv.Itoa(exit)
	}
	g.call(remark, "run_shell_command", `{"command":`+quote(command)+`}`,
		"<untrusted_context>\nOutput: "+output+status+"\nProcess Group PGID: 4242\n</untrusted_context>", quote(output))
}

func (g *gemini) read(path, content string) {
	g.call("", "read_file", `{"file_path":`+quote(path)+`}`, content, `""`)
}

func (g *gemini) edit(path, before, after string) {
	g.call("", "replace", fmt.Sprintf(`{"file_path":%s,"old_string":%s,"new_string":%s}`, quote(path), quote(before), quote(after)),
		"Successfully modified file: "+path+" (1 replacements).",
		fmt.Sprintf(`{"fileDiff":%s,"filePath":%s,"originalContent":%s,"newContent":%s,"isNewFile":false}`, quote(diff(before, after)), quote(path), quote(before), quote(after)))
}

func (g *gemini) delegate(task, answer string) {
	d := g.child()
	d.ID = d.uuid()
	d.Path = filepath.Join(filepath.Dir(g.Path), g.ID, d.ID+".jsonl")
	child := newGemini(d, "subagent")
	child.prompt(task)
	g.fail(d.assist(child, answer))
	g.call("", "invoke_agent", `{"agent_name":"generalist","prompt":`+quote(task)+`}`,
		"Subagent 'generalist' finished.\nTermination Reason: GOAL\nResult:\n"+answer, `"","agentId":"`+d.ID+`"`)
}

func (g *gemini) compact(summary string) {
	removed := strings.Join(g.inContext, ",")
	g.inContext = nil
	g.message("user", geminiText("<state_snapshot>"+summary+"</state_snapshot>"))
	g.message("gemini", geminiText("Got it. Thanks for the additional context!"))
	g.add(`{"$patch":{"removeIds":[%s]}}`, removed)
}

func (g *gemini) rewind(prompt, reply string) {
	kept := len(g.inContext)
	g.prompt(prompt)
	g.reply(reply)
	g.add(`{"$rewindTo":%s}`, g.inContext[kept])
	g.inContext = g.inContext[:kept]
}

func (g *gemini) close() error {
	if g.Title != "" {
		g.add(`{"$set":{"summary":%s}}`, quote(g.Title))
	}
	return g.lines.close()
}
