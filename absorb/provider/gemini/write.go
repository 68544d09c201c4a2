package gemini

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
)

type openingJSON struct {
	SessionID   string `json:"sessionId"`
	ProjectHash string `json:"projectHash"`
	StartTime   string `json:"startTime"`
	LastUpdated string `json:"lastUpdated"`
	Kind        string `json:"kind"`
	Summary     string `json:"summary,omitempty"`
}

type messageJSON struct {
	ID             string     `json:"id"`
	Timestamp      string     `json:"timestamp"`
	Type           string     `json:"type"`
	DisplayContent []partJSON `json:"displayContent,omitempty"`
	Content        any        `json:"content"` // a prompt's []partJSON, or a reply's string
	ToolCalls      []callJSON `json:"toolCalls,omitempty"`
}

type partJSON struct {
	Text             string       `json:"text,omitempty"`
	InlineData       imageJSON    `json:"inlineData,omitzero"`
	FunctionResponse responseJSON `json:"functionResponse,omitzero"`
}

type imageJSON struct {
	MimeType string `json:"mimeType"`
	Data     string `json:"data"`
}

type responseJSON struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Response struct {
		Output *string `json:"output,omitempty"`
		Error  *string `json:"error,omitempty"`
	} `json:"response"`
}

type callJSON struct {
	ID            string          `json:"id"`
	Name          string          `json:"name"`
	Args          json.RawMessage `json:"args"`
	Status        string          `json:"status"`
	Timestamp     string          `json:"timestamp"`
	ResultDisplay string          `json:"resultDisplay"`
	Result        []partJSON      `json:"result"`
}

func writeSession(ctx context.Context, out io.Writer, s *session.Session, id, cwd string, now time.Time) error {
	encoder := jsonl.NewEncoder(out)
	at := cmp.Or(s.CreatedAt, now)
	err := encoder.Encode(openingJSON{
		SessionID:   id,
		ProjectHash: hashOf(cwd),
		StartTime:   jsonl.Stamp(at),
		LastUpdated: jsonl.Stamp(now), // the CLI deletes what is 30 days old
		Kind:        "main",
		Summary:     s.Title,
	})
	for i := 0; err == nil && i < len(s.Turns); i++ {
		turn := &s.Turns[i]
		at = cmp.Or(turn.Time, at)
		m := messageJSON{ID: fmt.Sprintf("%s-%d", id[:shortID], i+1), Timestamp: jsonl.Stamp(at)}
		if turn.Role == session.User {
			m.setPrompt(turn)
		} else {
			m.setReply(turn)
		}
		err = cmp.Or(ctx.Err(), encoder.Encode(m))
	}
	return err
}

func (m *messageJSON) setPrompt(turn *session.Turn) {
	parts := []partJSON{}
	if isMistakable(turn.Text) {
		m.DisplayContent = []partJSON{{Text: turn.Text}}
		parts = append(parts, partJSON{Text: "The user wrote: " + turn.Text})
	} else if turn.Text != "" {
		parts = append(parts, partJSON{Text: turn.Text})
	}
	for _, image := range turn.Images {
		parts = append(parts, partJSON{InlineData: imageJSON{image.MediaType, image.Base64.Text()}})
	}
	m.Type = "user"
	m.Content = parts
}

// isMistakable reports a prompt that the CLI would drop on resume as a command,
// or that would be read back as the CLI's own words.
func isMistakable(text string) bool {
	text = strings.TrimSpace(text)
	var e entry
	e.readPrompt(&message{content: content{texts: []string{text}}})
	return strings.HasPrefix(text, "/") || strings.HasPrefix(text, "?") || e.turn.Text != text
}

func (m *messageJSON) setReply(turn *session.Turn) {
	m.Type = "gemini"
	m.Content = turn.Text
	for _, call := range turn.Calls {
		output := call.Output.Text()
		response := responseJSON{ID: call.ID, Name: call.Name}
		status := "cancelled"
		switch call.Status {
		case session.Succeeded:
			status = "success"
			response.Response.Output = &output
		case session.Failed:
			status = "error"
			response.Response.Error = &output
		default:
			response.Response.Error = &output
		}
		m.ToolCalls = append(m.ToolCalls, callJSON{
			ID: call.ID, Name: call.Name, Args: json.RawMessage(cmp.Or(call.Input.Text(), "{}")), Status: status,
			Timestamp: m.Timestamp, ResultDisplay: output, Result: []partJSON{{FunctionResponse: response}},
		})
	}
}
