package qwen

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/google/uuid"

	"session-absorb/absorb/atomicfile"
	"session-absorb/absorb/host"
	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

type recordJSON struct {
	UUID       string      `json:"uuid"`
	ParentUUID *string     `json:"parentUuid"`
	SessionID  string      `json:"sessionId"`
	Timestamp  string      `json:"timestamp"`
	Type       string      `json:"type"`
	Subtype    string      `json:"subtype,omitempty"`
	Cwd        string      `json:"cwd"`
	Version    string      `json:"version"`
	Message    messageJSON `json:"message,omitzero"`
	CallInfo   infoJSON    `json:"toolCallResult,omitzero"`
	Title      titleJSON   `json:"systemPayload,omitzero"`
}

type messageJSON struct {
	Role  string     `json:"role"`
	Parts []partJSON `json:"parts"`
}

type partJSON struct {
	Text     string       `json:"text,omitempty"`
	Image    imageJSON    `json:"inlineData,omitzero"`
	Call     functionJSON `json:"functionCall,omitzero"`
	Response functionJSON `json:"functionResponse,omitzero"`
}

type imageJSON struct {
	MimeType string `json:"mimeType"`
	Data     string `json:"data"`
}

type functionJSON struct {
	ID       string            `json:"id"`
	Name     string            `json:"name"`
	Args     json.RawMessage   `json:"args,omitempty"`
	Response map[string]string `json:"response,omitempty"`
}

type infoJSON struct {
	CallID  string `json:"callId"`
	Status  string `json:"status"`
	Display string `json:"resultDisplay"`
}

type titleJSON struct {
	Title  string `json:"customTitle"`
	Source string `json:"titleSource"`
}

// Accepts implements provider.Importer.
func (*Provider) Accepts(string) provider.Accepts { return provider.AcceptsAnyModel() }

// Import implements provider.Importer.
func (p *Provider) Import(ctx context.Context, s *session.Session, scratch string) (provider.Imported, error) {
	id := uuid.NewString()
	cwd := host.Real(s.Cwd)
	root := projects(p.Base, cwd)
	if scratch == "" {
		atomicfile.RemoveAbandoned(root, "*/chats")
	}
	path := filepath.Join(root, projectName(cwd), "chats", id+".jsonl")
	path, err := p.ImportLog(ctx, path, scratch, func(add func(any)) {
		at := cmp.Or(s.CreatedAt, p.Env.Now())
		var parent *string
		link := func(rec recordJSON) {
			rec.UUID = uuid.NewString()
			rec.ParentUUID = parent
			rec.SessionID = id
			rec.Timestamp = jsonl.Stamp(at)
			rec.Cwd = cwd
			rec.Version = cli.TestedWith
			add(rec)
			parent = &rec.UUID
		}
		for _, turn := range s.Turns {
			at = cmp.Or(turn.Time, at)
			link(recordJSON{Type: string(turn.Role), Message: messageOf(&turn)})
			for _, call := range turn.Calls {
				link(resultOf(&call))
			}
		}
		if s.Title != "" {
			link(recordJSON{Type: "system", Subtype: "custom_title", Title: titleJSON{s.Title, "manual"}})
		}
	})
	return provider.Imported{ID: id, Path: path}, err
}

// projectName names a project's folder as the CLI does, which counts in UTF-16.
func projectName(cwd string) string {
	if runtime.GOOS == "windows" {
		cwd = strings.ToLower(cwd)
	}
	var name []byte
	for _, unit := range utf16.Encode([]rune(cwd)) {
		if unit > unicode.MaxASCII || !unicode.IsLetter(rune(unit)) && !unicode.IsDigit(rune(unit)) {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	return string(name)
}

func messageOf(turn *session.Turn) messageJSON {
	m := messageJSON{Role: "user"}
	if turn.Role == session.Assistant {
		m.Role = "model"
	}
	if turn.Text != "" {
		m.Parts = append(m.Parts, partJSON{Text: turn.Text})
	}
	for _, image := range turn.Images {
		m.Parts = append(m.Parts, partJSON{Image: imageJSON{image.MediaType, image.Base64.Text()}})
	}
	for _, call := range turn.Calls {
		m.Parts = append(m.Parts,
			partJSON{Call: functionJSON{ID: call.ID, Name: call.Name, Args: provider.InputJSON(&call)}})
	}
	return m
}

func resultOf(call *session.Call) recordJSON {
	output := call.Output.Text()
	info := infoJSON{CallID: call.ID, Status: "success", Display: output}
	key := "output"
	if call.Status != session.Succeeded {
		info.Status = "error"
		key = "error"
	}
	response := functionJSON{ID: call.ID, Name: call.Name, Response: map[string]string{key: output}}
	sent := messageJSON{"user", []partJSON{{Response: response}}}
	return recordJSON{Type: "tool_result", Message: sent, CallInfo: info}
}
