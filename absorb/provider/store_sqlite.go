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
	// Tables must all exist, and the table Without must not, for a database to hold
	// sessions of this Store.
	Tables  []string
	Without string
	// List selects three columns for each session: its id, when it last changed (in milliseconds),
	// and a text that changes when its header does. ?1 is the one id that is wanted, or "".
	List string
	// Content selects, in one column, all else that Read looks at for the session ?1.
	Content string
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
	if id != "" {
		return s.query(b, path, id)
	}
	// The query visits the last message of every session, so its answer is kept.
	var kept struct {
		Database uint64
		Refs     []Ref
	}
	memo := b.Memo(path + s.List)
	stamp := databaseStamp(path)
	if memo.Load(&kept) && kept.Database == stamp && stamp != tooRecent {
		return kept.Refs, nil
	}
	refs, err := s.query(b, path, "")
	if err == nil && stamp != tooRecent {
		kept.Database = stamp
		kept.Refs = refs
		memo.Save(kept)
	}
	return refs, err
}

func (s SQLite) query(b *Base, path, id string) ([]Ref, error) {
	db, err := b.OpenDatabase(path)
	if err != nil {
		return nil, err
	}
	if applies, err := s.appliesTo(db); !applies {
		return nil, err
	}
	var refs []Ref
	var name sql.NullString
	var changed sql.NullInt64
	var mark sql.RawBytes
	err = db.Each(s.List, []any{id}, []any{&name, &changed, &mark}, func() {
		if IsName(name.String) {
			refs = append(refs, Ref{
				Key:     session.Key{Source: b.cli.Source, ID: name.String},
				Path:    path,
				ModTime: time.UnixMilli(changed.Int64),
				Stamp:   MixStamps(uint64(changed.Int64), xxhash.Sum64(mark)),
			})
		}
	})
	return refs, err
}

func (s SQLite) appliesTo(db *Database) (bool, error) {
	for _, table := range s.Tables {
		if found, err := db.HasTable(table); !found {
			return false, err
		}
	}
	excluded, err := db.HasTable(s.Without)
	return err == nil && !excluded, err
}
