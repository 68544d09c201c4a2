package provider

import (
	"database/sql"
	"fmt"
	"sync"
	"time"

	"session-absorb/absorb/sqlite"
)

const (
	// A reader of a WAL database waits only while a crash is being recovered from.
	readWait = 250 * time.Millisecond
	// A provider is never closed, so its connections close themselves.
	idleTime = time.Second
)

// Database is a CLI's SQLite file, open for reading. It is safe for concurrent use.
type Database struct {
	Path string

	pool *sql.DB
	// prepared holds each query by its text: compiling one costs more than running it.
	prepared sync.Map
}

type databases struct {
	sync.Mutex
	open map[string]*Database
}

// OpenDatabase returns the database at path. It need not be closed.
func (b *Base) OpenDatabase(path string) (*Database, error) {
	b.databases.Lock()
	defer b.databases.Unlock()
	if db := b.databases.open[path]; db != nil {
		return db, nil
	}
	db := &Database{Path: path}
	pool, err := sqlite.OpenReadOnly(path, readWait)
	if err != nil {
		return nil, ExplainSQLite(path, err)
	}
	pool.SetConnMaxIdleTime(idleTime)
	db.pool = pool
	if b.databases.open == nil {
		b.databases.open = map[string]*Database{}
	}
	b.databases.open[path] = db
	return db, nil
}

// Each scans each row of a query into columns, and then calls visit.
func (db *Database) Each(query string, args, columns []any, visit func()) error {
	statement, err := db.prepare(query)
	if err != nil {
		return ExplainSQLite(db.Path, err)
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return ExplainSQLite(db.Path, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return ExplainSQLite(db.Path, err)
		}
		visit()
	}
	return ExplainSQLite(db.Path, rows.Err())
}

// HasTable reports whether the database has a table.
func (db *Database) HasTable(name string) (found bool, err error) {
	const query = "SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?"
	err = db.Each(query, []any{name}, []any{&found}, func() {})
	return found, err
}

func (db *Database) prepare(query string) (*sql.Stmt, error) {
	if statement, ok := db.prepared.Load(query); ok {
		return statement.(*sql.Stmt), nil
	}
	compiled, err := db.pool.Prepare(query)
	if err != nil {
		return nil, err
	}
	statement, _ := db.prepared.LoadOrStore(query, compiled)
	return statement.(*sql.Stmt), nil
}

// ExplainSQLite adds the file and the next step to a failure of a database. It keeps nil.
func ExplainSQLite(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case sqlite.IsBusy(err):
		return fmt.Errorf("%s is locked by another program: %w. Try again in a moment", path, err)
	case sqlite.IsDamaged(err):
		return fmt.Errorf("%s is damaged: %w. Restore it from a backup", path, err)
	}
	return fmt.Errorf("cannot use %s: %w", path, err)
}
