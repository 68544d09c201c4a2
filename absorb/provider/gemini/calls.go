package gemini

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

const shellTool = "run_shell_command"

// edge is how much of each end of a result tells how the call went.
const edge = 400

func kindOf(tool string) session.Kind {
	switch tool {
	case "replace", "write_file":
		return session.EditTool
	case "read_file", "read_many_files":
		return session.ReadTool
	case shellTool:
		return session.CommandTool
	case "write_todos":
		return session.TasksTool
	case "invoke_agent", "delegate_to_agent", "codebase_investigator":
		return session.SubagentTool
	case "ask_user":
		return session.QuestionTool
	}
	return session.OtherTool
}

// newCall describes a call. Its paths are made absolute once the folder is known.
func (p *parser) newCall(tool toolCall) session.Call {
	call := session.Call{ID: tool.id, Name: tool.name, Kind: kindOf(tool.name), Status: session.Unanswered, Input: session.Inline("{}")}
	if tool.agentID != "" {
		call.Kind = session.SubagentTool
	}
	if bytes.HasPrefix(tool.args, []byte("{")) {
		call.Input = p.inputs.Payload(p.line, tool.args)
		p.describe(&call, tool.args)
	}
	switch tool.status {
	case "success":
		call.Status = session.Succeeded
	case "error":
		call.Status = session.Failed
	case "cancelled":
		call.Status = session.Aborted
	}
	// After a resume, each of several parallel calls holds the results of all.
	for _, r := range tool.results {
		if r.id == tool.id || len(tool.results) == 1 {
			p.answer(&call, r)
			break
		}
	}
	return call
}

func (p *parser) describe(call *session.Call, args []byte) {
	var subject, dir string
	p.args.ResetBytes(args)
	_ = p.args.ObjBytes(func(d *jx.Decoder, key []byte) (err error) { // it parsed as part of its line
		switch string(key) {
		case "command", "file_path", "absolute_path", "pattern", "query", "prompt", "objective", "name":
			subject, err = p.strings.Read(d)
			call.Subject = cmp.Or(call.Subject, subject)
		case "dir_path", "directory", "path":
			dir, err = p.strings.Read(d)
		default:
			return d.Skip()
		}
		return err
	})
	switch {
	case call.Subject == "":
		call.Subject = dir
	case call.Kind == session.CommandTool && dir != "":
		call.EditDetail().Dir = dir
	}
	if call.Kind == session.EditTool && call.Subject != "" {
		call.Changes = []session.Change{{Path: call.Subject, Operation: session.Modified}}
	}
}

// answer gives a call its result. It looks only at the ends of the stored JSON.
func (p *parser) answer(call *session.Call, r result) {
	call.Output = p.toolText.Payload(p.line, r.value)
	if len(r.images) > 0 {
		call.EditDetail().Images = r.images
	}
	if r.failed && call.Status != session.Aborted {
		call.Status = session.Failed
	} else if call.Status == session.Unanswered {
		call.Status = session.Succeeded
	}
	start := string(bytes.TrimPrefix(r.value[:min(len(r.value), edge)], []byte(`"`)))
	switch {
	case call.Status != session.Succeeded && isRefusal(start), call.Kind == session.QuestionTool && strings.HasPrefix(start, "User dismissed"):
		call.Status = session.Refused
	case call.Name == "exit_plan_mode" && strings.HasPrefix(start, "Plan rejected."):
		call.Status = session.Refused
		if _, feedback, ok := strings.Cut(toolOutput(r.value), "User feedback: "); ok {
			call.EditDetail().Feedback, _, _ = strings.Cut(feedback, "\n\nThe plan is stored at")
		}
	case r.failed && strings.HasPrefix(start, "[Operation Cancelled]"):
		call.Status = session.Aborted
	case call.Kind == session.CommandTool:
		call.Output = p.shellText.Payload(p.line, r.value)
		judgeCommand(call, start, r.value)
	case len(call.Changes) > 0 && (strings.HasPrefix(start, "Successfully created") || strings.HasPrefix(start, "Created new file")):
		call.Changes[0].Operation = session.Added
	}
}

