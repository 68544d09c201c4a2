package store

import (
	"database/sql"
	"strings"
)

// ImportedHandoff is a handoff from another tool, with its brief.
type ImportedHandoff struct {
	Handoff
	Brief string
}

// Import adds another tool's aliases and handoffs, whole and only once for each
// name. Handoffs get new ids, in the order given. It returns the codes that already
// belonged to other sessions.
func (s *Store) Import(name string, aliases []Record, handoffs []ImportedHandoff) (taken []string, err error) {
	err = s.write(func(tx *sql.Tx) error {
		result, err := tx.Exec("INSERT OR IGNORE INTO imports VALUES (?)", name)
		if err != nil {
			return err
		}
		if added, err := result.RowsAffected(); added == 0 {
			return err
		}
		for _, record := range aliases {
			record.Alias = strings.ToUpper(record.Alias)
			claimed, err := claim(tx, record)
			if err != nil {
				return err
			}
			if !claimed {
				taken = append(taken, record.Alias)
			}
		}
		for _, h := range handoffs {
			if _, err := addHandoff(tx, h.Handoff, h.Brief, nil); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return taken, nil
}

// HasImported reports whether an import of that name has run.
func (s *Store) HasImported(name string) (done bool, err error) {
	err = s.db.QueryRow("SELECT count(*) > 0 FROM imports WHERE name = ?", name).Scan(&done)
	return done, s.explain(err)
}
