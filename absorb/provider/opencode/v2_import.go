package opencode

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"session-absorb/absorb/session"
)

// The columns that an import into version 2 fills.
const (
	sessionColumnsV2 = "id, project_id, path, slug, directory, title, version, time_created, time_updated"
	messageColumnsV2 = "id, session_id, type, seq, time_created, time_updated, data"
)

// formatVersionV2 is the release whose records these types mirror.
const formatVersionV2 = "2.2.5"

// errNewFolder means that only OpenCode can say which project a folder belongs to.
var errNewFolder = errors.New("OpenCode has not worked in that folder yet")

// exportV2 is a session in the form that "opencode session import" takes.
type exportV2 struct {
	Info     sessionV2   `json:"info"`
	Messages []messageV2 `json:"messages"`
}

type sessionV2 struct {
	ID        string          `json:"id"`
	ProjectID string          `json:"projectID"`
	Title     string          `json:"title"`
	Cost      int             `json:"cost"`
	Tokens    json.RawMessage `json:"tokens"`
	Time      timesJSON       `json:"time"`
	Location  struct {
		Directory string `json:"directory"`
	} `json:"location"`
}

type messageV2 struct {
	// ID and Type are columns in the database, and fields in an export.
	ID      string       `json:"id,omitempty"`
	Type    string       `json:"type,omitempty"`
	Time    timesJSON    `json:"time"`
	Text    *string      `json:"text,omitempty"`
	Files   []fileV2     `json:"files,omitempty"`
	Agent   string       `json:"agent,omitempty"`
	Model   sessionModel `json:"model,omitzero"`
	Content []blockV2    `json:"content,omitempty"`
	Finish  string       `json:"finish,omitempty"`
}

type fileV2 struct {
	Data   string          `json:"data"`
	Mime   string          `json:"mime"`
	Source json.RawMessage `json:"source"`
}

type blockV2 struct {
	Type  string    `json:"type"`
	Text  *string   `json:"text,omitempty"`
	URI   string    `json:"uri,omitempty"`
	Mime  string    `json:"mime,omitempty"`
	ID    string    `json:"id,omitempty"`
	Name  string    `json:"name,omitempty"`
	State *stateV2  `json:"state,omitempty"`
	Time  timesJSON `json:"time,omitzero"`
}

type stateV2 struct {
	Status  string          `json:"status"`
	Input   json.RawMessage `json:"input"`
	Content []blockV2       `json:"content,omitempty"`
	Error   *errorV2        `json:"error,omitempty"`
}

type errorV2 struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

func newExportV2(s *session.Session, cwd string, now time.Time) exportV2 {
	c := newClock(s.CreatedAt, now)
	e := exportV2{Info: sessionV2{
		ID:        newSessionID(now),
		ProjectID: globalProject, // OpenCode replaces it
		Title:     cmp.Or(s.Title, "Imported session"),
		Tokens:    json.RawMessage(noTokens),
		Time:      timesJSON{Created: c.last, Updated: c.now},
	}}
	e.Info.Location.Directory = cwd
	for i := range s.Turns {
		turn := &s.Turns[i]
		c.advance(turn.Time)
		m := newPromptV2(turn)
		if turn.Role != session.User {
			m = newReplyV2(turn, c.last)
		}
		m.ID = c.newID("msg")
		m.Time.Created = c.last
		e.Messages = append(e.Messages, m)
	}
	return e
}

func newPromptV2(turn *session.Turn) messageV2 {
	m := messageV2{Type: "user", Text: &turn.Text}
	for _, image := range turn.Images {
		m.Files = append(m.Files, fileV2{image.Base64.Text(), image.MediaType, json.RawMessage(`{"type":"inline"}`)})
	}
	return m
}

func newReplyV2(turn *session.Turn, at int64) messageV2 {
	m := messageV2{Type: "assistant", Agent: "build", Model: sessionModel{"imported", "imported"}, Finish: "stop"}
	m.Time.Completed = at
	if turn.Text != "" {
		m.Content = append(m.Content, blockV2{Type: "text", Text: &turn.Text})
	}
	for i := range turn.Calls {
		call := &turn.Calls[i]
		m.Finish = "tool-calls"
		m.Content = append(m.Content, blockV2{
			Type: "tool", ID: call.ID, Name: call.Name, State: newStateV2(call), Time: timesJSON{Created: at},
		})
	}
	return m
}

func newStateV2(call *session.Call) *stateV2 {
	output := call.Output.Text()
	state := &stateV2{Status: "error", Input: json.RawMessage(cmp.Or(call.Input.Text(), "{}"))}
	switch call.Status {
	case session.Succeeded:
		state.Status = "completed"
		state.Content = []blockV2{{Type: "text", Text: &output}}
		for _, image := range call.Details().Images {
			state.Content = append(state.Content, blockV2{Type: "file", URI: image.DataURL(), Mime: image.MediaType})
		}
	case session.Aborted:
		state.Error = &errorV2{"aborted", output}
	default:
		state.Error = &errorV2{"tool.execution", output}
	}
	return state
}

// importV2 writes the rows itself where an earlier session tells the folder's project.
// OpenCode's own import takes a second or two, and starts its background service.
func (p *Provider) importV2(ctx context.Context, e exportV2, database string) error {
	if database != "" {
		err := transact(ctx, database, e.insert)
		if !errors.Is(err, errUnknownSchema) && !errors.Is(err, errNewFolder) {
			return err
		}
	}
	cwd := e.Info.Location.Directory
	return p.withExportFile(e.Info.ID, e, func(path string) error {
		_, err := p.run(ctx, cwd, "session", "import", path, "--directory", cwd)
		return err
	})
}

func (e exportV2) insert(tx *sql.Tx) error {
	err := checkSchema(tx, map[string]string{
		"session_v2":      sessionColumnsV2,
		"session_message": messageColumnsV2,
		"event_sequence":  "aggregate_id, seq",
	})
	if err != nil {
		return err
	}
	s := e.Info
	result, err := tx.Exec(`INSERT INTO session_v2 (`+sessionColumnsV2+`)
		SELECT ?, project_id, path, 'imported-session', directory, ?, ?, ?, ?
		FROM session_v2 WHERE directory = ? ORDER BY time_updated DESC LIMIT 1`,
		s.ID, s.Title, formatVersionV2, s.Time.Created, s.Time.Updated, filepath.ToSlash(s.Location.Directory))
	if err != nil {
		return err
	}
	if added, err := result.RowsAffected(); added == 0 {
		return cmp.Or(err, errNewFolder)
	}
	addMessage, err := tx.Prepare(insertInto("session_message", messageColumnsV2))
	if err != nil {
		return err
	}
	for i, m := range e.Messages {
		columns := []any{m.ID, s.ID, m.Type, i + 1, m.Time.Created, s.Time.Updated}
		m.ID = ""
		m.Type = ""
		if err := addRow(addMessage, m, columns...); err != nil {
			return err
		}
	}
	// OpenCode numbers the next message from here.
	_, err = tx.Exec("INSERT INTO event_sequence (aggregate_id, seq) VALUES (?, ?)", s.ID, len(e.Messages))
	return err
}
