package qwen

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// newCall also reads a subagent's turns. Those of a fork's copied calls stay with its parent.
func (c *conversation) newCall(r *provider.Reader, value provider.Value, forkedFrom string) session.Call {
	name := value.Get("name").Text()
	input := value.Get("args")
	if inner := input.Get("name").Text(); name == "tool_call" && inner != "" { // a tool that was loaded on demand
		name = inner
		input = input.Get("arguments")
	}
	call := r.NewCall(value.Get("id").Text(), name, input)
	if call.Kind != session.SubagentTool || r.HeaderOnly {
		return call
	}
	if path := c.subagentsOf(cmp.Or(forkedFrom, c.root.ID))[call.ID]; path != "" {
		r.ReadSubagent(&call, call.ID, func(child *provider.Reader) {
			for record := range child.Records(path) {
				c.add(child, record)
			}
		})
		call.EditDetail().Inherited = forkedFrom != ""
	}
	return call
}

func (c *conversation) subagentsOf(id string) map[string]string {
	if paths, known := c.subagents[id]; known || !provider.IsName(id) {
		return paths
	}
	chats := filepath.Dir(c.root.Path)
	if c.root.Archived {
		chats = filepath.Dir(chats)
	}
	folder := filepath.Join(filepath.Dir(chats), "subagents", id)
	entries, _ := os.ReadDir(folder) // most sessions have none
	paths := map[string]string{}
	for _, entry := range entries {
		if stem, isMeta := strings.CutSuffix(entry.Name(), ".meta.json"); isMeta {
			callID := c.root.Document(filepath.Join(folder, entry.Name())).Get("toolUseId").Text()
			paths[callID] = filepath.Join(folder, stem+".jsonl")
		}
	}
	c.subagents[id] = paths
	return paths
}

func addResults(r *provider.Reader, rec record) {
	for part := range rec.parts.Items() {
		response := part.Get("functionResponse")
		call := r.FindCall(cmp.Or(response.Get("id").Text(), rec.callInfo.Get("callId").Text()))
		if call == nil || !response.Exists() {
			continue
		}
		answer(call, response, rec.callInfo)
		if call.Status == session.Aborted || call.Status == session.Refused {
			r.End(rec.turn.Time, session.Interrupted, "")
		}
	}
}

func answer(call *session.Call, response, info provider.Value) {
	body := response.Get("response")
	failure := body.Get("error")
	display := info.Get("resultDisplay")
	result := session.Result{Output: body.First("error output").Payload()}
	for part := range response.Get("parts").Items() {
		result.Images = appendImage(result.Images, part)
	}
	if failure.Exists() {
		result.Status = failedStatus(failure.Text(), info)
	}
	switch call.Kind {
	case session.CommandTool:
		readCommand(call, &result, display)
	case session.EditTool:
		if len(call.Changes) == 1 && strings.HasPrefix(body.Get("output").Text(), "Successfully created") {
			call.Changes[0].Operation = session.Added
		}
	case session.QuestionTool:
		for item := range display.Get("answers").Items() {
			choice := session.Choice{Question: item.Get("question").Text(), Answer: item.Get("answer").Text()}
			call.EditDetail().Choices = append(call.Details().Choices, choice)
		}
	}
	call.Answer(result)
}

func failedStatus(cause string, info provider.Value) session.Status {
	isCancelled := strings.HasPrefix(cause, "[Operation Cancelled]")
	switch {
	case isCancelled && strings.Contains(cause, "did not allow"), info.Get("errorType").Text() == "execution_denied":
		return session.Refused
	case isCancelled, info.Get("status").Text() == "cancelled":
		return session.Aborted
	}
	return session.Failed
}

// readCommand prefers what the user was shown, which lacks the labels that the model gets.
// A subagent's results and those of older releases have only the latter.
func readCommand(call *session.Call, result *session.Result, display provider.Value) {
	if exit := display.Get("exitCode"); exit.Exists() {
		result.Exit = exit.Int()
		result.Output = display.Get("output").Payload()
		return
	}
	const exitLabel = "\nExit Code: "
	output := result.Output.Text()
	if at := strings.LastIndex(output, exitLabel); at >= 0 && strings.HasPrefix(output, "Command: ") {
		result.Exit, _ = provider.NumberAfter(output[at:], exitLabel)
	}
	if result.Status == "" && provider.ParseValue(call.Input.Text()).Get("is_background").Bool() {
		result.Status = session.Unanswered // it has only been started
	}
}
