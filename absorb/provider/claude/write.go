package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
)

// maxTitle is in characters. A title may be a whole first prompt.
const maxTitle = 200

// The fields are in the CLI's own order: its picker reads them by pattern, not by parsing.
type (
	writtenRecord struct {
		Parent      *string        `json:"parentUuid"`
		IsSidechain bool           `json:"isSidechain"`
		Type        session.Role   `json:"type"`
		Message     writtenMessage `json:"message"`
		UUID        string         `json:"uuid"`
		Timestamp   string         `json:"timestamp"`
		UserType    string         `json:"userType"`
		Entrypoint  string         `json:"entrypoint"`
		Cwd         string         `json:"cwd"`
		SessionID   string         `json:"sessionId"`
		Branch      string         `json:"gitBranch,omitempty"`
		Denial      string         `json:"toolDenialKind,omitempty"`
		Ended       string         `json:"toolCallEnded,omitempty"`
	}
	writtenMessage struct {
		ID         string       `json:"id,omitempty"`
		Type       string       `json:"type,omitempty"`
		StopReason string       `json:"stop_reason,omitempty"`
		Role       session.Role `json:"role"`
		Content    any          `json:"content"` // a string, or blocks
	}
	writtenBlock struct {
		Type    string          `json:"type"`
		Text    string          `json:"text,omitempty"`
		Source  writtenImage    `json:"source,omitzero"`
		ID      string          `json:"id,omitempty"`
		Name    string          `json:"name,omitempty"`
		Input   json.RawMessage `json:"input,omitempty"`
		CallID  string          `json:"tool_use_id,omitempty"`
		Content any             `json:"content,omitempty"` // a string, or blocks
		IsError *bool           `json:"is_error,omitempty"`
	}
	writtenImage struct {
		Type      string `json:"type"`
		MediaType string `json:"media_type"`
		Data      string `json:"data"`
	}
	writtenTitle struct {
		Type      string `json:"type"`
		Title     string `json:"customTitle"`
		SessionID string `json:"sessionId"`
	}
)

// writer chains records.
type writer struct {
	encoder         *json.Encoder
	id, cwd, branch string
	parent          *string
	time            time.Time
}

func writeSession(ctx context.Context, out io.Writer, s *session.Session, id, cwd string, now time.Time) error {
	w := writer{encoder: jsonl.NewEncoder(out), id: id, cwd: cwd, branch: s.Branch, time: cmp.Or(s.CreatedAt, now)}
	for i := range s.Turns {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.writeTurn(&s.Turns[i]); err != nil {
			return err
		}
	}
	if s.Title == "" {
		return nil
	}
	title := fmt.Sprintf("%.*s", maxTitle, s.Title)
	return w.encoder.Encode(writtenTitle{Type: "custom-title", Title: title, SessionID: id})
}

func (w *writer) writeTurn(turn *session.Turn) error {
	if turn.Time.After(w.time) { // times never run backwards in a transcript
		w.time = turn.Time
	}
	if err := w.write(writtenRecord{Message: messageOf(turn)}); err != nil {
		return err
	}
	for i := range turn.Calls {
		if err := w.write(resultOf(&turn.Calls[i])); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) write(r writtenRecord) error {
	r.Parent = w.parent
	r.Type = r.Message.Role
	r.UUID = uuid.NewString()
	r.Timestamp = jsonl.Stamp(w.time)
	r.UserType = "external"
	r.Entrypoint = "cli"
	r.Cwd = w.cwd
	r.SessionID = w.id
	r.Branch = w.branch
	if r.Type == session.Assistant {
		r.Message.ID = "msg_" + strings.ReplaceAll(r.UUID, "-", "")
	}
	w.parent = &r.UUID
	return w.encoder.Encode(r)
}

func messageOf(turn *session.Turn) writtenMessage {
	if turn.Role == session.User && len(turn.Images) == 0 {
		return writtenMessage{Role: turn.Role, Content: turn.Text}
	}
	blocks := contentBlocks(turn.Text, turn.Images)
	for i := range turn.Calls {
		blocks = append(blocks, blockOfCall(&turn.Calls[i]))
	}
	m := writtenMessage{Role: turn.Role, Content: blocks}
	if turn.Role == session.Assistant {
		m.Type = "message"
		m.StopReason = "end_turn"
	}
	if len(turn.Calls) > 0 {
		m.StopReason = "tool_use"
	}
	return m
}

func contentBlocks(text string, images []session.Image) []writtenBlock {
	blocks := []writtenBlock{}
	if strings.TrimSpace(text) != "" { // the API rejects an empty block
		blocks = append(blocks, writtenBlock{Type: "text", Text: text})
	}
	for _, image := range images {
		source := writtenImage{Type: "base64", MediaType: image.MediaType, Data: image.Base64.Text()}
		blocks = append(blocks, writtenBlock{Type: "image", Source: source})
	}
	return blocks
}

func blockOfCall(call *session.Call) writtenBlock {
	input := strings.TrimSpace(call.Input.Text())
	if !strings.HasPrefix(input, "{") || !json.Valid([]byte(input)) {
		input = jsonl.ObjectOf("input", input)
	}
	return writtenBlock{Type: "tool_use", ID: call.ID, Name: call.Name, Input: json.RawMessage(input)}
}

func resultOf(call *session.Call) writtenRecord {
	output := call.Output.Text()
	failed := call.Status != session.Succeeded
	if failed && call.Exit != 0 {
		output = exitPrefix + strconv.Itoa(call.Exit) + "\n" + output
	} else if failed && strings.TrimSpace(output) == "" {
		output = "(" + string(call.Status) + ")" // the API rejects an error with no content
	}
	result := writtenBlock{Type: "tool_result", CallID: call.ID, Content: output, IsError: &failed}
	if images := call.Details().Images; len(images) > 0 && !failed { // an error may hold only text
		result.Content = contentBlocks(output, images)
	}
	r := writtenRecord{Message: writtenMessage{Role: session.User, Content: []writtenBlock{result}}}
	switch call.Status {
	case session.Refused:
		r.Denial = "user-rejected"
	case session.Aborted:
		r.Ended = "stopped_during_run"
	}
	return r
}
