package opencode

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/sqlite"
	"session-absorb/absorb/termtext"
)

const (
	// A reader of a WAL database waits only while a crash is being recovered from.
	readWait = 250 * time.Millisecond
	// A provider is never closed, so its connections close themselves.
	idleTime = time.Second
)

// database is OpenCode's SQLite file, open for reading.
type database struct {
	*sql.DB
	path string
	// prepared holds each query by its text: compiling one costs more than running it.
	prepared sync.Map
}

func (p *Provider) database(path string) (*database, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if db := p.open[path]; db != nil {
		return db, nil
	}
	pool, err := sqlite.OpenReadOnly(path, readWait)
	if err != nil {
		return nil, explain(path, err)
	}
	pool.SetConnMaxIdleTime(idleTime)
	if p.open == nil {
		p.open = map[string]*database{}
	}
	p.open[path] = &database{DB: pool, path: path}
	return p.open[path], nil
}

func explain(path string, err error) error {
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

// each calls visit after scanning each row of a query into columns.
func (db *database) each(query string, args, columns []any, visit func()) error {
	statement, ok := db.prepared.Load(query)
	if !ok {
		compiled, err := db.PrepareContext(context.Background(), query)
		if err != nil {
			return explain(db.path, err)
		}
		statement, _ = db.prepared.LoadOrStore(query, compiled)
	}
	rows, err := statement.(*sql.Stmt).Query(args...)
	if err != nil {
		return explain(db.path, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return explain(db.path, err)
		}
		visit()
	}
	return explain(db.path, rows.Err())
}

func (db *database) tables() (names []string, err error) {
	var name string
	err = db.each("SELECT name FROM sqlite_schema WHERE type = 'table' AND name LIKE 'session%'", nil, []any{&name}, func() { names = append(names, name) })
	return names, err
}

func (p *Provider) scanDatabase(path string) (refs []provider.Ref, err error) {
	db, err := p.database(path)
	if err != nil {
		return nil, err
	}
	tables, err := db.tables()
	if slices.Contains(tables, "session") {
		refs, err = db.refs("s.parent_id IS NULL")
	}
	return refs, errors.Join(err, db.unreadable(tables))
}

// unreadable reports the sessions that are only in the tables of version 2.
func (db *database) unreadable(tables []string) error {
	var sources []string
	if slices.Contains(tables, "session_v2") {
		sources = append(sources, "SELECT id FROM session_v2")
	}
	if slices.Contains(tables, "session_message") {
		sources = append(sources, "SELECT DISTINCT session_id AS id FROM session_message WHERE type = 'user'")
	}
	if len(sources) == 0 {
		return nil
	}
	query := "SELECT count(*) FROM (" + strings.Join(sources, " UNION ") + ") AS newer"
	if slices.Contains(tables, "session") {
		query += " WHERE NOT EXISTS (SELECT 1 FROM message WHERE session_id = newer.id)"
	}
	var count int
	if err := db.each(query, nil, []any{&count}, func() {}); err != nil || count == 0 {
		return err
	}
	return fmt.Errorf("%s holds %s in OpenCode's version 2 tables, which cannot be read yet. Open them in OpenCode itself", db.path, termtext.Count(count, "session"))
}

// A session's row is not touched while a reply streams in, so the time of its
// last change is also sought in its last message. The "size" need only change
// when the row does.
const refsQuery = `SELECT s.id, length(s.title) + ifnull(length(s.revert), 0) + (s.time_archived IS NOT NULL),
	max(s.time_updated, ifnull((
		SELECT max(m.time_created, m.time_updated, ifnull((SELECT max(time_updated) FROM part WHERE message_id = m.id), 0))
		FROM message m WHERE m.session_id = s.id ORDER BY m.time_created DESC, m.id DESC LIMIT 1), 0))
	FROM session s WHERE `

func (db *database) refs(condition string, args ...any) (refs []provider.Ref, err error) {
	ref := provider.Ref{Key: session.Key{Source: Source}, Path: db.path}
	var changed int64
	err = db.each(refsQuery+condition, args, []any{&ref.ID, &ref.Size, &changed}, func() {
		if ref.ModTime = time.UnixMilli(changed); provider.IsName(ref.ID) {
			refs = append(refs, ref)
		}
	})
	return refs, err
}

func (db *database) info(id string) (s info, err error) {
	var revert sql.RawBytes
	err = db.each(`SELECT id, ifnull(parent_id, ''), directory, title, revert, time_created, ifnull(time_archived, 0) FROM session WHERE id = ?`,
		[]any{id}, []any{&s.ID, &s.ParentID, &s.Directory, &s.Title, &revert, &s.Time.Created, &s.Time.Archived},
		func() { s.setRevert(revert) })
	if err == nil && s.ID == "" {
		err = fmt.Errorf("session %s is no longer in %s", id, db.path)
	}
	return s, err
}

func (db *database) messages(s info, w window, parser *parser) (messages []*message, err error) {
	query, args := "SELECT id, time_created, CAST(data AS BLOB) FROM message WHERE session_id = ?1", []any{s.ID}
	if w.count > 0 && s.Revert.MessageID != "" {
		query += " AND NOT ifnull((time_created, id) > (SELECT time_created, id FROM message WHERE id = ?2), 0)"
		args = append(args, s.Revert.MessageID)
	}
	switch {
	case w.last:
		query += fmt.Sprint(" ORDER BY time_created DESC, id DESC LIMIT ", w.count)
	case w.count > 0:
		query += fmt.Sprint(" ORDER BY time_created, id LIMIT ", w.count)
	}
	var id string
	var created int64
	var data sql.RawBytes
	byID := map[string]*message{}
	err = db.each(query, args, []any{&id, &created, &data}, func() {
		if m := parser.message(id, data); m != nil {
			m.created, byID[id], messages = created, m, append(messages, m)
		}
	})
	addParts := func(column, key string) error {
		return db.eachPart(column, key, func(id, messageID, data []byte) {
			if m := byID[string(messageID)]; m != nil { // else it was written just now
				parser.addPart(m, string(id), data)
			}
		})
	}
	if err == nil && w.count == 0 {
		err = addParts("session_id", s.ID)
	}
	for i := 0; err == nil && w.count > 0 && i < len(messages); i++ {
		err = addParts("message_id", messages[i].id)
	}
	return inOrder(messages), err
}

// eachPart lends visit the parts that have a key. They are nearly all of a session's bytes.
func (db *database) eachPart(column, key string, visit func(id, messageID, data []byte)) error {
	ticket, done := sqlite.Borrow(func(values []driver.Value) {
		id, _ := values[0].([]byte)
		messageID, _ := values[1].([]byte)
		data, _ := values[2].([]byte)
		visit(id, messageID, data)
	})
	defer done()
	return db.each("SELECT count(lend(?, CAST(id AS BLOB), CAST(message_id AS BLOB), CAST(data AS BLOB))) FROM part WHERE "+column+" = ?",
		[]any{ticket, key}, []any{new(int)}, func() {})
}

func (db *database) part(buf []byte, _, id string) ([]byte, error) {
	buf = buf[:0]
	err := db.eachPart("id", id, func(_, _, data []byte) { buf = append(buf, data...) })
	return buf, err
}

// isNewer reports a session whose messages are in the tables of version 2.
func (db *database) isNewer(id string) (found bool) {
	_ = db.each("SELECT 1 FROM session_message WHERE session_id = ? AND type = 'user' LIMIT 1", []any{id}, []any{&found}, func() {}) // the table may be absent
	return found
}
