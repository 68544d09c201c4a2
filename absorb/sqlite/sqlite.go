// Package sqlite opens SQLite files and names the failures that callers act on.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// Open opens a database for writing, and creates it private to the user.
// Transactions take the write lock when they begin, waiting up to wait.
func Open(path string, wait time.Duration, pragmas ...string) (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// Closing any descriptor of a file drops the process's locks on it, so an
	// existing database must never be opened outside SQLite.
	if file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	return connect(path, wait, url.Values{"_txlock": {"immediate"}, "_pragma": pragmas})
}

// OpenReadOnly opens an existing database in place, also in a read-only folder.
func OpenReadOnly(path string, wait time.Duration) (*sql.DB, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	db, err := connect(path, wait, url.Values{"mode": {"ro"}})
	if !IsReadOnly(err) {
		return db, err
	}
	// A cleanly closed WAL database needs a -shm file that cannot be made here. An
	// immutable one needs none, but its journal would be ignored.
	for _, suffix := range []string{"-journal", "-wal"} {
		if info, err := os.Stat(path + suffix); err == nil && info.Size() > 0 {
			return nil, fmt.Errorf("%s was left in the middle of a write, which cannot be rolled back from here. "+
				"Run the command once outside the sandbox, without --dry-run", path)
		}
	}
	return connect(path, wait, url.Values{"mode": {"ro"}, "immutable": {"1"}})
}

// OpenInMemory returns a private copy of the database at path, or an empty one if
// path is "".
func OpenInMemory(path string, wait time.Duration) (*sql.DB, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // each connection would have its own memory
	if path == "" {
		return db, nil
	}
	if err := restore(db, fileURI(path, wait, url.Values{"mode": {"ro"}})); err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}

func fileURI(path string, wait time.Duration, options url.Values) string {
	timeout := fmt.Sprintf("busy_timeout(%d)", wait.Milliseconds())
	options["_pragma"] = append([]string{timeout}, options["_pragma"]...)
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	uri := url.URL{Scheme: "file", Path: rooted, RawQuery: options.Encode()}
	return uri.String()
}

func connect(path string, wait time.Duration, options url.Values) (*sql.DB, error) {
	db, err := sql.Open("sqlite", fileURI(path, wait, options))
	if err != nil {
		return nil, err
	}
	// SQLite opens lazily; reading the file's header brings failures forward.
	if _, err := db.Exec("PRAGMA schema_version"); err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}

// restorer is what the driver's connection offers beyond database/sql.
type restorer interface {
	NewRestore(uri string) (*driver.Backup, error)
}

// restore copies the database at uri into db.
func restore(db *sql.DB, uri string) error {
	conn, err := db.Conn(context.Background())
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error {
		backup, err := raw.(restorer).NewRestore(uri)
		if err != nil {
			return err
		}
		_, err = backup.Step(-1) // every page
		return errors.Join(err, backup.Finish())
	})
}

// IsBusy reports a database that another process holds locked.
func IsBusy(err error) bool { return is(err, codes.SQLITE_BUSY, codes.SQLITE_LOCKED) }

// IsDamaged reports a file that is not a whole database.
func IsDamaged(err error) bool { return is(err, codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB) }

// IsRejected reports a statement that does not fit the database's tables.
func IsRejected(err error) bool { return is(err, codes.SQLITE_ERROR, codes.SQLITE_CONSTRAINT) }

// IsReadOnly reports a database or folder that cannot be written.
func IsReadOnly(err error) bool { return is(err, codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN) }

// IsFull reports a full disk.
func IsFull(err error) bool { return is(err, codes.SQLITE_FULL) }

func is(err error, wanted ...int) bool {
	var failure *driver.Error
	if !errors.As(err, &failure) {
		return false
	}
	for _, code := range wanted {
		if failure.Code()&0xff == code {
			return true
		}
	}
	return false
}
