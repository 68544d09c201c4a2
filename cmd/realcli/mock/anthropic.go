package mock

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

func readAnthropic(body gjson.Result) Request {
	r := Request{
		API: Anthropic, Purpose: Turn, Model: body.Get("model").Str, Tools: stringsOf(body.Get("tools.#.name")),
		Body: body,
	}
	for _, m := range body.Get("messages").Array() {
		r.Messages = append(r.Messages, Message{Role(m.Get("role").Str), contentParts(m.Get("content"))})
	}
	switch asked := r.Latest().Text(User); {
	case len(r.Tools) == 0 && strings.Contains(body.Get("output_config").Raw, `"title"`):
		r.Purpose = Title
	case strings.Contains(asked, "Your task is to create a detailed summary"):
		r.Purpose = Compaction
	}
	return r
}

func writeAnthropic(w http.ResponseWriter, r Request) {
	step := r.Reply
	if r.Purpose == Compaction {
		step.Text = "<summary>\n" + step.Text + "\n</summary>"
	}
	events := []object{{"type": "message_start", "message": object{
		"id": newID("msg"), "type": "message", "role": "assistant", "model": r.Model, "content": []object{},
		"usage": object{"input_tokens": cmp.Or(step.Tokens, 100), "output_tokens": 1},
	}}}
	index := 0
	block := func(start object, deltas ...object) {
		events = append(events, object{"type": "content_block_start", "index": index, "content_block": start})
		for _, d := range deltas {
			events = append(events, object{"type": "content_block_delta", "index": index, "delta": d})
		}
		events = append(events, object{"type": "content_block_stop", "index": index})
		index++
	}
	if step.Think != "" {
		block(object{"type": "thinking", "thinking": "", "signature": ""},
			object{"type": "thinking_delta", "thinking": step.Think},
			object{"type": "signature_delta", "signature": signature})
	}
	if step.Text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": step.Text})
	}
	stop := "end_turn"
	for _, c := range step.Calls {
		stop = "tool_use"
		block(object{"type": "tool_use", "id": newID("toolu"), "name": c.Name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": encode(c.Input)})
	}
	w.Header().Set("Request-Id", newID("req"))
	writeEvents(w, append(events,
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 20}},
		object{"type": "message_stop"})...)
}
