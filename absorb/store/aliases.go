package store

import (
	"database/sql"
	"errors"
	"fmt"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"session-absorb/absorb/session"
)

// Record is what the store knows of a session.
type Record struct {
	session.Key
	// Alias is its current code. Earlier codes keep leading to it.
	Alias string
	Cwd   string
	// Title is one that the user chose, or "".
	Title string
	// Origin is the session that it was transferred from, if any.
	Origin session.Key
}

const selectRecords = "SELECT s.source, s.id, s.alias, s.cwd, s.title, s.origin_source, s.origin_id FROM "

func scanRecord(rows *sql.Rows) (r Record, err error) {
	err = rows.Scan(&r.Source, &r.ID, &r.Alias, &r.Cwd, &r.Title, &r.Origin.Source, &r.Origin.ID)
	return r, err
}

// ByAlias finds the session with a code, in any letter case.
func (s *Store) ByAlias(code string) (Record, bool, error) {
	const statement = selectRecords + "aliases a JOIN sessions s USING (source, id) WHERE code = ?"
	return first(query(s, scanRecord, statement, strings.ToUpper(code)))
}

// All returns every record, ordered by alias.
func (s *Store) All() ([]Record, error) {
	return query(s, scanRecord, selectRecords+"sessions s ORDER BY alias")
}

// Transferred returns the records that have an Origin.
func (s *Store) Transferred() ([]Record, error) {
	return query(s, scanRecord, selectRecords+"sessions s WHERE origin_id != ''")
}

// Records returns the records of those sessions that have one.
func (s *Store) Records(keys ...session.Key) (map[session.Key]Record, error) {
	found, err := query(s, scanRecord, selectRecords+`json_each(?) k
		CROSS JOIN sessions s ON s.source = k.value ->> 'source' AND s.id = k.value ->> 'session_id'`, asJSON(keys))
	records := make(map[session.Key]Record, len(found))
	for _, record := range found {
		records[record.Key] = record
	}
	return records, err
}

// Assign gives each session that has none the next alias of its project, and
// returns the aliases in order. A Record's Alias, if set, is the letters to use.
func (s *Store) Assign(records ...Record) ([]string, error) {
	aliases := make([]string, len(records))
	err := s.write(func(tx *sql.Tx) (err error) {
		for i, record := range records {
			if aliases[i], err = assign(tx, record); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return aliases, nil
}

func assign(tx *sql.Tx, r Record) (alias string, err error) {
	err = tx.QueryRow("SELECT alias FROM sessions WHERE source = ? AND id = ?", r.Source, r.ID).Scan(&alias)
	if !errors.Is(err, sql.ErrNoRows) {
		return alias, err
	}
	prefix := r.Alias
	if prefix == "" {
		prefix = Letters(r.Cwd)
	}
	for claimed := false; !claimed; { // the user may have taken a code ahead of the counter
		var number int
		const next = "INSERT INTO counters VALUES (?, 1) ON CONFLICT DO UPDATE SET last = last + 1 RETURNING last"
		if err := tx.QueryRow(next, prefix).Scan(&number); err != nil {
			return "", err
		}
		r.Alias = fmt.Sprintf("%s%02d", prefix, number)
		if claimed, err = claim(tx, r); err != nil {
			return "", err
		}
	}
	return r.Alias, nil
}

// claim makes r.Alias the session's current code, unless another session has it.
func claim(tx *sql.Tx, r Record) (bool, error) {
	var owner session.Key
	const insert = "INSERT INTO aliases VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET code = code RETURNING source, id"
	err := tx.QueryRow(insert, r.Alias, r.Source, r.ID).Scan(&owner.Source, &owner.ID)
	if err != nil || owner != r.Key {
		return false, err
	}
	_, err = tx.Exec(`INSERT INTO sessions (source, id, alias, cwd, title, origin_source, origin_id)
		VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET alias = excluded.alias`,
		r.Source, r.ID, r.Alias, r.Cwd, r.Title, r.Origin.Source, r.Origin.ID)
	return err == nil, err
}

// Name sets a session's code and title to those of r that are not empty, and
// returns its alias.
func (s *Store) Name(r Record) (alias string, err error) {
	r.Alias = strings.ToUpper(r.Alias)
	err = s.write(func(tx *sql.Tx) error {
		if r.Alias != "" {
			claimed, err := claim(tx, r)
			if err != nil {
				return err
			}
			if !claimed {
				return fmt.Errorf("the code %s belongs to another session, and codes are never reused. Choose another",
					r.Alias)
			}
		}
		alias, err = assign(tx, r)
		if err != nil || r.Title == "" {
			return err
		}
		_, err := tx.Exec("UPDATE sessions SET title = ? WHERE source = ? AND id = ?", r.Title, r.Source, r.ID)
		return err
	})
	return alias, err
}

// Letters abbreviates a folder's name: the initials of several words, or the
// start of a single one.
func Letters(folder string) string {
	const most = 4
	name := path.Base(strings.ReplaceAll(folder, `\`, "/"))
	// Decomposing lets an accented letter count as its plain one.
	name = strings.Map(func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' {
			return -1
		}
		return r
	}, norm.NFD.String(name))
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return r < 'A' || r > 'Z' })
	switch len(words) {
	case 0:
		return "S"
	case 1:
		return words[0][:min(most, len(words[0]))]
	}
	var initials string
	for _, word := range words[:min(most, len(words))] {
		initials += word[:1]
	}
	return initials
}
