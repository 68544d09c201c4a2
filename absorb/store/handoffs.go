package store

import (
	"database/sql"
	"encoding/json"
	"math"
	"time"

	"session-absorb/absorb/session"
)

// Lifetime is how long a handoff that needs no acknowledgement stays in the inbox.
const Lifetime = 14 * 24 * time.Hour

// Notes are what the sender says about the work.
type Notes struct {
	Done    []string `json:"done"`
	Pending []string `json:"pending"`
	Blocked []string `json:"blocked"`
	// Derived names the lists that were worked out from the session, not typed.
	Derived []string `json:"derived,omitempty"`
}

// Target says who a handoff is for. An empty field fits everyone.
type Target struct {
	CLI     session.Source `json:"target_cli,omitempty"`
	Cwd     string         `json:"target_cwd,omitempty"`
	Session string         `json:"target_session_id,omitempty"`
}

// Ack records that a handoff landed. Its Key is empty outside a session.
type Ack struct {
	session.Key
	At   time.Time `json:"at"`
	Note string    `json:"note,omitempty"`
}

// Handoff is one row of the log, without its brief.
type Handoff struct {
	ID        int64          `json:"id"`
	CreatedAt time.Time      `json:"created_at"`
	Source    session.Source `json:"source"`
	SessionID string         `json:"session_id"`
	Cwd       string         `json:"cwd"`
	Title     string         `json:"title"`
	Target
	Notes
	RequireAck bool   `json:"require_ack"`
	BriefPath  string `json:"brief_path"`
	Ack        *Ack   `json:"ack,omitempty"`
}

// Sender returns the session that was handed off.
func (h Handoff) Sender() session.Key { return session.Key{Source: h.Source, ID: h.SessionID} }

const handoffColumns = `created_at, source, session_id, cwd, title, target_cli, target_cwd, target_session,
	notes, require_ack, brief_path, ack_at, ack_source, ack_session, ack_note`

const selectHandoffs = "SELECT id, " + handoffColumns + " FROM handoffs "

func scanHandoff(rows *sql.Rows) (h Handoff, err error) {
	var created int64
	var notes []byte
	var acked sql.NullInt64
	var ack Ack
	if err := rows.Scan(&h.ID, &created, &h.Source, &h.SessionID, &h.Cwd, &h.Title, &h.CLI, &h.Target.Cwd, &h.Session,
		&notes, &h.RequireAck, &h.BriefPath, &acked, &ack.Source, &ack.ID, &ack.Note); err != nil {
		return h, err
	}
	h.CreatedAt = time.UnixMilli(created).UTC()
	if acked.Valid {
		ack.At = time.UnixMilli(acked.Int64).UTC()
		h.Ack = &ack
	}
	err = json.Unmarshal(notes, &h.Notes)
	return h, err
}

// AddHandoff saves a handoff with the text of its brief, and returns its id.
func (s *Store) AddHandoff(h Handoff, brief string) (id int64, err error) {
	err = s.write(func(tx *sql.Tx) error {
		id, err = addHandoff(tx, h, brief)
		return err
	})
	return id, err
}

func addHandoff(tx *sql.Tx, h Handoff, brief string) (int64, error) {
	expires := h.CreatedAt.Add(Lifetime).UnixMilli()
	if h.RequireAck {
		expires = math.MaxInt64
	}
	var ack Ack
	var acked sql.NullInt64
	if h.Ack != nil {
		ack, acked = *h.Ack, sql.NullInt64{Int64: h.Ack.At.UnixMilli(), Valid: true}
	}
	notes, _ := json.Marshal(h.Notes)
	result, err := tx.Exec("INSERT INTO handoffs ("+handoffColumns+", expires_at, brief) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
		h.CreatedAt.UnixMilli(), h.Source, h.SessionID, h.Cwd, h.Title, h.CLI, h.Target.Cwd, h.Session,
		string(notes), h.RequireAck, h.BriefPath, acked, ack.Source, ack.ID, ack.Note, expires, brief)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// Handoff returns the handoff with an id.
func (s *Store) Handoff(id int64) (Handoff, bool, error) {
	return first(query(s, scanHandoff, selectHandoffs+"WHERE id = ?", id))
}

// Brief returns the text of a handoff's brief.
func (s *Store) Brief(id int64) (brief string, err error) {
	err = s.db.QueryRow("SELECT brief FROM handoffs WHERE id = ?", id).Scan(&brief)
	return brief, s.explain(err)
}

// Handoffs returns the whole log, newest first.
func (s *Store) Handoffs() ([]Handoff, error) {
	return query(s, scanHandoff, selectHandoffs+"ORDER BY id DESC")
}

// OpenHandoffs returns, newest first, the handoffs that still wait and those of
// sender that were acknowledged lately. Its cost does not grow with the log.
func (s *Store) OpenHandoffs(now time.Time, sender session.Key) ([]Handoff, error) {
	return query(s, scanHandoff, selectHandoffs+`WHERE id IN (
		SELECT id FROM handoffs WHERE ack_at IS NULL AND expires_at > ? UNION ALL
		SELECT id FROM handoffs WHERE session_id = ? AND source = ? AND ack_at > ?) ORDER BY id DESC`,
		now.UnixMilli(), sender.ID, sender.Source, now.Add(-Lifetime).UnixMilli())
}

// Acknowledge records ack unless the handoff has one, and reports whether it did.
func (s *Store) Acknowledge(id int64, ack Ack) (recorded bool, err error) {
	err = s.write(func(tx *sql.Tx) error {
		result, err := tx.Exec("UPDATE handoffs SET ack_at = ?, ack_source = ?, ack_session = ?, ack_note = ? WHERE id = ? AND ack_at IS NULL",
			ack.At.UnixMilli(), ack.Source, ack.ID, ack.Note, id)
		if err != nil {
			return err
		}
		changed, err := result.RowsAffected()
		recorded = changed == 1
		return err
	})
	return recorded && err == nil, err
}
