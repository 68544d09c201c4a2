package mock

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

func readChat(body gjson.Result) Request {
	r := Request{
		API: Chat, Purpose: Turn, Model: body.Get("model").Str, Tools: stringsOf(body.Get("tools.#.function.name")),
		Body: body,
	}
	var instructions string
	for i, m := range body.Get("messages").Array() {
		switch role := Role(m.Get("role").Str); {
		case role == System && i == 0:
			instructions = m.Get("content").String()
		case role == "tool":
			r.extend(User, resultParts(m.Get("tool_call_id").Str, m.Get("content"))...)
		default:
			parts := contentParts(m.Get("content"))
			for _, c := range m.Get("tool_calls").Array() {
				parts = append(parts, Part{
					Kind: ToolCall, CallID: c.Get("id").Str, Name: c.Get("function.name").Str,
					Text: c.Get("function.arguments").Str,
				})
			}
			r.Messages = append(r.Messages, Message{role, parts})
		}
	}
	opening, _, _ := strings.Cut(instructions, "\n")
	last := body.Get("messages|@reverse|0.content").Str
	switch {
	case strings.Contains(opening, "title generator"), strings.HasPrefix(opening, "You name conversations"):
		r.Purpose = Title
	case strings.Contains(opening, "summariz"), strings.HasPrefix(last, "Please create a detailed summary"):
		r.Purpose = Compaction
	}
	return r
}

func writeChat(w http.ResponseWriter, r Request) {
	step := r.Reply
	id := newID("chatcmpl")
	var events []object
	delta := func(d object) {
		events = append(events, object{"id": id, "choices": []object{{"index": 0, "delta": d}}})
	}
	if step.Think != "" {
		delta(object{"reasoning_content": step.Think})
	}
	if step.Text != "" {
		delta(object{"content": step.Text})
	}
	finish := "stop"
	for i, c := range step.Calls {
		finish = "tool_calls"
		delta(object{"tool_calls": []object{{"index": i, "id": newID("call"), "type": "function",
			"function": object{"name": c.Name, "arguments": encode(c.Input)}}}})
	}
	tokens := cmp.Or(step.Tokens, 9000) // with far fewer, Qwen Code sees no gain in a compaction
	writeEvents(w, append(events, object{
		"id": id, "choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}},
		"usage": object{"prompt_tokens": tokens, "completion_tokens": 20, "total_tokens": tokens + 20},
	})...)
	fmt.Fprint(w, "data: [DONE]\n\n")
}
