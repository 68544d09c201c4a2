// Package mock stands in for the hosted models. One Model serves the Anthropic
// Messages, OpenAI Responses, Gemini and chat-completions formats, answers from
// a script, and keeps every request in one neutral form. It refuses what the
// hosted APIs are reported to refuse: rules.go lists each rule with its source.
package mock

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"
)

// What the model answers when a CLI asks for a title or a compaction.
const (
	GeneratedTitle   = "Mock title"
	GeneratedSummary = "Mock summary of the work so far."
)

// signature marks reasoning as the mock's own.
const signature = "bW9jay1zaWduYXR1cmU="

// Step is one reply of the model.
type Step struct {
	Think  string
	Text   string
	Calls  []Call
	Status int  // an HTTP error to give in place of a reply, however often the CLI retries
	Hang   bool // never reply
	// Tokens is the size that the request is said to have. A large one has the CLI compact.
	Tokens int
	// Header is added to the response's.
	Header map[string]string
	// From builds the step out of the request that it answers.
	From func(Request) Step
}

// Call asks the CLI to run a tool.
type Call struct {
	Name string
	// Namespace is the tool's group, in the Responses API.
	Namespace string
	// Input is sent as JSON, except that a string is the input of a free-form
	// tool in the Responses API.
	Input any
}

// Do is a step that only calls tools, in parallel if there are several.
func Do(calls ...Call) Step { return Step{Calls: calls} }

// Args is a tool's input.
type Args map[string]any

// object is JSON that is only written.
type object = map[string]any

type script struct {
	trigger string
	steps   []Step
}

// Model is an http.Handler. The zero value is ready, and answers every turn
// with a sentence that it never repeats.
type Model struct {
	mu         sync.Mutex
	scripts    []*script
	titles     map[string]string
	summary    string
	requests   []Request
	rejections []string
}

// On scripts the replies to the turn whose user text holds trigger. Each step is
// given once, so a digest that quotes the prompt does not replay the work.
func (m *Model) On(trigger string, steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts = append(m.scripts, &script{trigger, steps})
}

// Name scripts the title of the session whose text holds trigger.
func (m *Model) Name(trigger, title string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.titles == nil {
		m.titles = map[string]string{}
	}
	m.titles[trigger] = title
}

// Summarize has each later summary end in text.
func (m *Model) Summarize(text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.summary = " " + text
}

// Requests returns all that was received, oldest first.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Turns returns the requests that belong to a conversation.
func (m *Model) Turns() []Request {
	return slices.DeleteFunc(m.Requests(), func(r Request) bool { return r.Purpose != Turn })
}

// Rejections describes each request that a hosted API would have refused.
func (m *Model) Rejections() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.rejections)
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	body := gjson.ParseBytes(data)
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/messages"):
		m.answer(w, r, readAnthropic(body), writeAnthropic)
	case strings.HasSuffix(path, "/responses"):
		m.answer(w, r, readResponses(body), writeResponses)
	case strings.HasSuffix(path, "/chat/completions"):
		m.answer(w, r, readChat(body), writeChat)
	case strings.HasSuffix(path, "enerateContent"):
		m.answer(w, r, readGemini(path, body), writeGemini)
	case strings.HasSuffix(path, "/count_tokens"), strings.HasSuffix(path, ":countTokens"):
		writeJSON(w, http.StatusOK, object{"input_tokens": 100, "totalTokens": 100})
	default:
		http.NotFound(w, r)
	}
}

func (m *Model) answer(w http.ResponseWriter, r *http.Request, req Request, write func(http.ResponseWriter, Request)) {
	req.Reply = m.record(req)
	for name, value := range req.Reply.Header {
		w.Header().Set(name, value)
	}
	switch step := req.Reply; {
	case step.Hang:
		<-r.Context().Done()
	case step.Status != 0:
		writeJSON(w, step.Status, object{"type": "error", "error": object{
			"type": "invalid_request_error", "code": step.Status, "message": step.Text,
		}})
	default:
		write(w, req)
	}
}

func (m *Model) record(req Request) Step {
	m.mu.Lock()
	defer m.mu.Unlock()
	if broken := brokenRules(req); len(broken) > 0 {
		req.Reply = Step{Status: http.StatusBadRequest, Text: strings.Join(broken, "; ")}
		m.rejections = append(m.rejections, fmt.Sprintf("%s\n%s", req.Reply.Text, req))
	} else {
		req.Reply = m.next(req)
	}
	m.requests = append(m.requests, req)
	return req.Reply
}

func (m *Model) next(req Request) Step {
	switch req.Purpose {
	case Title:
		title := GeneratedTitle
		for trigger, scripted := range m.titles {
			if strings.Contains(req.Text(), trigger) {
				title = scripted
			}
		}
		if req.API == Anthropic || req.API == Responses {
			title = encode(object{"title": title})
		}
		return Step{Text: title}
	case Compaction:
		return Step{Text: GeneratedSummary + m.summary}
	case Routing:
		return Step{Text: geminiRouting}
	}
	asked := req.Latest().Text(User)
	for _, s := range slices.Backward(m.scripts) {
		if len(s.steps) > 0 && strings.Contains(asked, s.trigger) {
			step := s.steps[0]
			if step.Status == 0 {
				s.steps = s.steps[1:]
			}
			if step.From != nil {
				return step.From(req)
			}
			return step
		}
	}
	return Step{Text: fmt.Sprintf("Mock reply %d ends here.", len(m.requests)+1)}
}

func newID(prefix string) string {
	return prefix + "_" + strings.ReplaceAll(uuid.NewString(), "-", "")[:24]
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func writeJSON(w http.ResponseWriter, status int, v object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(v))
}

// writeEvents sends server-sent events, named after their type where they have one.
func writeEvents(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, e := range events {
		if name, ok := e["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(e))
	}
}
