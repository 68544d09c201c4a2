package opencode

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// message is a prompt, or one step of the model.
type message struct {
	id, role, model, finish string
	created, completed      int
	isSummary               bool
	failure                 provider.Value
	reasoning               int
	parts                   []part
}

// part holds one of text, a call and an image, as its kind says.
type part struct {
	id, kind string
	// text is also a subtask's prompt, and the first message that a compaction kept.
	text     string
	injected bool
	call     *call
	image    *session.Image
}

func parseMessage(id string, record provider.Value) *message {
	m := &message{id: id}
	for key, value := range record.Fields() {
		switch key {
		case "role":
			m.role = value.Text()
		case "modelID":
			m.model = cmp.Or(value.Text(), m.model)
		case "model":
			m.model = cmp.Or(m.model, value.Get("modelID").Text())
		case "finish":
			m.finish = value.Text()
		case "time":
			m.created = value.Get("created").Int()
			m.completed = value.Get("completed").Int()
		case "summary":
			m.isSummary = value.Bool()
		case "error":
			m.failure = value
		}
	}
	return m
}

// addPart adds a part to its message, unless it is only bookkeeping.
func (m *message) addPart(r *provider.Reader, id string, record provider.Value) {
	p := part{id: id, kind: record.Get("type").Text()}
	switch p.kind {
	case "text":
		p.text = record.Get("text").Text()
		p.injected = record.Get("synthetic").Bool() || record.Get("ignored").Bool()
	case "compaction":
		p.text = record.Get("tail_start_id").Text()
	case "subtask":
		p.text = record.Get("prompt").Text()
		if command := record.Get("command").Text(); command != "" {
			p.text = "/" + command // its prompt is the command's template
		}
	case "tool":
		p.call = newCall(r, record.Get("callID").Text(), record.Get("tool").Text(), record.Get("state"))
	case "file":
		p.image = imageAt(record.Get("url"))
	case "reasoning":
		m.reasoning++
	}
	if p.text != "" || p.call != nil || p.image != nil || p.kind == "compaction" {
		m.parts = append(m.parts, p)
	}
}

func sortMessages(messages []*message) {
	// Ids alone will not do: the clock in them wraps around.
	slices.SortFunc(messages, func(a, b *message) int {
		return cmp.Or(cmp.Compare(a.created, b.created), cmp.Compare(a.id, b.id))
	})
	for _, m := range messages {
		slices.SortFunc(m.parts, func(a, b part) int { return cmp.Compare(a.id, b.id) })
	}
}

// splitUndone separates the messages that stand from those that the user undid.
func splitUndone(messages []*message, from revert) (live, undone []*message) {
	at := slices.IndexFunc(messages, func(m *message) bool { return m.id == from.messageID })
	if at < 0 {
		return messages, nil
	}
	if from.partID == "" {
		return messages[:at], messages[at:]
	}
	before := *messages[at]
	after := before
	cut, _ := slices.BinarySearchFunc(before.parts, from.partID, func(p part, id string) int {
		return cmp.Compare(p.id, id)
	})
	before.parts = before.parts[:cut]
	after.parts = after.parts[cut:]
	return append(messages[:at:at], &before), append([]*message{&after}, messages[at+1:]...)
}

func (m *message) text() string {
	var blocks []string
	for _, p := range m.parts {
		if text := strings.TrimSpace(p.text); p.kind == "text" && !p.injected && text != "" {
			blocks = append(blocks, text)
		}
	}
	return strings.Join(blocks, "\n\n")
}

// stop says how the request ended if nothing follows this reply, and with which error.
func (m *message) stop(calls []session.Call) (session.Stop, string) {
	name := m.failure.Get("name").Text()
	detail := cmp.Or(m.failure.First("data.message message").Text(), name)
	wasRefused := slices.ContainsFunc(calls, func(c session.Call) bool { return c.Status == session.Refused })
	switch {
	case name == "MessageAbortedError":
		return session.Interrupted, ""
	case m.failure.Get("data.statusCode").Int() == http.StatusTooManyRequests:
		return session.RateLimited, detail
	case m.failure.IsObject():
		return provider.StopFor(detail), detail
	case m.completed != 0 && wasRefused:
		return session.Interrupted, ""
	case len(calls) > 0, m.finish == "tool-calls", m.finish == "" && m.completed == 0:
		return session.Unfinished, ""
	}
	return session.Answered, ""
}
