package mock

import (
	"net/http"
	"path"
	"strings"

	"github.com/tidwall/gjson"
)

// geminiRouting answers both of the CLI's classifiers: which model, and who speaks next.
const geminiRouting = `{"reasoning":"mock","next_speaker":"user","model_choice":"flash",` +
	`"complexity_reasoning":"mock","complexity_score":1}`

func readGemini(urlPath string, body gjson.Result) Request {
	model, method, _ := strings.Cut(path.Base(urlPath), ":")
	r := Request{
		API: Gemini, Model: model, Tools: stringsOf(body.Get("tools.#.functionDeclarations.#.name|@flatten")),
		Body: body,
	}
	for _, content := range body.Get("contents").Array() {
		m := Message{Role: User}
		if content.Get("role").Str == "model" {
			m.Role = Assistant
		}
		for _, p := range content.Get("parts").Array() {
			m.Parts = append(m.Parts, geminiPart(p))
			for _, attached := range p.Get("functionResponse.parts").Array() {
				m.Parts = append(m.Parts, geminiPart(attached))
			}
		}
		r.Messages = append(r.Messages, m)
	}
	switch {
	case method == "streamGenerateContent":
		r.Purpose = Turn
	case body.Get("generationConfig.responseMimeType").Str == "application/json":
		r.Purpose = Routing
	case strings.Contains(body.Get("systemInstruction").Raw, "state_snapshot"):
		r.Purpose = Compaction
	default:
		r.Purpose = Title
	}
	return r
}

func geminiPart(p gjson.Result) Part {
	call := p.Get("functionCall")
	result := p.Get("functionResponse")
	switch {
	case call.Exists():
		return Part{Kind: ToolCall, CallID: call.Get("id").Str, Name: call.Get("name").Str,
			Text: call.Get("args").Raw, Signature: p.Get("thoughtSignature").Str}
	case result.Exists():
		output := result.Get("response.output")
		if !output.Exists() {
			output = result.Get("response")
		}
		return Part{Kind: Result, CallID: result.Get("id").Str, Name: result.Get("name").Str, Text: output.String()}
	case p.Get("inlineData").Exists():
		return Part{Kind: Image, Text: p.Get("inlineData.data").Str, MediaType: p.Get("inlineData.mimeType").Str}
	case p.Get("thought").Bool():
		return Part{Kind: Thinking, Text: p.Get("text").Str}
	}
	return Part{Kind: Text, Text: p.Get("text").Str}
}

func writeGemini(w http.ResponseWriter, r Request) {
	step := r.Reply
	if r.Purpose == Compaction {
		step.Text = "<state_snapshot>" + step.Text + "</state_snapshot>"
	}
	var parts []object
	if step.Text != "" {
		parts = append(parts, object{"text": step.Text})
	}
	for i, c := range step.Calls {
		part := object{"functionCall": object{"name": c.Name, "args": c.Input}}
		if i == 0 {
			part["thoughtSignature"] = signature
		}
		parts = append(parts, part)
	}
	reply := object{
		"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 9000, "candidatesTokenCount": 20, "totalTokenCount": 9020},
	}
	switch {
	case r.Purpose != Turn:
		writeJSON(w, http.StatusOK, reply)
	case step.Think != "":
		// The CLI takes a chunk for a thought by its first part.
		thought := object{"role": "model", "parts": []object{{"text": step.Think, "thought": true}}}
		writeEvents(w, object{"candidates": []object{{"content": thought}}}, reply)
	default:
		writeEvents(w, reply)
	}
}
