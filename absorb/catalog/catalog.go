// Package catalog caches what can be worked out again from the transcripts: session
// headers and places in small files, and the search index of package index in a
// database. Any of them can be deleted at any time. No command fails or waits because
// one is missing, damaged, locked or read-only.
package catalog

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"session-absorb/absorb/packed"
	"session-absorb/absorb/sqlite"
)

// version changes whenever a table or a file's layout does, or what a reader makes of a transcript.
const version = 3

// lockWait is short because a cache write is never worth waiting for.
const lockWait = 20 * time.Millisecond

// readerWait is how long Empty waits for others to finish reading.
const readerWait = 10 * time.Second

// Catalog is the open database of the cache.
type Catalog struct {
	// DB is nil when there is no usable file.
	DB *sql.DB
	// Writable is false when the file could only be opened for reading.
	Writable bool
	Path     string

	opened os.FileInfo
}

// Path names the search index's file in dir.
func Path(dir string) string { return filepath.Join(dir, "catalog.db") }

// Open opens the search index's file in dir. It replaces one that is damaged or outdated.
func Open(dir string) *Catalog {
	c := &Catalog{Path: Path(dir)}
	err := c.openWritable()
	if sqlite.IsDamaged(err) || errors.Is(err, errOutdated) {
		err = c.Reset()
	}
	if err != nil {
		c.openReadOnly()
	}
	return c
}

var errOutdated = errors.New("the catalog is of another version")

func (c *Catalog) openWritable() error {
	err := c.connect()
	// Processes that switch a new file to WAL at once get SQLITE_BUSY at once, or
	// delete a leftover journal that another is about to.
	for retry := 0; retry < 9 && (sqlite.IsBusy(err) || sqlite.IsIO(err)); retry++ {
		time.Sleep(5 * time.Millisecond)
		err = c.connect()
	}
	return err
}

func (c *Catalog) connect() error {
	// A command reads few pages twice, and fresh memory costs more than reading them.
	// Any journal_size_limit has SQLite empty the kept journal on closing.
	db, err := sqlite.Open(c.Path, lockWait, "synchronous(normal)", "cache_size(8)", "journal_size_limit(100000000)")
	c.opened, _ = os.Stat(c.Path)
	if err != nil {
		return err
	}
	found, err := userVersion(db)
	switch {
	case err == nil && found == 0:
		_, err = db.Exec(fmt.Sprintf("PRAGMA page_size = 16384; PRAGMA journal_mode = wal; PRAGMA user_version = %d", version))
	case err == nil && found != version:
		err = errOutdated
	}
	if err != nil {
		_ = db.Close()
		return err
	}
	sqlite.KeepJournal(db)
	c.DB, c.Writable = db, sqlite.CanWrite(db)
	return nil
}

func (c *Catalog) openReadOnly() {
	db, err := sqlite.OpenReadOnly(c.Path, lockWait)
	if err != nil {
		return
	}
	if found, _ := userVersion(db); found != version {
		_ = db.Close()
		return
	}
	c.DB = db
}

func userVersion(db *sql.DB) (found int, err error) {
	err = db.QueryRow("PRAGMA user_version").Scan(&found)
	return found, err
}

// Begin starts a transaction that may write much.
func Begin(db *sql.DB) (*sql.Tx, error) {
	tx, err := db.Begin()
	if err == nil {
		_, _ = tx.Exec("PRAGMA cache_size = 128") // without it, writing is only slower
	}
	return tx, err
}

// Empty runs drop, and shrinks the file so that no trace of what it held stays.
// Other processes can go on using it meanwhile.
func (c *Catalog) Empty(ctx context.Context, drop string) error {
	for _, step := range []func() error{
		func() error { return c.forget(drop) },
		func() error { _, err := c.DB.Exec("VACUUM"); return err },
	} {
		err := step()
		for sqlite.IsBusy(err) && ctx.Err() == nil {
			err = step()
		}
		if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	// The old pages stay while anyone reads them. Past that wait, they go when the reader does.
	for busy, start := true, time.Now(); busy && time.Since(start) < readerWait && ctx.Err() == nil; {
		if err := c.DB.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int)); err != nil && !sqlite.IsBusy(err) {
			return err
		}
	}
	return nil
}

func (c *Catalog) forget(drop string) error {
	tx, err := c.DB.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if _, err := tx.Exec(drop); err != nil {
		return err
	}
	return tx.Commit()
}

// Reset throws the file away and starts an empty one. That can upset another
// process that is opening it, so it is only for a file that is of no use.
func (c *Catalog) Reset() error {
	c.Close()
	if now, err := os.Stat(c.Path); err == nil && c.opened != nil && !os.SameFile(now, c.opened) {
		return c.openWritable() // another process has replaced it already
	}
	for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
		if err := os.Remove(c.Path + suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return c.openWritable()
}

// Close closes the file.
func (c *Catalog) Close() {
	if c.DB != nil {
		_ = c.DB.Close()
	}
	c.DB, c.Writable = nil, false
}

// IsDamage reports a failure that a new file would cure. Our statements are fixed, so
// if one is rejected, a table is missing or is not what it should be.
func IsDamage(err error) bool {
	return errors.Is(err, packed.ErrDamaged) || sqlite.IsDamaged(err) || sqlite.IsRejected(err)
}
