// Package store keeps what cannot be rebuilt from the transcripts: aliases,
// handoffs, switches, menus and how far each caller has read.
//
// A store written by one release opens whole in every later one. A store that
// is damaged or newer is refused, and never replaced.
package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"session-absorb/absorb/sqlite"
)

// FileName is the name of the database in the data folder.
const FileName = "store.db"

// lockWait outlasts a long queue of other processes' commits.
const lockWait = 20 * time.Second

// ErrReadOnly reports a store that cannot be written from here.
var ErrReadOnly = errors.New("cannot be written from here")

// Store is an open store.db. It is safe for concurrent use.
type Store struct {
	Path string
	// Warning is for the user, if opening found that the file had been emptied.
	Warning string

	db *sql.DB
	// readOnly says why writes are refused.
	readOnly error
}

// Files returns the paths of a store in dir and of its side files.
func Files(dir string) []string {
	s := Store{Path: filepath.Join(dir, FileName)}
	return []string{s.Path, s.Path + "-journal", s.stampPath()}
}

// Open opens the store in dir, creating it on first use. Where it cannot be
// written, it still opens, and each write fails.
func Open(dir string) (*Store, error) {
	s := &Store{Path: filepath.Join(dir, FileName)}
	err := s.openForWriting()
	if err == nil {
		return s, nil
	}
	s.Close()
	if errors.Is(err, errNewer) || errors.Is(err, errDamaged) {
		return nil, err
	}
	if sqlite.IsDamaged(err) || sqlite.IsBusy(err) {
		return nil, s.explain(err)
	}
	return openReadOnly(s.Path, err)
}

func (s *Store) openForWriting() (err error) {
	if _, err := os.Stat(s.Path); errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
			return err
		}
		_ = os.WriteFile(s.stampPath(), nil, 0o600) // if this fails, so does the next step
	}
	// The journal stays a rollback journal: a closed WAL file cannot be read in a
	// read-only home folder. The pragmas make a commit outlast a power cut.
	s.db, err = sqlite.Open(s.Path, lockWait, "synchronous(extra)", "fullfsync(1)")
	if err != nil {
		return err
	}
	version, err := s.checkedVersion()
	if err != nil || version == format {
		return err
	}
	return s.transact(s.migrate)
}

// checkedVersion returns the format of a store that is neither newer nor damaged.
func (s *Store) checkedVersion() (int, error) {
	version, err := s.version(s.db)
	if err != nil || version == 0 {
		return version, err
	}
	return version, s.checkIfChanged()
}

// OpenReadOnly opens the store in dir without creating or changing anything.
func OpenReadOnly(dir string) (*Store, error) {
	return openReadOnly(filepath.Join(dir, FileName), errors.New("this is a dry run"))
}

func openReadOnly(path string, why error) (*Store, error) {
	s := &Store{Path: path, readOnly: why}
	if err := s.openForReading(); err != nil {
		s.Close()
		return nil, s.explain(err)
	}
	return s, nil
}

func (s *Store) openForReading() (err error) {
	s.db, err = sqlite.OpenReadOnly(s.Path, lockWait)
	_, isPathError := errors.AsType[*fs.PathError](err)
	if isPathError && !errors.Is(err, fs.ErrPermission) {
		return s.migrateInMemory("")
	}
	if err != nil {
		return err
	}
	version, err := s.checkedVersion()
	switch {
	case err != nil || version == format:
		return err
	case version == 0:
		return s.migrateInMemory("")
	}
	return s.migrateInMemory(s.Path)
}

// migrateInMemory stands in for a store that cannot be created or migrated on
// disk. It starts from the file at path, or from nothing if that is empty.
func (s *Store) migrateInMemory(path string) (err error) {
	s.Close()
	s.db, err = sqlite.OpenInMemory(path, lockWait)
	if err != nil {
		return err
	}
	return s.transact(s.migrate)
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

// exec writes with one statement, and returns how many rows it changed.
func (s *Store) exec(statement string, args ...any) (int64, error) {
	var changed int64
	err := s.write(func(tx *sql.Tx) error {
		result, err := tx.Exec(statement, args...)
		if err != nil {
			return err
		}
		changed, err = result.RowsAffected()
		return err
	})
	if err != nil {
		return 0, err
	}
	return changed, nil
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
	if err := tx.Commit(); err != nil {
		return err
	}
	s.saveStamp()
	return nil
}

// explain adds the way out to an error of SQLite.
func (s *Store) explain(err error) error {
	switch {
	case errors.Is(err, errDamaged):
		return err
	case sqlite.IsDamaged(err):
		return s.damaged(err)
	case sqlite.IsBusy(err):
		return fmt.Errorf("%s stayed locked by another program (%w). Close that program and try again", s.Path, err)
	case sqlite.IsFull(err):
		return fmt.Errorf("the disk that holds %s is full, so nothing was saved (%w). Free some space and try again",
			s.Path, err)
	case sqlite.IsReadOnly(err):
		return s.unwritable(err)
	}
	return err
}

func (s *Store) unwritable(cause error) error {
	return fmt.Errorf(`%s %w (%w), so nothing was saved. `+
		`Inside an agent's sandbox, type the command yourself after "!", or approve running it outside the sandbox`,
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

// scanValue reads a row of one column.
func scanValue[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// asJSON encodes plain data, for a column or for json_each.
func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// first returns the first of a query's values.
func first[T any](values []T, err error) (value T, found bool, _ error) {
	if len(values) == 0 {
		return value, false, err
	}
	return values[0], true, err
}
