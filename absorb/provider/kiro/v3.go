package kiro

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	descriptionFile = "session.json"
	subagentsFolder = "sub-executions"
	subagentTool    = "invoke_sub_agent"
	revertMark      = `"checkpoint_revert"`
)

func readVersion3(r *provider.Reader) error {
	description := r.Document(filepath.Join(filepath.Dir(r.Path), descriptionFile))
	r.Cwd = description.Get("workspacePaths.0").Text()
	r.Model = description.Get("modelId").Text()
	r.ParentID = description.Get("parentSessionId").Text()
	readEvents(r, r.Path)
	setTitle(r, description.Get("title").Text())
	return nil
}

// readEvents goes over the log twice, since a tombstone withdraws events that came before it.
func readEvents(r *provider.Reader, path string) {
	rewound := rewoundSpans(r, path)
	target := r
	position := 0
	for event := range r.Records(path) {
		if len(rewound) > 0 && position == rewound[0].first {
			target = r.Child()
		}
		addEvent(target, event)
		if len(rewound) > 0 && position == rewound[0].last {
			r.Rewind(target)
			target = r
			rewound = rewound[1:]
		}
		position++
	}
}

// span is a run of events, by their positions in the log.
type span struct{ first, last int }

// rewoundSpans has a Reader of its own, so that damage is reported only once.
func rewoundSpans(owner *provider.Reader, path string) (spans []span) {
	r := owner.Base.NewReader(owner.Ref)
	defer r.Close()
	r.Window = owner.Window
	if !owner.HeaderOnly && !holdsRevert(r.Open(path)) {
		return nil
	}
	positions := map[string]int{}
	position := 0
	for event := range r.Records(path) {
		positions[event.Get("id").Text()] = position
		if strings.Contains(event.JSON(), revertMark) {
			payload := event.Get("payload")
			from := payload.Get("effectiveFromMessageId").Text()
			first, found := positions[from]
			isBeforeWindow := r.Partial && r.Window.Last
			if (found || isBeforeWindow) && from != "" && payload.Get("type").Text() == "tombstone" {
				spans = addSpan(spans, span{first, position})
			}
		}
		position++
	}
	return spans
}

// holdsRevert spares most logs the parsing of a second pass.
func holdsRevert(file *jsonl.File) bool {
	if file == nil {
		return false
	}
	for line := range file.Lines(0, file.Size()) {
		if bytes.Contains(line.Data, []byte(revertMark)) {
			return true
		}
	}
	return false
}

// addSpan joins the new span with those that it reaches into.
func addSpan(spans []span, added span) []span {
	for len(spans) > 0 && spans[len(spans)-1].last >= added.first {
		added.first = min(added.first, spans[len(spans)-1].first)
		spans = spans[:len(spans)-1]
	}
	return append(spans, added)
}

func addEvent(r *provider.Reader, event provider.Value) {
	payload := event.Get("payload")
	turn := session.Turn{ID: event.Get("id").Text(), Time: event.Get("timestamp").Time()}
	switch payload.Get("type").Text() {
	case "user":
		if !payload.Get("_meta.kiro.syntheticUserMessageReason").Exists() {
			turn.Text = payload.Get("content").Text()
			r.Prompt(turn)
		}
	case "assistant":
		addReply(r, turn, payload)
	case "tool_call":
		call := r.NewCall(payload.Get("toolCallId").Text(), payload.Get("toolName").Text(), payload.Get("args"))
		r.AddCall(turn.Time, call)
	case "tool_result":
		addResult(r.FindCall(payload.Get("toolCallId").Text()), payload)
	case "sub_agent_start":
		id := payload.Get("subSessionId").Text()
		input := provider.ParseValue(jsonl.ObjectOf("prompt", payload.Get("prompt").Text()))
		r.AddCall(turn.Time, r.NewCall(id, subagentTool, input))
		r.ReadSubagent(r.FindCall(id), id, func(child *provider.Reader) {
			readEvents(child, filepath.Join(filepath.Dir(r.Path), subagentsFolder, id+".jsonl"))
		})
	case "sub_agent_complete":
		result := session.Result{Output: payload.Get("response").Payload()}
		if payload.Get("status").Text() != "success" {
			result.Status = session.Failed
		}
		r.FindCall(payload.Get("subSessionId").Text()).Answer(result)
	case "turn_end":
		if slices.Contains([]string{"cancelled", "aborted"}, payload.Get("stopReason").Text()) {
			r.End(turn.Time, session.Interrupted, "")
		}
	}
}

func addReply(r *provider.Reader, turn session.Turn, payload provider.Value) {
	turn.Role = session.Assistant
	turn.Text = payload.Get("content").Text()
	switch payload.Get("operationType").Text() {
	case "Reasoning":
		turn.Text = ""
		turn.Reasoning = 1
	case "Summary":
		turn.Role = session.Summary
	}
	r.Add(turn)
}

func addResult(call *session.Call, payload provider.Value) {
	if call == nil {
		return
	}
	content := payload.Get("content")
	result := session.Result{Output: content.Payload()}
	success := payload.Get("success")
	exited := false
	if call.Kind == session.CommandTool {
		text := strings.TrimSpace(content.Text())
		result.Exit, exited = provider.NumberAfter(text[strings.LastIndex(text, "\n")+1:], "Exit Code: ")
	}
	switch {
	case exited:
	case success.Exists() && !success.Bool():
		result.Status = failure(content.Text())
	case !success.Exists(), call.Kind == session.CommandTool:
		result.Status = session.Unknown
	}
	call.Answer(result)
}
