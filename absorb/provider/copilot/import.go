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
	return p.save(ctx, s.Header, scratch, func(w *writer, start startJSON) {
		w.event("session.start", start)
		for i := range s.Turns {
			w.turn(&s.Turns[i])
		}
	})
}

// CopyForFork implements provider.ForkCopier. It writes what /fork does, for which a second
// Copilot would have to open a session that is in use.
func (p *Provider) CopyForFork(ctx context.Context, h session.Header) (string, error) {
	r := p.NewReader(provider.Ref{Key: h.Key, Path: h.Path})
	defer r.Close()
	if r.Open(h.Path) == nil {
		return "", fmt.Errorf("cannot fork session %s: %s cannot be read", h.ID, h.Path)
	}
	fork := session.Header{Title: h.Title + " (fork)", Cwd: h.Cwd, Branch: h.Branch}
	saved, err := p.save(ctx, fork, "", func(w *writer, start startJSON) {
		for record := range r.Records(h.Path) {
			e := parseEvent(record)
			if e.kind == "session.start" {
				w.add(eventJSON{Type: e.kind, Data: start, ID: e.id, Timestamp: start.StartTime})
			} else {
				w.add(json.RawMessage(record.JSON()))
			}
			w.parent = &e.id
		}
		message := fmt.Sprintf("Forked from %q (%s) as %q (%s).", h.Title, h.ID, fork.Title, start.SessionID)
		w.event("session.info", map[string]string{"infoType": "fork", "message": message})
	})
	return saved.ID, err
}

// save makes the folder of a new session, with the events that write adds.
func (p *Provider) save(
	ctx context.Context, h session.Header, scratch string, write func(*writer, startJSON),
) (provider.Imported, error) {
	now := p.Env.Now()
	created := cmp.Or(h.CreatedAt, now)
	start := startJSON{
		SessionID: uuid.NewString(), Version: 1, Producer: "session-absorb", Release: cli.TestedWith,
		StartTime: jsonl.Stamp(created),
	}
	start.Context.Cwd = host.Real(h.Cwd)
	if scratch == "" {
		atomicfile.RemoveAbandoned(p.Home, sessionsFolder+"/*")
	}
	path, err := p.ImportLog(ctx, p.transcript(start.SessionID), scratch, func(add func(any)) {
		write(&writer{add: add, at: created}, start)
	})
	if err == nil {
		err = atomicfile.Write(filepath.Join(filepath.Dir(path), workspaceFile), workspace(start, h, now), 0o600)
	}
	if err != nil {
		_ = os.RemoveAll(filepath.Dir(p.transcript(start.SessionID))) // the id is new, so the folder is ours
		return provider.Imported{}, err
	}
	return provider.Imported{ID: start.SessionID, Path: path}, nil
}

// workspace writes each string as JSON, which YAML also reads. The picker puts the sessions of
// the repository and the branch first.
func workspace(start startJSON, h session.Header, now time.Time) []byte {
	tree, _ := repo.Find(start.Context.Cwd)
	text := []byte("user_named: true\n")
	for _, field := range [][2]string{
		{"id", start.SessionID}, {"cwd", start.Context.Cwd}, {"git_root", tree.Root}, {"branch", h.Branch},
		{"name", h.Title}, {"created_at", start.StartTime}, {"updated_at", jsonl.Stamp(now)},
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
