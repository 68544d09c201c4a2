// Package store keeps what cannot be rebuilt from the transcripts: aliases,
// handoffs, menus and how far each caller has read.
//
// A store written by one release opens whole in every later one. A store that
// is damaged or newer is refused, and never replaced.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"session-absorb/absorb/sqlite"
)

// lockWait outlasts a long queue of other processes' commits.
const lockWait = 20 * time.Second

// ErrReadOnly reports a store that cannot be written from here.
var ErrReadOnly = errors.New("cannot be written from here")

// Store is an open store.db. It is safe for concurrent use.
type Store struct {
	Path string
	db   *sql.DB
	// readOnly says why writes are refused.
	readOnly error
}

// Open opens the store in dir, creating it on first use. Where it cannot be
// written, it still opens, and each write fails.
func Open(dir string) (*Store, error) {
	s := &Store{Path: filepath.Join(dir, "store.db")}
	// The journal stays a rollback journal: a closed WAL file cannot be read in a
	// read-only home folder. The pragmas make a commit outlast a power cut.
	db, err := sqlite.Open(s.Path, lockWait, "synchronous(extra)", "fullfsync(1)")
	if err == nil {
		s.db = db
		if err = s.migrate(); err == nil {
			return s, nil
		}
		s.Close()
	}
	if errors.Is(err, errNewer) || sqlite.IsDamaged(err) || sqlite.IsBusy(err) {
		return nil, s.explain(err)
	}
	return openReadOnly(s.Path, err)
}

// OpenReadOnly opens the store in dir without creating or changing anything.
func OpenReadOnly(dir string) (*Store, error) {
	return openReadOnly(filepath.Join(dir, "store.db"), errors.New("this is a dry run"))
}

func openReadOnly(path string, why error) (*Store, error) {
	s := &Store{Path: path, readOnly: why}
	db, err := sqlite.OpenReadOnly(path, lockWait)
	if _, missing := errors.AsType[*fs.PathError](err); missing && !errors.Is(err, fs.ErrPermission) {
		return s, s.useEmpty()
	}
	if err != nil {
		return nil, s.explain(err)
	}
	s.db = db
	version, err := s.version(db)
	if err == nil && version == 0 {
		s.Close()
		err = s.useEmpty()
	}
	if err != nil {
		s.Close()
		return nil, s.explain(err)
	}
	return s, nil
}

// useEmpty stands in for a store that does not exist and cannot be created.
func (s *Store) useEmpty() (err error) {
	if s.db, err = sql.Open("sqlite", ":memory:"); err != nil {
		return err
	}
	s.db.SetMaxOpenConns(1) // each connection would have its own memory
	return s.migrate()
}

// Close closes the file.
func (s *Store) Close() {
	if s.db != nil {
		_ = s.db.Close() // every write was committed
	}
}

// write runs change as one transaction.
func (s *Store) write(change func(*sql.Tx) error) error {
	if s.readOnly != nil {
		return s.unwritable(s.readOnly)
	}
	return s.explain(s.transact(change))
}

func (s *Store) transact(change func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

func (s *Store) explain(err error) error {
	switch {
	case sqlite.IsDamaged(err):
		return fmt.Errorf("%s is damaged (%w) and was left as it is. Restore it from a backup, or move it away to start with no aliases and handoffs", s.Path, err)
	case sqlite.IsBusy(err):
		return fmt.Errorf("%s stayed locked by another program (%w). Close that program and try again", s.Path, err)
	case sqlite.IsFull(err):
		return fmt.Errorf("the disk that holds %s is full, so nothing was saved (%w). Free some space and try again", s.Path, err)
	case sqlite.IsReadOnly(err):
		return s.unwritable(err)
	}
	return err
}

func (s *Store) unwritable(cause error) error {
	return fmt.Errorf(`%s %w (%w), so nothing was saved. Inside an agent's sandbox, type the command yourself after "!", or approve running it outside the sandbox`,
		s.Path, ErrReadOnly, cause)
}

// query returns one value for each row.
func query[T any](s *Store, scan func(*sql.Rows) (T, error), statement string, args ...any) ([]T, error) {
	rows, err := s.db.Query(statement, args...)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		value, err := scan(rows)
		if err != nil {
			return nil, s.explain(err)
		}
		values = append(values, value)
	}
	return values, s.explain(rows.Err())
}

// first returns the first of a query's values.
func first[T any](values []T, err error) (value T, found bool, _ error) {
	if len(values) == 0 {
		return value, false, err
	}
	return values[0], true, err
}
