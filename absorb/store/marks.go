package store

import (
	"database/sql"
	"time"

	"session-absorb/absorb/session"
)

// Mark is the last turn of a session that a caller has absorbed.
type Mark struct {
	TurnID string
	// Progress grows when that turn does.
	Progress int
	// Time, in Unix milliseconds, places the mark if the turn is rewound.
	Time int64
}

func scanMark(rows *sql.Rows) (mark Mark, err error) {
	err = rows.Scan(&mark.TurnID, &mark.Progress, &mark.Time)
	return mark, err
}

// Mark returns how far a caller has read a session.
func (s *Store) Mark(caller string, key session.Key) (Mark, bool, error) {
	const statement = "SELECT turn_id, progress, turn_at FROM marks WHERE caller = ? AND source = ? AND id = ?"
	return first(query(s, scanMark, statement, caller, key.Source, key.ID))
}

// SetMark records how far a caller has read a session.
func (s *Store) SetMark(caller string, key session.Key, mark Mark) error {
	if old, found, _ := s.Mark(caller, key); found && old == mark {
		return nil
	}
	_, err := s.exec("REPLACE INTO marks (caller, source, id, turn_id, progress, turn_at) VALUES (?, ?, ?, ?, ?, ?)",
		caller, key.Source, key.ID, mark.TurnID, mark.Progress, mark.Time)
	return err
}

// IsAbsorbedUpTo reports whether another session has absorbed one as far as a turn at that time or later.
func (s *Store) IsAbsorbedUpTo(key session.Key, at time.Time) (bool, error) {
	const statement = `SELECT 1 FROM marks WHERE source = ?1 AND id = ?2 AND turn_at >= ?3
		AND caller != ?1 || ':' || ?2 AND caller NOT LIKE 'terminal:%' LIMIT 1`
	_, found, err := first(query(s, scanValue[int], statement, key.Source, key.ID, at.UnixMilli()))
	return found, err
}
