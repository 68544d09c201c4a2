package gemini

import (
	"slices"
	"strconv"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const shellTool = "run_shell_command"

var tools = provider.Tools{
	{Name: "replace", Kind: session.EditTool, Subject: "file_path", Old: "old_string", New: "new_string"},
	{Name: "write_file", Kind: session.EditTool, Subject: "file_path", New: "content"},
	{Name: "read_file read_many_files", Kind: session.ReadTool, Subject: "file_path absolute_path path"},
	{Name: shellTool, Kind: session.CommandTool, Subject: "command", Dir: "dir_path directory"},
	{Name: "write_todos", Kind: session.TasksTool, Tasks: "todos", TaskText: "description"},
	{
		Name: "invoke_agent delegate_to_agent codebase_investigator", Kind: session.SubagentTool,
		Subject: "prompt objective",
	},
	{Name: "ask_user", Kind: session.QuestionTool},
	{Name: "list_directory", Kind: session.OtherTool, Subject: "dir_path path"},
}

func newCall(r *provider.Reader, tool provider.Value) session.Call {
	call := r.NewCall(tool.Get("id").Text(), tool.Get("name").Text(), tool.Get("args"))
	switch tool.Get("status").Text() {
	case "success":
		call.Status = session.Succeeded
	case "error":
		call.Status = session.Failed
	case "cancelled":
		call.Status = session.Aborted
	}
	// After a resume, each of several parallel calls holds the results of all.
	results := resultsOf(tool)
	for _, own := range results {
		if len(results) == 1 || own.id() == call.ID {
			answer(&call, own)
			break
		}
	}
	return call
}

// answer gives a call its result, and corrects its status by what that says.
func answer(call *session.Call, r result) {
	value, failed := responseValue(r.Get("response"))
	call.Output = value.PayloadOf(toolOutput)
	if images := slices.Concat(parseContent(r.Get("parts")).images, r.images); len(images) > 0 {
		call.EditDetail().Images = images
	}
	if failed && call.Status != session.Aborted {
		call.Status = session.Failed
	} else if call.Status == session.Unanswered {
		call.Status = session.Succeeded
	}
	if call.Kind == session.ReadTool && call.Status == session.Succeeded {
		return // its text is a file's, and tells nothing of the call
	}

	switch text := unwrap(value.Text()); {
	case call.Status != session.Succeeded && isRefusal(text):
		call.Status = session.Refused
	case call.Kind == session.QuestionTool:
		addChoices(call, text)
	case call.Name == "exit_plan_mode" && strings.HasPrefix(text, "Plan rejected."):
		call.Status = session.Refused
		if _, rest, ok := strings.Cut(text, "User feedback: "); ok {
			call.EditDetail().Feedback, _, _ = strings.Cut(rest, "\n\nThe plan is stored at")
		}
	case failed && strings.HasPrefix(text, "[Operation Cancelled]"):
		call.Status = session.Aborted
	case call.Kind == session.CommandTool:
		call.Output = value.PayloadOf(shellOutput)
		judgeCommand(call, text)
	case len(call.Changes) > 0 && provider.HasAnyPrefix(text, "Successfully created", "Created new file"):
		call.Changes[0].Operation = session.Added
	}
}

// responseValue returns a response's error, its output, or else its first field.
func responseValue(response provider.Value) (value provider.Value, failed bool) {
	for key, field := range response.Fields() {
		if key == "error" && field.Exists() {
			return field, true
		}
		if key == "output" || !value.Exists() {
			value = field
		}
	}
	return value, false
}

func isRefusal(text string) bool {
	const lead = 400 // beyond it, the words are the tool's own output
	text = text[:min(len(text), lead)]
	return strings.Contains(text, "User denied execution") ||
		strings.Contains(text, "User did not allow tool call") ||
		strings.HasPrefix(text, "Tool execution") && strings.Contains(text, "denied by policy")
}

func addChoices(call *session.Call, output string) {
	if strings.HasPrefix(output, "User dismissed") {
		call.Status = session.Refused
		return
	}
	answers := provider.ParseValue(output).Get("answers")
	questions := slices.Collect(provider.ParseValue(call.Input.Text()).Get("questions").Items())
	for i, question := range questions {
		choice := session.Choice{Question: question.Get("question").Text(), Answer: answers.Get(strconv.Itoa(i)).Text()}
		if choice.Answer != "" {
			call.EditDetail().Choices = append(call.Details().Choices, choice)
		}
	}
}

// judgeCommand corrects the status of a command, which is "success" whenever
// the shell could be started.
func judgeCommand(call *session.Call, text string) {
	_, exit, signalled := cutTrailer(text)
	call.Exit = exit
	switch {
	case strings.HasPrefix(text, "Command was cancelled by user"):
		call.Status = session.Aborted
	case exit != 0, signalled, strings.HasPrefix(text, "Command was automatically cancelled"):
		call.Status = session.Failed
	}
}

// cutTrailer removes the lines with which the CLI ends a command's output.
func cutTrailer(text string) (output string, exit int, signalled bool) {
	labels := [...]string{"Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: ", "Error: (none)"}
	for _, label := range labels {
		start := strings.LastIndexByte(text, '\n')
		value, ok := strings.CutPrefix(text[start+1:], label)
		if start < 0 || !ok {
			continue
		}
		text = text[:start]
		switch label {
		case "Signal: ":
			signalled = value != "(none)" && value != "0"
		case "Exit Code: ":
			exit, _ = strconv.Atoi(value) // or "(none)"
		}
	}
	return text, exit, signalled
}

// unwrap removes what a hook added to a result, and the tags around untrusted text.
func unwrap(text string) string {
	if strings.HasSuffix(text, hookEnd) {
		text, _, _ = strings.Cut(text, "\n\n"+hookStart)
	}
	inner, wrapped := strings.CutSuffix(text, "\n</untrusted_context>")
	if wrapped && strings.HasPrefix(text, "<untrusted_context") {
		_, text, _ = strings.Cut(inner, "\n")
	}
	return text
}

func toolOutput(raw []byte) string { return unwrap(jsonl.Text(raw)) }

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
