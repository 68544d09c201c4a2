package mock

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

func readResponses(body gjson.Result) Request {
	r := Request{
		API: Responses, Purpose: Turn, Model: body.Get("model").Str, Tools: responsesTools(body.Get("tools")),
		Body: body,
	}
	for _, item := range body.Get("input").Array() {
		callID := item.Get("call_id").Str
		name := item.Get("name").Str
		switch item.Get("type").Str {
		case "additional_tools":
			r.Tools = append(r.Tools, responsesTools(item.Get("tools"))...)
		case "function_call":
			r.extend(Assistant, Part{Kind: ToolCall, CallID: callID, Name: name, Text: item.Get("arguments").Str})
		case "custom_tool_call":
			r.extend(Assistant, Part{Kind: ToolCall, CallID: callID, Name: name, Text: item.Get("input").Str})
		case "function_call_output", "custom_tool_call_output":
			r.extend(User, resultParts(callID, item.Get("output"))...)
		case "reasoning":
			r.extend(Assistant, Part{
				Kind: Thinking, Text: item.Get("summary.0.text").Str, Signature: item.Get("encrypted_content").Str,
			})
		case "message", "":
			role := Role(item.Get("role").Str)
			if role == "developer" {
				role = System
			}
			r.extend(role, contentParts(item.Get("content"))...)
		default:
			r.extend(System, Part{Kind: Other, Text: item.Raw})
		}
	}
	switch {
	case body.Get("text.format").IsObject():
		r.Purpose = Title
	case strings.Contains(r.Latest().Text(), "CONTEXT CHECKPOINT COMPACTION"):
		r.Purpose = Compaction
	}
	return r
}

// extend gathers neighbouring items of one role into one message, as the other APIs send them.
func (r *Request) extend(role Role, parts ...Part) {
	if n := len(r.Messages); n == 0 || r.Messages[n-1].Role != role {
		r.Messages = append(r.Messages, Message{Role: role})
	}
	last := &r.Messages[len(r.Messages)-1]
	last.Parts = append(last.Parts, parts...)
}

// responsesTools flattens namespaces of tools.
func responsesTools(tools gjson.Result) []string {
	var names []string
	for _, tool := range tools.Array() {
		if inner := tool.Get("tools"); inner.IsArray() {
			names = append(names, responsesTools(inner)...)
		} else if name := tool.Get("name"); name.Exists() {
			names = append(names, name.Str)
		}
	}
	return names
}

func writeResponses(w http.ResponseWriter, r Request) {
	step := r.Reply
	id := newID("resp")
	events := []object{{"type": "response.created", "response": object{"id": id}}}
	item := func(item object) { events = append(events, object{"type": "response.output_item.done", "item": item}) }
	if step.Think != "" {
		item(object{"type": "reasoning", "id": newID("rs"), "encrypted_content": signature,
			"summary": []object{{"type": "summary_text", "text": step.Think}}})
	}
	if step.Text != "" {
		phase := "final_answer"
		if len(step.Calls) > 0 {
			phase = "commentary"
		}
		item(object{"type": "message", "id": newID("msg"), "role": "assistant", "phase": phase,
			"content": []object{{"type": "output_text", "text": step.Text}}})
	}
	for _, c := range step.Calls {
		if input, freeForm := c.Input.(string); freeForm {
			item(object{
				"type": "custom_tool_call", "id": newID("ctc"), "status": "completed", "call_id": newID("call"),
				"name": c.Name, "input": input,
			})
		} else {
			call := object{"type": "function_call", "id": newID("fc"), "call_id": newID("call"), "name": c.Name}
			call["arguments"] = encode(c.Input)
			if c.Namespace != "" {
				call["namespace"] = c.Namespace
			}
			item(call)
		}
	}
	tokens := cmp.Or(step.Tokens, 1200)
	writeEvents(w, append(events, object{"type": "response.completed", "response": object{
		"id": id, "usage": object{"input_tokens": tokens, "output_tokens": 40, "total_tokens": tokens + 40},
	}})...)
}
