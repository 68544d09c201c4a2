package opencode

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/sqlite"
)

// writeWait is as long as OpenCode itself waits for the write lock.
const writeWait = 5 * time.Second

var errUnknownSchema = errors.New("its tables are not those of a known release")

// databaseInUse returns "" if there is none. Of several builds' files, it is the one
// that was changed last.
func (p *Provider) databaseInUse() string {
	paths := databases(p.Base)
	if len(paths) == 0 {
		return ""
	}
	changed := func(path string) (latest int64) {
		if db, err := p.OpenDatabase(path); err == nil {
			_ = db.Each("SELECT ifnull(max(time_updated), 0) FROM project", nil, []any{&latest}, func() {})
		}
		return latest
	}
	return slices.MaxFunc(paths, func(a, b string) int { return cmp.Compare(changed(a), changed(b)) })
}

// transact changes the database whole or not at all.
func transact(ctx context.Context, path string, change func(*sql.Tx) error) error {
	db, err := sqlite.Open(path, writeWait, "foreign_keys(1)", "synchronous(normal)")
	if err != nil {
		return provider.ExplainSQLite(path, err)
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return provider.ExplainSQLite(path, err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(tx); err != nil {
		return provider.ExplainSQLite(path, err)
	}
	return provider.ExplainSQLite(path, tx.Commit())
}

// checkSchema accepts tables that have the columns which an import fills, and
// demand no others.
func checkSchema(tx *sql.Tx, columnsOf map[string]string) error {
	const query = `SELECT count(*) FILTER (WHERE ours), count(*) FILTER (WHERE demanded AND NOT ours) FROM
		(SELECT instr(?, ' ' || name || ',') > 0 AS ours, "notnull" AND dflt_value IS NULL AS demanded
		FROM pragma_table_info(?))`
	for table, columns := range columnsOf {
		var filled, demanded int
		if err := tx.QueryRow(query, " "+columns+",", table).Scan(&filled, &demanded); err != nil {
			return err
		}
		if filled != len(strings.Fields(columns)) || demanded > 0 {
			return errUnknownSchema
		}
	}
	return nil
}

func insertInto(table, columns string) string {
	more := strings.Repeat(", ?", strings.Count(columns, ","))
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", table, columns, more)
}

func addRow(insert *sql.Stmt, record any, columns ...any) error {
	data, err := json.Marshal(record)
	if err == nil {
		_, err = insert.Exec(append(columns, string(data))...)
	}
	return err
}
