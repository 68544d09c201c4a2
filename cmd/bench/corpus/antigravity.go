package corpus

import (
	"fmt"
	"path/filepath"
	"strconv"

	"session-absorb/absorb/session"
)

type antigravityFormat struct{ root string }

func openAntigravity(home string) (format, error) {
	return antigravityFormat{filepath.Join(home, ".gemini", "antigravity-cli")}, nil
}

func (f antigravityFormat) start(d *draft) *antigravity {
	d.ID = d.uuid()
	d.Path = filepath.Join(f.root, "brain", d.ID, ".system_generated", "logs", "transcript.jsonl")
	d.Title = "" // its first prompt serves
	return &antigravity{lines: openLines(d), format: f}
}

func (f antigravityFormat) create(d *draft) (transcript, error) {
	a := f.start(d)
	history := openLines(&draft{Session: Session{Path: filepath.Join(f.root, "history.jsonl")}})
	history.add(`{"display":"More","workspace":%s,"conversationId":"%s"}`, quote(d.Cwd), d.ID)
	return a, history.close()
}

func (f antigravityFormat) reopen(d *draft) (transcript, error) {
	last, err := lastMatch(d.Path, `\{"step_index":(\d+)`)
	if err != nil {
		return nil, err
	}
	index, err := strconv.Atoi(last)
	return &antigravity{lines: openLines(d), format: f, next: index + 1}, err
}

func (antigravityFormat) close() error { return nil }

type antigravity struct {
	*lines
	format antigravityFormat
	next   int // step
}

func (a *antigravity) step(source, kind, content, fields string) {
	a.add(`{"step_index":%d,"source":"%s","type":"%s","status":"DONE","created_at":"%s","content":%s%s}`,
		a.next, source, kind, a.stamp(), quote(content), fields)
	a.next++
}

func (a *antigravity) prompt(text string) {
	if a.Title == "" {
		a.Title = session.TitleFrom(text)
	}
	a.step("USER_EXPLICIT", "USER_INPUT", "<USER_REQUEST>\n"+text+"\n</USER_REQUEST>", "")
	a.step("SYSTEM", "EPHEMERAL_MESSAGE", a.preamble(1000), "")
}

func (a *antigravity) reply(text string) { a.step("MODEL", "PLANNER_RESPONSE", text, "") }

// argument is encoded twice.
func argument(name, value string) string { return quote(name) + ":" + quote(quote(value)) }

func (a *antigravity) call(remark, name, arguments, kind, output string) {
	a.step("MODEL", "PLANNER_RESPONSE", remark, fmt.Sprintf(`,"tool_calls":[{"name":"%s","args":{%s}}]`, name, arguments))
	a.step("MODEL", kind, fmt.Sprintf("Created At: %s\nCompleted At: %[1]s\n%s", a.stamp(), output), "")
}

func (a *antigravity) run(remark, command, output string, exit int) {
	ending := "The command completed successfully."
	if exit != 0 {
		ending = "The command failed with exit code: " + strconv.Itoa(exit)
	}
	a.call(remark, "run_command", argument("CommandLine", command)+","+argument("Cwd", a.Cwd),
		"RUN_COMMAND", ending+"\nOutput:\n"+output)
}

func (a *antigravity) read(path, content string) {
	a.call("", "view_file", argument("AbsolutePath", path), "VIEW_FILE", "File Path: "+path+"\n"+content)
}

func (a *antigravity) edit(path, before, after string) {
	a.call("", "replace_file_content",
		argument("TargetFile", path)+","+argument("TargetContent", before)+","+argument("ReplacementContent", after),
		"CODE_ACTION", "Changed "+path+"\n"+diff(before, after))
}

func (a *antigravity) delegate(task, answer string) {
	d := a.child()
	child := a.format.start(d)
	child.step("SYSTEM", "SYSTEM_MESSAGE", "<SYSTEM_MESSAGE>\n[Message] sender="+a.ID+" content="+task, "")
	a.fail(d.assist(child, answer))
	a.call("", "invoke_subagent", `"Subagents":`+quote(`[{"Prompt":`+quote(task)+`}]`),
		"INVOKE_SUBAGENT", "Created the following subagents:\n"+`{"conversationId": "`+d.ID+`"}`)
}

// rewind uses the steps' numbers again.
func (a *antigravity) rewind(prompt, reply string) {
	first := a.next
	a.prompt(prompt)
	a.reply(reply)
	a.next = first
}
