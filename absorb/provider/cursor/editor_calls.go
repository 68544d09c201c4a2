package cursor

import (
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// toolUse is a call and its result, as a message of the editor holds them. The values are JSON in strings.
type toolUse struct {
	id, name                 string
	status, shown, decision  string
	rawArgs, params, outcome provider.Value
	problem                  provider.Value
}

func parseToolUse(value provider.Value) (tool toolUse) {
	for key, field := range value.Fields() {
		switch key {
		case "toolCallId":
			tool.id = callID(field)
		case "name":
			tool.name = field.Text()
		case "status":
			tool.status = field.Text()
		case "additionalData":
			tool.shown = field.Get("status").Text()
		case "userDecision":
			tool.decision = field.Text()
		case "rawArgs":
			tool.rawArgs = field
		case "params":
			tool.params = field
		case "result":
			tool.outcome = field
		case "error":
			tool.problem = field.Unquoted().Get("clientVisibleErrorMessage")
		}
	}
	return tool
}

// callID drops the model's own id for the call, which may follow on a second line.
func callID(value provider.Value) string {
	id, _, _ := strings.Cut(value.Text(), "\n")
	return id
}

func newCall(r *provider.Reader, tool toolUse) session.Call {
	input := tool.rawArgs.Unquoted()
	if !input.IsObject() || input.JSON() == "{}" {
		input = tool.params
	}
	call := r.NewCall(tool.id, tool.name, input)
	var details provider.Value
	if call.Kind != session.ReadTool { // whose result is bulky, and only a file's text
		details = tool.outcome.Unquoted()
	}
	result := session.Result{Status: tool.ending(details), Exit: details.First("exitCodeV2 exitCode").Int()}
	switch {
	case tool.problem.Exists():
		result.Output = tool.problem.Payload()
	case call.Kind == session.CommandTool:
		result.Output = details.Get("output").Payload()
	default:
		result.Output = tool.outcome.PayloadOf(outputText)
	}
	call.Answer(result)
	if tasks := details.Get("finalTodos"); tasks.IsArray() { // the input may hold only what changed
		call.Kind = session.TasksTool
		detail := call.EditDetail()
		for task := range tasks.Items() {
			detail.Tasks = provider.AppendTask(detail.Tasks, task.Get("content").Text(), task.Get("status").Text())
		}
	}
	return call
}

func outputText(json []byte) string {
	result := provider.ParseValue(string(json)).Unquoted()
	if text := result.First("output contents"); text.Exists() {
		result = text
	}
	return result.Payload().Text()
}

// ending looks beyond the status, which is "completed" also for a command that failed or was refused.
func (tool toolUse) ending(details provider.Value) session.Status {
	switch {
	case tool.shown == "rejected", tool.decision == "rejected", details.Get("rejected").Bool(),
		tool.status == "cancelled" && strings.Contains(tool.problem.Text(), "rejected"):
		return session.Refused
	case tool.status == "cancelled", tool.shown == "cancelled":
		return session.Aborted
	case tool.status == "error", tool.shown == "error":
		return session.Failed
	case tool.status == "completed":
		return session.Succeeded
	}
	return session.Unanswered
}
