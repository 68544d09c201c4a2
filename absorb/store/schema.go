package store

import (
	"database/sql"
	"embed"
	"errors"
	"fmt"
)

// format is the version of the schema that this release writes.
const format = 2

// migrationN.sql takes a store from format N-1 to N. A released file never
// changes. Times are Unix milliseconds.
//
//go:embed migration*.sql
var migrations embed.FS

var errNewer = errors.New("was written by a newer session-absorb")

type rowQuerier interface {
	QueryRow(query string, args ...any) *sql.Row
}

func (s *Store) version(db rowQuerier) (int, error) {
	var version int
	if err := db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return 0, err
	}
	if version < 0 || version > format {
		return 0, fmt.Errorf("%s %w (format %d; this one reads up to %d) and was left as it is. Upgrade session-absorb",
			s.Path, errNewer, version, format)
	}
	return version, nil
}

// migrate brings the schema up to date.
func (s *Store) migrate(tx *sql.Tx) error {
	version, err := s.version(tx) // another process may have been first
	if err != nil {
		return err
	}
	if version == 0 && s.wasEmptied() {
		s.Warning = s.Path + " was empty, so its aliases and handoffs are gone and aliases start again at 01. " +
			"Restore it from a backup, if you have one"
	}
	for next := version + 1; next <= format; next++ {
		statements, err := migrations.ReadFile(fmt.Sprintf("migration%d.sql", next))
		if err != nil {
			return err
		}
		if _, err := tx.Exec(string(statements)); err != nil {
			return err
		}
	}
	_, err = tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", format))
	return err
}
