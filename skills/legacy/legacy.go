// Package legacy reads the aliases and handoffs of Context Absorb, a Python tool
// with the same command name. It leaves that tool's files as they are.
package legacy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"session-absorb/absorb/session"
	"session-absorb/absorb/sqlite"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
)

const (
	aliasFile   = "aliases.json"
	handoffFile = "sessions.db"
	maxBrief    = 1 << 20
)

// HasData reports whether dir holds anything to read.
func HasData(dir string) bool {
	return slices.ContainsFunc([]string{aliasFile, handoffFile}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// Read returns what dir holds, with every text passed through clean.
func Read(dir string, clean func(string) string) ([]store.Record, []store.ImportedHandoff, error) {
	aliases, err := readAliases(filepath.Join(dir, aliasFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("cannot read %s: %w", aliasFile, err)
	}
	handoffs, err := readHandoffs(filepath.Join(dir, handoffFile), clean)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("cannot read %s: %w", handoffFile, err)
	}
	return aliases, handoffs, nil
}

// readAliases leaves the titles behind: they are copies of the CLI's own, and a
// title in our store would hide every later rename.
func readAliases(path string) ([]store.Record, error) {
	data, err := os.ReadFile(path)
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if len(data) == 0 {
		return nil, err
	}
	var byCode map[string]struct {
		session.Key
		Cwd string `json:"cwd"`
	}
	if err := json.Unmarshal(data, &byCode); err != nil {
		return nil, err
	}
	var records []store.Record
	for _, code := range slices.Sorted(maps.Keys(byCode)) {
		if alias := byCode[code]; alias.ID != "" && alias.Source != "" && strings.TrimSpace(code) != "" {
			key := session.Key{Source: source(string(alias.Source)), ID: alias.ID}
			records = append(records, store.Record{Key: key, Alias: termtext.Line(code, 64), Cwd: alias.Cwd})
		}
	}
	return records, nil
}

func readHandoffs(path string, clean func(string) string) (handoffs []store.ImportedHandoff, err error) {
	db, err := sqlite.OpenReadOnly(path, 5*time.Second)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	var tables int
	err = db.QueryRow("SELECT count(*) FROM sqlite_master WHERE name = 'handoffs'").Scan(&tables)
	if err != nil || tables == 0 {
		return nil, err
	}
	var r row
	names, fields := r.columns()
	for i, name := range names {
		names[i] = "CAST(coalesce(" + name + ", '') AS TEXT)"
	}
	rows, err := db.Query("SELECT " + strings.Join(names, ", ") + " FROM handoffs ORDER BY id")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return nil, err
		}
		handoffs = append(handoffs, r.handoff(clean))
	}
	return handoffs, rows.Err()
}

// row is a handoff with every column as text, and null as "".
type row struct {
	created, cli, id, cwd, targetCLI, targetCwd, targetID, briefPath  string
	done, pending, blocked, requireAck, status, ackAt, ackID, ackNote string
}

func (r *row) columns() (names []string, fields []any) {
	for name, field := range map[string]*string{
		"created_at": &r.created, "source_cli": &r.cli, "source_session_id": &r.id, "source_cwd": &r.cwd,
		"target_cli": &r.targetCLI, "target_cwd": &r.targetCwd, "target_session_id": &r.targetID,
		"brief_path": &r.briefPath, "note_done": &r.done, "note_pending": &r.pending, "note_blocked": &r.blocked,
		"require_ack": &r.requireAck, "status": &r.status,
		"ack_at": &r.ackAt, "ack_session_id": &r.ackID, "ack_note": &r.ackNote,
	} {
		names = append(names, name)
		fields = append(fields, field)
	}
	return names, fields
}

func (r *row) handoff(clean func(string) string) store.ImportedHandoff {
	notes := func(text string) []string {
		if strings.TrimSpace(text) == "" {
			return []string{}
		}
		return []string{clean(text)}
	}
	h := store.Handoff{
		CreatedAt: parseTime(r.created), Source: source(r.cli), SessionID: r.id, Cwd: r.cwd,
		Title:     "From Context Absorb",
		Target:    store.Target{CLI: source(r.targetCLI), Cwd: r.targetCwd, Session: r.targetID},
		Notes:     store.Notes{Done: notes(r.done), Pending: notes(r.pending), Blocked: notes(r.blocked)},
		BriefPath: r.briefPath,
	}
	h.CwdGiven = r.targetCwd != "" && r.targetCwd != r.cwd
	h.RequireAck, _ = strconv.ParseBool(r.requireAck)
	if r.ackAt != "" || strings.HasPrefix(strings.ToLower(r.status), "ack") {
		h.Ack = &store.Ack{Key: session.Key{ID: r.ackID}, At: parseTime(r.ackAt), Note: clean(r.ackNote)}
		if r.ackAt == "" {
			h.Ack.At = h.CreatedAt
		}
	}
	quoted := termtext.Quote(clean(r.brief()))
	brief := "# A handoff from Context Absorb\n\n" + session.QuoteNotice + "\n\n" + quoted + "\n"
	return store.ImportedHandoff{Handoff: h, Brief: brief}
}

// brief is the file's text, or the notes if the file is gone.
func (r *row) brief() string {
	if info, err := os.Stat(r.briefPath); err == nil && info.Mode().IsRegular() && info.Size() <= maxBrief {
		if text, err := os.ReadFile(r.briefPath); err == nil {
			return string(text)
		}
	}
	return fmt.Sprintf("Done: %s\nPending: %s\nBlocked: %s", r.done, r.pending, r.blocked)
}

func source(name string) session.Source {
	return session.Source(strings.ToLower(strings.TrimSpace(name)))
}

// parseTime reads what Python and SQLite write. A time with no zone is in UTC.
func parseTime(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05"} {
		if parsed, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return parsed
		}
	}
	seconds, _ := strconv.ParseFloat(text, 64)
	return time.UnixMilli(int64(seconds * 1000))
}
