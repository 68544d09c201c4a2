package gemini

import (
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// record is one line of a log, or the whole of a document.
type record struct {
	metadata
	message
	messages []message
	// The fields below are the operations on earlier messages.
	set      bool // "$set"
	replaces bool // its messages are the whole history
	rewindTo string
	patch    bool
	removed  []string
}

type metadata struct {
	sessionID, projectHash, kind, summary string
	started, lastUpdated                  time.Time
}

type message struct {
	id, author, model string
	time              time.Time
	content, typed    content // typed is what the user saw, where that differs
	thoughts          int
	calls             []provider.Value
}

type content struct {
	isList   bool
	texts    []string
	thoughts int
	images   []session.Image
	calls    []provider.Value
	results  []result
}

// result is a "functionResponse".
type result struct {
	provider.Value
	images []session.Image // those beside it
}

func (r result) id() string { return r.Get("id").Text() }

func parseRecord(object provider.Value) *record {
	r := new(record)
	for key, value := range object.Fields() {
		switch key {
		case "$rewindTo":
			r.rewindTo = value.Text()
		case "$set", "$patch":
			r.set = r.set || key == "$set"
			r.patch = r.patch || key == "$patch"
			for key, value := range value.Fields() {
				r.replaces = r.replaces || r.set && key == "messages" && value.IsArray()
				r.setField(key, value)
			}
		default:
			r.setField(key, value)
		}
	}
	return r
}

func (r *record) setField(key string, value provider.Value) {
	switch key {
	case "sessionId":
		r.sessionID = value.Text()
	case "projectHash":
		r.projectHash = value.Text()
	case "kind":
		r.kind = value.Text()
	case "summary":
		r.summary = value.Text()
	case "startTime":
		r.started = value.Time()
	case "lastUpdated":
		r.lastUpdated = value.Time()
	case "messages", "updates":
		for item := range value.Items() {
			var m message
			for key, value := range item.Fields() {
				m.setField(key, value)
			}
			if m.id != "" || m.author != "" {
				r.messages = append(r.messages, m)
			}
		}
	case "removeIds":
		for id := range value.Items() {
			r.removed = append(r.removed, id.Text())
		}
	default:
		r.message.setField(key, value)
	}
}

func (m *message) setField(key string, value provider.Value) {
	switch key {
	case "id":
		m.id = value.Text()
	case "type":
		m.author = value.Text()
	case "model":
		m.model = value.Text()
	case "timestamp":
		m.time = value.Time()
	case "content":
		m.content = parseContent(value)
	case "displayContent":
		m.typed = parseContent(value)
	case "thoughts":
		m.thoughts = len(slices.Collect(value.Items()))
	case "toolCalls":
		m.calls = slices.Collect(value.Items())
	}
}

// parseContent reads a string, a part, or a list of either.
func parseContent(value provider.Value) content {
	c := content{isList: value.IsArray()}
	for part := range value.Items() {
		text := part.Text()
		isThought := false
		for key, value := range part.Fields() {
			switch key {
			case "text":
				text = value.Text()
			case "thought":
				isThought = value.Bool()
			case "inlineData":
				c.addImage(value)
			case "functionCall":
				c.calls = append(c.calls, value)
			case "functionResponse":
				c.results = append(c.results, result{Value: value})
			}
		}
		if isThought {
			c.thoughts++
		} else if text != "" {
			c.texts = append(c.texts, text)
		}
	}
	return c
}

func (c *content) addImage(data provider.Value) {
	if mediaType := data.Get("mimeType").Text(); strings.HasPrefix(mediaType, "image/") {
		c.images = append(c.images, session.Image{MediaType: mediaType, Base64: data.Get("data").Payload()})
	}
}

// resultsOf returns the results that a call's own record holds.
func resultsOf(call provider.Value) []result {
	c := parseContent(call.Get("result"))
	// Older models take a result's images as the parts that follow it.
	if len(c.results) == 1 {
		c.results[0].images = c.images
	}
	return c.results
}
