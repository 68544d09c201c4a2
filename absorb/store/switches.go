package store

import (
	"database/sql"

	"session-absorb/absorb/session"
)

// Switch says where a session's work went.
type Switch struct {
	// To has no ID while the session that was launched on Handoff is not known.
	To session.Key
	// Handoff is the id of the handoff that carried the work, or 0 for a copy.
	Handoff int64
}

func scanSwitch(rows *sql.Rows) (switched Switch, err error) {
	err = rows.Scan(&switched.To.Source, &switched.To.ID, &switched.Handoff)
	return switched, err
}

// Switch returns where a session's work went last.
func (s *Store) Switch(from session.Key) (Switch, bool, error) {
	const statement = "SELECT to_source, to_id, handoff FROM switches WHERE source = ? AND id = ?"
	return first(query(s, scanSwitch, statement, from.Source, from.ID))
}

// SetSwitch records that a session's work has gone to another.
func (s *Store) SetSwitch(from session.Key, switched Switch) error {
	_, err := s.exec("REPLACE INTO switches (source, id, to_source, to_id, handoff) VALUES (?, ?, ?, ?, ?)",
		from.Source, from.ID, switched.To.Source, switched.To.ID, switched.Handoff)
	return err
}

// DeleteSwitch forgets that a session's work went to another.
func (s *Store) DeleteSwitch(from session.Key) error {
	_, err := s.exec("DELETE FROM switches WHERE source = ? AND id = ?", from.Source, from.ID)
	return err
}
