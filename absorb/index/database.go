package index

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"session-absorb/absorb/session"
	"session-absorb/absorb/sqlite"
	"session-absorb/rank"
)

// version must be raised with any change to the tables, to the passage files, to what
// a passage is, or to its terms. An index of another version is deleted.
const version = 4

// A row of postings holds one session's terms of one bucket. Its id starts with the
// bucket, so that looking a term up reads one range of rows.
const schema = `
CREATE TABLE sessions (
	id INTEGER PRIMARY KEY, fingerprint INTEGER UNIQUE, source TEXT, unreadable INTEGER,
	parent TEXT, first INTEGER, last INTEGER, said INTEGER, tools INTEGER, answered INTEGER);
CREATE TABLE postings (id INTEGER PRIMARY KEY, terms BLOB)`

// lockWait only has to outlast another process's opening or closing of the file.
const lockWait = 500 * time.Millisecond

// Path names the index's database in a cache folder.
func Path(dir string) string { return filepath.Join(dir, "catalog.db") }

var errDamaged = errors.New("the search index is damaged, or of another version")

// isDamage reports a failure that a new index would cure. Our statements are fixed, so
// if one is rejected, a table is missing or is not what it should be.
func isDamage(err error) bool {
	return errors.Is(err, errDamaged) || sqlite.IsDamaged(err) || sqlite.IsRejected(err)
}

// entry is a row of sessions.
type entry struct {
	id     int64
	source session.Source
	// unreadable marks a session that could not be indexed. It is scanned, and
	// the entry keeps each search from trying to index it again.
	unreadable bool
	outline
}

// contents is what the index held at one moment. The zero value is an empty index.
type contents struct {
	entries map[fingerprint]entry
	// postings has the passages with terms that were looked up, by the id of their session.
	postings map[int64][]posting
	// damaged is set if the database has to be replaced.
	damaged bool
}

// entryOf returns a transcript's entry, if it can stand in for the transcript.
func (c *contents) entryOf(t Transcript) (entry, bool) {
	e, found := c.entries[t.fingerprint]
	return e, found && !e.unreadable
}

// read looks terms up. An index that cannot be read, for whatever reason, is as good as empty.
func (x Index) read(lookups []rank.Lookup) contents {
	if x.Dir == "" {
		return contents{}
	}
	c, err := readDatabase(Path(x.Dir), lookups)
	if err != nil {
		return contents{damaged: isDamage(err)}
	}
	return c
}

func readDatabase(path string, lookups []rank.Lookup) (contents, error) {
	db, err := sqlite.OpenReadOnly(path, lockWait)
	if err != nil {
		return contents{}, err
	}
	defer db.Close()
	tx, err := db.Begin()
	if err != nil {
		return contents{}, err
	}
	defer func() { _ = tx.Rollback() }()
	if found, err := readVersion(tx); err != nil || found == 0 {
		return contents{}, err
	}
	var c contents
	c.entries, err = readEntries(tx)
	if err != nil {
		return contents{}, err
	}
	c.postings, err = readPostings(tx, lookups)
	return c, err
}

// readVersion returns 0 for a new file, and an error for one of another version.
func readVersion(tx *sql.Tx) (int, error) {
	var found int
	err := tx.QueryRow("PRAGMA user_version").Scan(&found)
	if err == nil && found != 0 && found != version {
		err = errDamaged
	}
	return found, err
}

func readEntries(tx *sql.Tx) (map[fingerprint]entry, error) {
	rows, err := tx.Query(`SELECT fingerprint, id, source, unreadable, parent, first, last, said, tools, answered
		FROM sessions`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	entries := map[fingerprint]entry{}
	var key int64
	var source string
	var e entry
	columns := []any{&key, &e.id, &source, &e.unreadable, &e.parent, &e.first, &e.last, &e.said, &e.tools, &e.answered}
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return nil, errors.Join(errDamaged, err)
		}
		e.source = session.Source(source)
		entries[fingerprint(key)] = e
	}
	return entries, rows.Err()
}

// openForWriting creates the database if need be. Its caller holds the index's lock.
func openForWriting(dir string) (*sql.DB, error) {
	db, err := sqlite.Open(Path(dir), lockWait,
		"page_size(16384)", "synchronous(normal)", "secure_delete(on)", "cache_size(-16000)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if err := createTables(db); err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}

func createTables(db *sql.DB) error {
	if _, err := db.Exec("PRAGMA journal_mode = wal"); err != nil {
		return err
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if found, err := readVersion(tx); err != nil || found == version {
		return err
	}
	if _, err := tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", schema, version)); err != nil {
		return err
	}
	return tx.Commit()
}

// removeDatabase can upset a process that is opening it, so it is only for one that is of no use.
func removeDatabase(dir string) error {
	for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
		if err := os.Remove(Path(dir) + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