func isRefusal(result string) bool {
	return strings.Contains(result, "User denied execution") || strings.Contains(result, "User did not allow tool call") ||
		strings.HasPrefix(result, "Tool execution") && strings.Contains(result, "denied by policy")
}

// judgeCommand corrects the status of a command, which is "success" whenever
// the shell could be started.
func judgeCommand(call *session.Call, start string, value []byte) {
	const wrapperEnd = `\n</untrusted_context>`
	value, wrapped := bytes.CutSuffix(value, []byte(wrapperEnd+`"`))
	if !wrapped { // a hook's words may follow
		value, _, _ = bytes.Cut(value, []byte(wrapperEnd))
	}
	end := strings.ReplaceAll(string(bytes.TrimSuffix(value[max(len(value)-edge, 0):], []byte(`"`))), `\n`, "\n")
	_, exit, signalled := cutTrailer(end)
	start = strings.TrimPrefix(start, `<untrusted_context>\n`)
	switch call.Exit = exit; {
	case strings.HasPrefix(start, "Command was cancelled by user"):
		call.Status = session.Aborted
	case exit != 0, signalled, strings.HasPrefix(start, "Command was automatically cancelled"):
		call.Status = session.Failed
	}
}

// cutTrailer removes the lines with which the CLI ends a command's output.
func cutTrailer(text string) (output string, exit int, signalled bool) {
	for _, label := range [...]string{"Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: ", "Error: (none)"} {
		start := strings.LastIndexByte(text, '\n')
		value, ok := strings.CutPrefix(text[start+1:], label)
		if start < 0 || !ok {
			continue
		}
		switch text = text[:start]; label {
		case "Signal: ":
			signalled = value != "(none)" && value != "0"
		case "Exit Code: ":
			exit, _ = strconv.Atoi(value) // or "(none)"
		}
	}
	return text, exit, signalled
}

func toolOutput(raw []byte) string {
	text := jsonl.Text(raw)
	if strings.HasSuffix(text, hookEnd) {
		text, _, _ = strings.Cut(text, "\n\n"+hookStart)
	}
	if inner, wrapped := strings.CutSuffix(text, "\n</untrusted_context>"); wrapped && strings.HasPrefix(text, "<untrusted_context") {
		_, text, _ = strings.Cut(inner, "\n")
	}
	return text
}

func shellOutput(raw []byte) string {
	text, _, _ := cutTrailer(toolOutput(raw))
	if _, output, ok := strings.Cut(text, "\nOutput: "); ok && strings.HasPrefix(text, "Command: ") {
		text = output
	} else {
		text = strings.TrimPrefix(text, "Output: ")
	}
	if text == "(empty)" {
		return ""
	}
	return text
}

// addDetail loads the task list or the answers of a call that succeeded.
func addDetail(call *session.Call) {
	if call.Status != session.Succeeded || call.Kind != session.TasksTool && call.Kind != session.QuestionTool {
		return
	}
	var input struct {
		Todos     []struct{ Description, Status string }
		Questions []struct{ Question string }
	}
	var output struct{ Answers map[int]string }
	// A field of an unexpected type is left empty, and the rest still counts.
	_ = json.Unmarshal([]byte(call.Input.Text()), &input)
	detail := call.EditDetail()
	detail.Tasks, detail.Choices = nil, nil
	for _, todo := range input.Todos {
		detail.Tasks = provider.AppendTask(detail.Tasks, todo.Description, todo.Status)
	}
	if len(input.Questions) > 0 {
		_ = json.Unmarshal([]byte(call.Output.Text()), &output)
	}
	for i, question := range input.Questions {
		if answer := output.Answers[i]; answer != "" {
			detail.Choices = append(detail.Choices, session.Choice{Question: question.Question, Answer: answer})
		}
	}
}
