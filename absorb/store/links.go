package store

import (
	"database/sql"
	"time"

	"session-absorb/absorb/session"
)

// LinkKind says how a session came to follow another.
type LinkKind string

// The kinds of link.
const (
	Copied  LinkKind = "copy"  // by a transfer
	Briefed LinkKind = "brief" // it was started on the other's brief
	Cleared LinkKind = "clear" // it took the other's place in a tab
	// Reabsorbed is Cleared, after which the new session absorbed the old one.
	Reabsorbed LinkKind = "clear+absorb"
)

// Link says that a session follows another. A session follows at most one.
type Link struct {
	Session session.Key
	From    session.Key
	Kind    LinkKind
	// Time is zero for a copy that was made before format 2.
	Time time.Time
}

func scanLink(rows *sql.Rows) (Link, error) {
	var link Link
	var millis int64
	err := rows.Scan(&link.Session.Source, &link.Session.ID, &link.Kind, &link.From.Source, &link.From.ID, &millis)
	if millis != 0 {
		link.Time = time.UnixMilli(millis).UTC()
	}
	return link, err
}

// Links returns every link.
func (s *Store) Links() ([]Link, error) {
	return query(s, scanLink, `
		SELECT source, id, kind, from_source, from_id, created_at FROM links
		UNION ALL
		SELECT source, id, ?, origin_source, origin_id, 0 FROM sessions
		WHERE origin_id != '' AND (source, id) NOT IN (SELECT source, id FROM links)`, Copied)
}

// AddLink saves a link, unless its session has one. A plain clear gives way to any other
// kind, which says where the work really comes from.
func (s *Store) AddLink(link Link) error {
	return s.write(func(tx *sql.Tx) error { return addLink(tx, link) })
}

// AddCopy is Assign for a session that was made of its Origin at a time. It links the two.
func (s *Store) AddCopy(r Record, at time.Time) (string, error) {
	var alias string
	err := s.write(func(tx *sql.Tx) (err error) {
		if alias, err = assign(tx, r); err != nil {
			return err
		}
		return addLink(tx, Link{Session: r.Key, From: r.Origin, Kind: Copied, Time: at})
	})
	if err != nil {
		return "", err
	}
	return alias, nil
}

func addLink(tx *sql.Tx, link Link) error {
	_, err := tx.Exec(`
		INSERT INTO links VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET kind = excluded.kind, created_at = excluded.created_at,
			from_source = excluded.from_source, from_id = excluded.from_id
		WHERE links.kind = ? AND excluded.kind != links.kind`,
		link.Session.Source, link.Session.ID, link.Kind, link.From.Source, link.From.ID, link.Time.UnixMilli(), Cleared)
	return err
}
