package cline

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// addCalls adds a call. Commands that are sent together each end in their own way, so each
// becomes a call.
func addCalls(r *provider.Reader, turn *session.Turn, block provider.Value) {
	id := block.Get("id").Text()
	name := block.Get("name").Text()
	input := block.Get("input")
	var commands []provider.Value
	switch name {
	case "submit_and_exit": // how a run without a terminal gives its last reply
		turn.AddText(input.Get("summary").Text())
		return
	case "run_commands":
		commands = slices.Collect(input.Get("commands").Items())
	}
	if len(commands) < 2 {
		turn.Calls = append(turn.Calls, r.NewCall(id, name, input))
		return
	}
	for i, command := range commands {
		own := provider.ParseValue(`{"commands":[` + command.JSON() + `]}`)
		turn.Calls = append(turn.Calls, r.NewCall(commandID(id, i), name, own))
	}
}

func commandID(id string, index int) string {
	if index == 0 {
		return id
	}
	return id + "-" + strconv.Itoa(index+1)
}

func addResults(r *provider.Reader, at time.Time, block provider.Value) {
	id := block.Get("tool_use_id").Text()
	call := r.FindCall(id)
	if call == nil {
		return
	}
	content := block.Get("content")
	isError := block.Get("is_error").Bool()
	// One result that is no list, such as a refusal, holds for all the commands.
	results := []provider.Value{content}
	if call.Kind == session.CommandTool && content.Get("0").Exists() {
		results = slices.Collect(content.Items())
	}
	for i := 0; call != nil; i++ {
		answer(call, results[min(i, len(results)-1)], isError)
		if call.Status == session.Aborted {
			r.End(at, session.Interrupted, "")
		}
		call = r.FindCall(commandID(id, i+1))
	}
}

// answer reads a result: {"result", "error", "success"}, a list of those or a string with one.
func answer(call *session.Call, content provider.Value, isError bool) {
	outcome := content.Unquoted()
	if outcome.IsArray() {
		outcome = outcome.Get("0")
	}
	problem := outcome.Get("error").Text()
	result := session.Result{Output: content.PayloadOf(outputText)}
	switch {
	case !isError && problem == "":
	case strings.Contains(problem, "rejected by the user"):
		result.Status = session.Refused
	case strings.HasSuffix(problem, "was aborted"):
		result.Status = session.Aborted
	default:
		result.Status = session.Failed
		result.Exit, _ = provider.NumberAfter(problem, "Command exited with code ")
	}
	call.Answer(result)
	switch {
	case call.Status != session.Succeeded:
	case call.Kind == session.QuestionTool:
		call.EditDetail().Choices = []session.Choice{{Question: call.Subject, Answer: content.Text()}}
	case len(call.Changes) == 1 && strings.HasPrefix(outcome.Get("result").Text(), "File created"):
		call.Changes[0].Operation = session.Added
	}
}

func outputText(json []byte) string {
	content := provider.ParseValue(string(json))
	var texts []string
	for outcome := range content.Unquoted().Items() {
		text := outcome.First("result text").Text()
		if strings.HasPrefix(text, "[Command exited with code ") {
			_, text, _ = strings.Cut(text, "\n")
		}
		if text == "" {
			text = outcome.Get("error").Text()
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	if texts == nil {
		return content.Text()
	}
	return strings.Join(texts, "\n")
}
