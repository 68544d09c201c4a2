package provider

import (
	"database/sql"
	"errors"
	"time"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb/session"
)

// SQLite is a Store that keeps many sessions in a database. The file is opened in place
// and for reading, and only the queries below and those of Read are run on it.
type SQLite struct {
	// Paths lists the databases. They need not exist. Of two with one session, the first wins.
	Paths func(b *Base) []string
	// Table is one without which a database holds no sessions of this Store.
	Table string
	// List selects each session's id, and when it last changed, in milliseconds. It is
	// given as ?1 the one id that is wanted, or "" for all.
	List string
	// Content selects, as one column, everything that Read looks at for the session ?1.
	// It makes the session's stamp.
	Content []string
	// Read reads the session r.ID from r.Database.
	Read func(r *Reader) error
}

// Fill implements Store.
func (s SQLite) Fill(r *Reader) error {
	db, err := r.Base.OpenDatabase(r.Path)
	if err != nil {
		return err
	}
	r.Database = db
	return s.Read(r)
}

// Find implements Store.
func (s SQLite) Find(b *Base, id string) ([]Ref, error) {
	var refs []Ref
	var errs []error
	seen := map[string]bool{}
	for _, path := range s.Paths(b) {
		if !Exists(path) {
			continue
		}
		found, err := s.list(b, path, id)
		errs = append(errs, err)
		for _, ref := range found {
			if !seen[ref.ID] {
				seen[ref.ID] = true
				refs = append(refs, ref)
			}
		}
	}
	return refs, errors.Join(errs...)
}

func (s SQLite) list(b *Base, path, id string) ([]Ref, error) {
	db, err := b.OpenDatabase(path)
	if err != nil {
		return nil, err
	}
	if found, err := db.HasTable(s.Table); !found {
		return nil, err
	}
	var refs []Ref
	var name sql.NullString
	var changed sql.NullInt64
	err = db.Each(s.List, []any{id}, []any{&name, &changed}, func() {
		if IsName(name.String) {
			key := session.Key{Source: b.cli.Source, ID: name.String}
			refs = append(refs, Ref{Key: key, Path: path, ModTime: time.UnixMilli(changed.Int64)})
		}
	})
	for i := range refs {
		err = errors.Join(err, s.stamp(db, &refs[i]))
	}
	return refs, err
}

// stamp sets a session's stamp and size from its content.
func (s SQLite) stamp(db *Database, ref *Ref) error {
	hash := xxhash.New()
	var data sql.RawBytes
	for _, query := range s.Content {
		err := db.Each(query, []any{ref.ID}, []any{&data}, func() {
			_, _ = hash.Write(data) // a hash takes everything
			ref.Size += int64(len(data))
		})
		if err != nil {
			return err
		}
	}
	ref.Stamp = hash.Sum64()
	return nil
}
