package kiro

import (
	"cmp"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

func readVersion2(r *provider.Reader) error {
	var asked time.Time // only prompts have a time
	for record := range r.Records(r.Path) {
		kind := record.Get("kind").Text()
		data := record.Get("data")
		turn := session.Turn{ID: data.Get("message_id").Text(), Time: asked}
		for block := range data.Get("content").Items() {
			addBlock(r, &turn, block)
		}
		switch {
		case kind == "Prompt":
			asked = cmp.Or(data.Get("meta.timestamp").Time(), asked)
			turn.Time = asked
			r.Prompt(turn)
		case kind == "Compaction":
			r.Add(session.Turn{Role: session.Summary, Time: asked, Text: data.Get("summary").Text()})
		case kind != "AssistantMessage":
		case provider.HasAnyPrefix(turn.Text, "Response was interrupted by the user", "Tool uses were interrupted"):
			r.End(asked, session.Interrupted, "")
		default:
			r.Reply(turn)
		}
	}
	description := r.Document(strings.TrimSuffix(r.Path, ".jsonl") + ".json")
	r.Cwd = description.Get("cwd").Text()
	r.Model = description.Get("session_state.rts_model_state.model_info.model_id").Text()
	// A rewind and a subagent both have a parent, and the recorded reason is "subagent" for any session.
	r.ParentID = description.Get("parent_session_id").Text()
	r.CreatedAt = description.Get("created_at").Time()
	if updated := description.Get("updated_at").Time(); updated.After(r.UpdatedAt) {
		r.UpdatedAt = updated
	}
	setTitle(r, description.Get("title").Text())
	return nil
}

func addBlock(r *provider.Reader, turn *session.Turn, block provider.Value) {
	data := block.Get("data")
	switch block.Get("kind").Text() {
	case "text":
		turn.AddText(data.Text())
	case "thinking":
		turn.Reasoning++
	case "toolUse":
		call := r.NewCall(data.Get("toolUseId").Text(), data.Get("name").Text(), data.Get("input"))
		turn.Calls = append(turn.Calls, call)
	case "toolResult":
		answer(r.FindCall(data.Get("toolUseId").Text()), data)
	}
}

func answer(call *session.Call, data provider.Value) {
	if call == nil {
		return
	}
	content := data.Get("content")
	first := content.Get("0.data")
	result := session.Result{Output: content.PayloadOf(outputText)}
	// A command that failed has the status "success".
	ending := first.Get("exit_status").Text()
	exit, exited := provider.NumberAfter(ending, "exit status: ")
	if !exited {
		exit, exited = provider.NumberAfter(ending, "exit code: ") // on Windows
	}
	switch {
	case data.Get("status").Text() == "error":
		result.Status = failure(first.Text())
	case exited:
		result.Exit = exit
	case ending != "": // a signal
		result.Status = session.Failed
	case len(call.Changes) == 1 && strings.HasPrefix(first.Text(), "Successfully created"):
		call.Changes[0].Operation = session.Added
	}
	call.Answer(result)
}

func outputText(json []byte) string {
	var texts []string
	for block := range provider.ParseValue(string(json)).Items() {
		data := block.Get("data")
		switch {
		case data.Get("exit_status").Exists():
			texts = append(texts, data.Get("stdout").Text(), data.Get("stderr").Text())
		case block.Get("kind").Text() == "json":
			texts = append(texts, data.JSON())
		default:
			texts = append(texts, data.Text())
		}
	}
	return strings.Trim(strings.Join(texts, "\n"), "\n")
}
