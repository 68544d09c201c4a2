package copilot

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"

	"session-absorb/absorb/atomicfile"
	"session-absorb/absorb/host"
	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/internal/repo"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

type eventJSON struct {
	Type      string  `json:"type"`
	Data      any     `json:"data"`
	ID        string  `json:"id"`
	Timestamp string  `json:"timestamp"`
	ParentID  *string `json:"parentId"`
}

type startJSON struct {
	SessionID string `json:"sessionId"`
	Version   int    `json:"version"`
	Producer  string `json:"producer"`
	Release   string `json:"copilotVersion"`
	StartTime string `json:"startTime"`
	Context   struct {
		Cwd string `json:"cwd"`
	} `json:"context"`
}

type messageJSON struct {
	MessageID   string     `json:"messageId"`
	Content     string     `json:"content"`
	Attachments []blobJSON `json:"attachments,omitempty"`
	Requests    []callJSON `json:"toolRequests,omitempty"`
}

type blobJSON struct {
	Type     string `json:"type"`
	Data     string `json:"data"`
	MimeType string `json:"mimeType"`
}

// callJSON is a request if it has a Name, and the start of its execution if it has a ToolName.
type callJSON struct {
	ID        string          `json:"toolCallId"`
	Name      string          `json:"name,omitempty"`
	ToolName  string          `json:"toolName,omitempty"`
	Arguments json.RawMessage `json:"arguments"`
}

type resultJSON struct {
	ID      string            `json:"toolCallId"`
	Success bool              `json:"success"`
	Result  map[string]string `json:"result,omitempty"`
	Error   map[string]string `json:"error,omitempty"`
}

// Accepts implements provider.Importer.
func (*Provider) Accepts(string) provider.Accepts { return provider.AcceptsAnyModel() }

// Import implements provider.Importer.
func (p *Provider) Import(ctx context.Context, s *session.Session, scratch string) (provider.Imported, error) {
	now := p.Env.Now()
	created := cmp.Or(s.CreatedAt, now)
	start := startJSON{
		SessionID: uuid.NewString(), Version: 1, Producer: "session-absorb", Release: cli.TestedWith,
		StartTime: jsonl.Stamp(created),
	}
	start.Context.Cwd = host.Real(s.Cwd)
	if scratch == "" {
		atomicfile.RemoveAbandoned(p.Home, sessionsFolder+"/*")
	}
	path, err := p.ImportLog(ctx, p.transcript(start.SessionID), scratch, func(add func(any)) {
		w := writer{add: add, at: created}
		w.event("session.start", start)
		for i := range s.Turns {
			w.turn(&s.Turns[i])
		}
	})
	if err == nil {
		err = atomicfile.Write(filepath.Join(filepath.Dir(path), workspaceFile), workspace(start, s, now), 0o600)
	}
	if err != nil {
		_ = os.RemoveAll(filepath.Dir(p.transcript(start.SessionID))) // the id is new, so the folder is ours
		return provider.Imported{}, err
	}
	return provider.Imported{ID: start.SessionID, Path: path}, nil
}

// workspace writes each string as JSON, which YAML also reads. The picker puts the sessions of
// the repository and the branch first.
func workspace(start startJSON, s *session.Session, now time.Time) []byte {
	tree, _ := repo.Find(start.Context.Cwd)
	text := []byte("user_named: true\n")
	for _, field := range [][2]string{
		{"id", start.SessionID}, {"cwd", start.Context.Cwd}, {"git_root", tree.Root}, {"branch", s.Branch},
		{"name", s.Title}, {"created_at", start.StartTime}, {"updated_at", jsonl.Stamp(now)},
	} {
		if field[1] != "" {
			text = fmt.Appendf(text, "%s: %s\n", field[0], jsonl.Encode(field[1]))
		}
	}
	return text
}

type writer struct {
	add    func(any)
	at     time.Time
	parent *string
}

func (w *writer) event(kind string, data any) {
	id := uuid.NewString()
	w.add(eventJSON{Type: kind, Data: data, ID: id, Timestamp: jsonl.Stamp(w.at), ParentID: w.parent})
	w.parent = &id
}

func (w *writer) turn(turn *session.Turn) {
	w.at = cmp.Or(turn.Time, w.at)
	m := messageJSON{MessageID: uuid.NewString(), Content: turn.Text}
	for _, image := range turn.Images {
		m.Attachments = append(m.Attachments, blobJSON{"blob", image.Base64.Text(), image.MediaType})
	}
	for _, call := range turn.Calls {
		m.Requests = append(m.Requests, callJSON{ID: call.ID, Name: call.Name, Arguments: provider.InputJSON(&call)})
	}
	w.event(string(turn.Role)+".message", m)
	for i, call := range turn.Calls {
		w.event("tool.execution_start", callJSON{ID: call.ID, ToolName: call.Name, Arguments: m.Requests[i].Arguments})
		result := resultJSON{ID: call.ID, Success: call.Status == session.Succeeded}
		if result.Success {
			result.Result = map[string]string{"content": call.Output.Text()}
		} else {
			result.Error = map[string]string{"message": call.Output.Text()}
		}
		w.event("tool.execution_complete", result)
	}
}
