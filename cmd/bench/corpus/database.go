package corpus

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"time"

	"session-absorb/absorb/sqlite"
)

// A database is a CLI's SQLite file, written in one transaction.
type database struct {
	*sql.Tx
	db *sql.DB
}

func openDatabase(path, schema string) (database, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return database{}, err
	}
	db, err := sqlite.Open(path, time.Minute, "synchronous(off)")
	if err != nil {
		return database{}, err
	}
	tx, err := db.Begin()
	if err != nil {
		return database{}, errors.Join(err, db.Close())
	}
	if _, err := tx.Exec(schema); err != nil {
		return database{}, errors.Join(err, tx.Rollback(), db.Close())
	}
	return database{tx, db}, nil
}

// close turns on the write-ahead log last, so the bulk is written only once.
func (d database) close() error {
	err := d.Commit()
	if err == nil {
		_, err = d.db.Exec(`PRAGMA journal_mode = wal`)
	}
	return errors.Join(err, d.db.Close())
}
