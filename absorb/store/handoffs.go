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
	// CwdGiven is set if the sender named Cwd. Otherwise it is the sender's project.
	CwdGiven bool `json:"-"`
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
	// WithdrawnAt is set once the sender has taken it back.
	WithdrawnAt time.Time `json:"withdrawn_at,omitzero"`
	// SupersededBy is a newer handoff of the same work.
	SupersededBy int64 `json:"superseded_by,omitempty"`
}

// Sender returns the session that was handed off.
func (h Handoff) Sender() session.Key { return session.Key{Source: h.Source, ID: h.SessionID} }

const handoffColumns = `created_at, source, session_id, cwd, title, target_cli, target_cwd, target_session, cwd_given,
	notes, require_ack, brief_path, ack_at, ack_source, ack_session, ack_note`

const selectHandoffs = "SELECT id, withdrawn_at, superseded_by, " + handoffColumns + " FROM handoffs "

func scanHandoff(rows *sql.Rows) (h Handoff, err error) {
	var created int64
	var notes []byte
	var withdrawn, supersededBy, acked sql.NullInt64
	var ack Ack
	err = rows.Scan(&h.ID, &withdrawn, &supersededBy, &created, &h.Source, &h.SessionID, &h.Cwd, &h.Title,
		&h.CLI, &h.Target.Cwd, &h.Session, &h.CwdGiven,
		&notes, &h.RequireAck, &h.BriefPath, &acked, &ack.Source, &ack.ID, &ack.Note)
	if err != nil {
		return h, err
	}
	h.CreatedAt = time.UnixMilli(created).UTC()
	h.SupersededBy = supersededBy.Int64
	if withdrawn.Valid {
		h.WithdrawnAt = time.UnixMilli(withdrawn.Int64).UTC()
	}
	if acked.Valid {
		ack.At = time.UnixMilli(acked.Int64).UTC()
		h.Ack = &ack
	}
	err = json.Unmarshal(notes, &h.Notes)
	return h, err
}

// AddHandoff saves a handoff with the text of its brief, and returns its id. It
// supersedes the handoffs of the sessions in thread, except those for another receiver.
func (s *Store) AddHandoff(h Handoff, brief string, thread ...session.Key) (id int64, err error) {
	err = s.write(func(tx *sql.Tx) error {
		id, err = addHandoff(tx, h, brief, thread)
		return err
	})
	return id, err
}

func addHandoff(tx *sql.Tx, h Handoff, brief string, thread []session.Key) (int64, error) {
	expires := h.CreatedAt.Add(Lifetime).UnixMilli()
	if h.RequireAck {
		expires = math.MaxInt64
	}
	var ack Ack
	var acked sql.NullInt64
	if h.Ack != nil {
		ack = *h.Ack
		acked = sql.NullInt64{Int64: ack.At.UnixMilli(), Valid: true}
	}
	result, err := tx.Exec(
		"INSERT INTO handoffs ("+handoffColumns+", expires_at, brief) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
		h.CreatedAt.UnixMilli(), h.Source, h.SessionID, h.Cwd, h.Title, h.CLI, h.Target.Cwd, h.Session, h.CwdGiven,
		asJSON(h.Notes), h.RequireAck, h.BriefPath, acked, ack.Source, ack.ID, ack.Note, expires, brief)
	if err != nil {
		return 0, err
	}
	id, err := result.LastInsertId()
	if err != nil {
		return 0, err
	}
	for _, sender := range thread {
		_, err := tx.Exec(`UPDATE handoffs INDEXED BY handoffs_by_sender SET superseded_by = ?1
			WHERE `+isAnnounced+` AND session_id = ?2 AND source = ?3 AND id != ?1
			AND (target_cli = ?4 OR target_cli = '' OR ?4 = '')
			AND target_session = ?5
			AND (target_cwd = ?6 OR NOT cwd_given AND NOT ?7)`,
			id, sender.ID, sender.Source, h.CLI, h.Session, h.Target.Cwd, h.CwdGiven)
		if err != nil {
			return 0, err
		}
	}
	return id, nil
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
	return query(s, scanHandoff, selectHandoffs+`WHERE withdrawn_at IS NULL AND id IN (
		SELECT id FROM handoffs WHERE ack_at IS NULL AND expires_at > ? UNION ALL
		SELECT id FROM handoffs WHERE session_id = ? AND source = ? AND ack_at > ?) ORDER BY id DESC`,
		now.UnixMilli(), sender.ID, sender.Source, now.Add(-Lifetime).UnixMilli())
}

// LastHandoff returns the newest handoff of a sender that has not been withdrawn.
func (s *Store) LastHandoff(sender session.Key) (Handoff, bool, error) {
	const latest = "WHERE session_id = ? AND source = ? AND withdrawn_at IS NULL ORDER BY id DESC LIMIT 1"
	return first(query(s, scanHandoff, selectHandoffs+latest, sender.ID, sender.Source))
}

// Acknowledge records ack, and reports whether it did. It does not if the handoff
// has one already, or was withdrawn.
func (s *Store) Acknowledge(id int64, ack Ack) (bool, error) {
	changed, err := s.exec(`UPDATE handoffs SET ack_at = ?, ack_source = ?, ack_session = ?, ack_note = ?
		WHERE id = ? AND ack_at IS NULL AND withdrawn_at IS NULL`, ack.At.UnixMilli(), ack.Source, ack.ID, ack.Note, id)
	return changed == 1, err
}

// Withdraw takes back a handoff that nobody has acknowledged. Those that it
// superseded stand again, and so does its sender if it was switched away with it.
func (s *Store) Withdraw(id int64, now time.Time) error {
	_, err := s.exec(`
		UPDATE handoffs SET withdrawn_at = ?2 WHERE id = ?1 AND ack_at IS NULL AND withdrawn_at IS NULL;
		UPDATE handoffs SET superseded_by = (SELECT superseded_by FROM handoffs WHERE id = ?1)
		WHERE superseded_by IN (SELECT id FROM handoffs WHERE id = ?1 AND ack_at IS NULL);
		DELETE FROM switches WHERE handoff IN (SELECT id FROM handoffs WHERE id = ?1 AND ack_at IS NULL)`,
		id, now.UnixMilli())
	return err
}

// MarkRead records that a viewer has just been shown a handoff's brief. A session's
// name as a viewer is SOURCE:ID.
func (s *Store) MarkRead(id int64, viewer string) error {
	_, err := s.exec("REPLACE INTO handoff_reads (handoff, viewer) VALUES (?, ?)", id, viewer)
	return err
}

// LastRead returns the id of the handoff whose brief a viewer was shown last.
func (s *Store) LastRead(viewer string) (int64, bool, error) {
	const latest = "SELECT handoff FROM handoff_reads WHERE viewer = ? ORDER BY rowid DESC LIMIT 1"
	return first(query(s, scanValue[int64], latest, viewer))
}
