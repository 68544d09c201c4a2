package mock

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// API names a hosted model's wire format.
type API string

const (
	Anthropic API = "Anthropic Messages"
	Responses API = "OpenAI Responses"
	Gemini    API = "Gemini"
	Chat      API = "OpenAI chat completions"
)

// Purpose tells the conversation from the requests that a CLI makes for itself.
type Purpose string

const (
	Turn       Purpose = "turn"
	Title      Purpose = "title"
	Compaction Purpose = "compaction"
	Routing    Purpose = "routing"
)

// Role is who speaks. Tool results are the user's; developer messages are the system's.
type Role string

const (
	User      Role = "user"
	Assistant Role = "assistant"
	System    Role = "system"
)

// Kind is what a Part holds.
type Kind string

const (
	Text     Kind = "text"
	Image    Kind = "image"
	Thinking Kind = "thinking"
	ToolCall Kind = "call"
	Result   Kind = "result"
	Other    Kind = "other"
)

// Part is one block of a message.
type Part struct {
	Kind      Kind
	Text      string // the text, a call's input, a result's output or an image's base64
	CallID    string
	Name      string // of the tool
	MediaType string // as an image is labelled
	Signature string
}

// Message is one entry of the history.
type Message struct {
	Role  Role
	Parts []Part
}

func (m Message) only(kind Kind) []Part {
	return slices.DeleteFunc(slices.Clone(m.Parts), func(p Part) bool { return p.Kind != kind })
}

// Request is what a CLI sent, in the same form for every API.
type Request struct {
	API      API
	Purpose  Purpose
	Model    string
	Messages []Message // in order, without the CLI's own system prompt
	Tools    []string  // the names offered
	Body     gjson.Result
	Reply    Step // what the mock answered
}

// Parts returns the parts of one kind, in order.
func (r Request) Parts(kind Kind) []Part {
	var parts []Part
	for _, m := range r.Messages {
		parts = append(parts, m.only(kind)...)
	}
	return parts
}

// Text joins the text, calls and results of the given roles, or of all roles.
func (r Request) Text(roles ...Role) string {
	var texts []string
	for _, m := range r.Messages {
		if len(roles) > 0 && !slices.Contains(roles, m.Role) {
			continue
		}
		for _, p := range m.Parts {
			if p.Kind != Image {
				texts = append(texts, p.Text)
			}
		}
	}
	return strings.Join(texts, "\n")
}

// Latest is the request without the turns that the model has already finished.
func (r Request) Latest() Request {
	for i, m := range slices.Backward(r.Messages) {
		if m.Role == Assistant && len(m.only(ToolCall)) == 0 {
			r.Messages = r.Messages[i+1:]
			break
		}
	}
	return r
}

// String is an outline for a failed test's log.
func (r Request) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s for %s, %d tools\n", r.API, r.Purpose, r.Model, len(r.Tools))
	for _, m := range r.Messages {
		for _, p := range m.Parts {
			label := strings.TrimSpace(fmt.Sprint(p.Kind, " ", p.Name, " ", p.CallID))
			fmt.Fprintf(&b, "  %s %s: %q\n", m.Role, label, ends(p.Text, 700))
		}
	}
	return b.String()
}

// ends keeps n bytes at each end of s.
func ends(s string, n int) string {
	if len(s) <= 2*n {
		return s
	}
	return s[:n] + " … " + s[len(s)-n:]
}

// contentParts reads a string or a list of typed blocks, the shape that the
// Anthropic and OpenAI formats share.
func contentParts(content gjson.Result) []Part {
	if content.Type == gjson.String {
		return []Part{{Kind: Text, Text: content.Str}}
	}
	var parts []Part
	for _, b := range content.Array() {
		switch b.Get("type").Str {
		case "text", "input_text", "output_text":
			parts = append(parts, Part{Kind: Text, Text: b.Get("text").Str})
		case "image":
			parts = append(parts, Part{
				Kind: Image, Text: b.Get("source.data").Str, MediaType: b.Get("source.media_type").Str,
			})
		case "input_image":
			parts = append(parts, imageAt(b.Get("image_url").Str))
		case "image_url":
			parts = append(parts, imageAt(b.Get("image_url.url").Str))
		case "thinking":
			parts = append(parts, Part{Kind: Thinking, Text: b.Get("thinking").Str, Signature: b.Get("signature").Str})
		case "tool_use":
			parts = append(parts, Part{
				Kind: ToolCall, CallID: b.Get("id").Str, Name: b.Get("name").Str, Text: b.Get("input").Raw,
			})
		case "tool_result":
			parts = append(parts, resultParts(b.Get("tool_use_id").Str, b.Get("content"))...)
		default:
			parts = append(parts, Part{Kind: Other, Text: b.Raw})
		}
	}
	return parts
}

func imageAt(dataURL string) Part {
	mediaType, data, _ := strings.Cut(strings.TrimPrefix(dataURL, "data:"), ";base64,")
	return Part{Kind: Image, Text: data, MediaType: mediaType}
}

// resultParts is a tool's output followed by the images in it.
func resultParts(callID string, output gjson.Result) []Part {
	content := Request{Messages: []Message{{Parts: contentParts(output)}}}
	return append([]Part{{Kind: Result, CallID: callID, Text: content.Text()}}, content.Parts(Image)...)
}

func stringsOf(list gjson.Result) []string {
	var all []string
	for _, s := range list.Array() {
		all = append(all, s.Str)
	}
	return all
}
