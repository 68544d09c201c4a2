package pi

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"

	"session-absorb/absorb/atomicfile"
	"session-absorb/absorb/host"
	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

type headerJSON struct {
	Type      string `json:"type"`
	Version   int    `json:"version"`
	ID        string `json:"id"`
	Timestamp string `json:"timestamp"`
	Cwd       string `json:"cwd"`
}

type entryJSON struct {
	Type      string       `json:"type"`
	ID        string       `json:"id"`
	ParentID  *string      `json:"parentId"`
	Timestamp string       `json:"timestamp"`
	Name      string       `json:"name,omitempty"`
	Provider  string       `json:"provider,omitempty"`
	Model     string       `json:"modelId,omitempty"`
	Message   *messageJSON `json:"message,omitempty"`
}

type messageJSON struct {
	Role       string          `json:"role"`
	ToolCallID string          `json:"toolCallId,omitempty"`
	ToolName   string          `json:"toolName,omitempty"`
	Content    []blockJSON     `json:"content"`
	IsError    *bool           `json:"isError,omitempty"`
	Usage      json.RawMessage `json:"usage,omitempty"`
	StopReason string          `json:"stopReason,omitempty"`
	Timestamp  int64           `json:"timestamp"`
}

type blockJSON struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	Data      string          `json:"data,omitempty"`
	MimeType  string          `json:"mimeType,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// noUsage is needed because Pi adds up the usage of every reply.
const noUsage = `{"input":0,"output":0,"cacheRead":0,"cacheWrite":0,"totalTokens":0,` +
	`"cost":{"input":0,"output":0,"cacheRead":0,"cacheWrite":0,"total":0}}`

// Accepts implements provider.Importer.
func (*Provider) Accepts(string) provider.Accepts { return provider.AcceptsAnyModel() }

// Import implements provider.Importer.
func (p *Provider) Import(ctx context.Context, s *session.Session, scratch string) (provider.Imported, error) {
	id := uuid.NewString()
	now := p.Env.Now()
	cwd := host.Real(s.Cwd)
	if scratch == "" {
		atomicfile.RemoveAbandoned(p.Home, "sessions/*")
	}
	dashed := strings.NewReplacer("/", "-", `\`, "-", ":", "-", ".", "-")
	name := dashed.Replace(jsonl.Stamp(now)) + "_" + id + extension
	path, err := p.ImportLog(ctx, filepath.Join(p.folderOf(cwd), name), scratch, func(add func(any)) {
		w := writer{add: add, at: cmp.Or(s.CreatedAt, now)}
		add(headerJSON{Type: "session", Version: 3, ID: id, Timestamp: jsonl.Stamp(w.at), Cwd: cwd})
		for i := range s.Turns {
			w.turn(&s.Turns[i])
		}
		// Without a model to restore, Pi warns before it takes its default.
		if chosen := readSettings(p.Base); chosen.DefaultModel != "" {
			w.entry(entryJSON{Type: "model_change", Provider: chosen.DefaultProvider, Model: chosen.DefaultModel})
		}
		if s.Title != "" {
			w.entry(entryJSON{Type: "session_info", Name: s.Title})
		}
	})
	return provider.Imported{ID: id, Path: path}, err
}

// folderOf is where Pi looks for the sessions of work in cwd.
func (p *Provider) folderOf(cwd string) string {
	if chosen := chosenFolder(p.Base, cwd); chosen != "" {
		return chosen
	}
	project := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(filepath.ToSlash(cwd), "/"))
	return filepath.Join(p.Home, "sessions", "--"+project+"--")
}

type writer struct {
	add     func(any)
	at      time.Time
	parent  *string
	entries int
}

func (w *writer) entry(e entryJSON) {
	w.entries++
	e.ID = fmt.Sprintf("%08x", w.entries)
	e.ParentID = w.parent
	e.Timestamp = jsonl.Stamp(w.at)
	w.add(e)
	w.parent = &e.ID
}

func (w *writer) message(m messageJSON) {
	m.Timestamp = w.at.UnixMilli()
	w.entry(entryJSON{Type: "message", Message: &m})
}

func (w *writer) turn(turn *session.Turn) {
	w.at = cmp.Or(turn.Time, w.at)
	m := messageJSON{Role: string(turn.Role), Content: blocks(turn.Text, turn.Images)}
	if turn.Role == session.Assistant {
		m.Usage = json.RawMessage(noUsage)
		m.StopReason = "stop"
	}
	for _, call := range turn.Calls {
		m.StopReason = "toolUse"
		m.Content = append(m.Content,
			blockJSON{Type: "toolCall", ID: call.ID, Name: call.Name, Arguments: provider.InputJSON(&call)})
	}
	w.message(m)
	for _, call := range turn.Calls {
		w.message(messageJSON{
			Role: "toolResult", ToolCallID: call.ID, ToolName: call.Name,
			Content: blocks(call.Output.Text(), nil), IsError: new(call.Status != session.Succeeded),
		})
	}
}

func blocks(text string, images []session.Image) []blockJSON {
	blocks := []blockJSON{}
	if text != "" {
		blocks = append(blocks, blockJSON{Type: "text", Text: text})
	}
	for _, image := range images {
		blocks = append(blocks, blockJSON{Type: "image", Data: image.Base64.Text(), MimeType: image.MediaType})
	}
	return blocks
}
