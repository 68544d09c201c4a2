package store

import (
	"database/sql"
	"errors"

	"session-absorb/absorb/session"
)

// StartInTab records that a session now runs in a tab of its CLI. It returns the
// session that ran there before, or the zero Key.
func (s *Store) StartInTab(key session.Key, tab string) (previous session.Key, err error) {
	err = s.write(func(tx *sql.Tx) error {
		row := tx.QueryRow("SELECT source, id FROM tabs WHERE source = ? AND tab = ?", key.Source, tab)
		if err := row.Scan(&previous.Source, &previous.ID); err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		_, err := tx.Exec("REPLACE INTO tabs (source, tab, id) VALUES (?, ?, ?)", key.Source, tab, key.ID)
		return err
	})
	return previous, err
}
