package catalog

import (
	"encoding/json"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Lists walk sessions by modification time, so the rows lie in that order.
const headerSchema = `CREATE TABLE IF NOT EXISTS headers (
	modified INTEGER, source TEXT, id TEXT, size INTEGER, path TEXT,
	title TEXT, cwd TEXT, branch TEXT, model TEXT, created INTEGER, updated INTEGER,
	stop TEXT, parent TEXT, flags INTEGER,
	PRIMARY KEY (modified, source, id), UNIQUE (source, id)) WITHOUT ROWID`

const (
	named = 1 << iota
	subagent
	archived
	hasPrompt
)

// Headers returns the cached headers that are still true of refs, which are
// sorted newest first. They lack StopDetail.
func (c *Catalog) Headers(refs []provider.Ref) map[session.Key]session.Header {
	headers := make(map[session.Key]session.Header, len(refs))
	if c.DB == nil || len(refs) == 0 {
		return headers
	}
	wanted := make(map[session.Key]*provider.Ref, len(refs))
	for i := range refs {
		wanted[refs[i].Key] = &refs[i]
	}
	rows, err := c.DB.Query("SELECT * FROM headers WHERE modified BETWEEN ? AND ?", refs[len(refs)-1].ModTime.UnixNano(), refs[0].ModTime.UnixNano())
	if err != nil {
		c.condemn(err)
		return headers
	}
	defer rows.Close()
	var h session.Header
	var source, stop string
	var modified, size, created, updated, flags int64
	columns := []any{&modified, &source, &h.ID, &size, &h.Path, &h.Title, &h.Cwd, &h.Branch, &h.Model, &created, &updated, &stop, &h.ParentID, &flags}
	for rows.Next() && rows.Scan(columns...) == nil {
		h.Source, h.Stop = session.Source(source), session.Stop(stop)
		if ref := wanted[h.Key]; ref != nil && ref.Size == size && ref.ModTime.UnixNano() == modified && ref.Path == h.Path {
			h.CreatedAt, h.UpdatedAt = time.UnixMilli(created).UTC(), time.UnixMilli(updated).UTC()
			h.Named, h.Subagent, h.Archived, h.HasPrompt = flags&named != 0, flags&subagent != 0, flags&archived != 0, flags&hasPrompt != 0
			headers[h.Key] = h
		}
	}
	c.condemn(rows.Err())
	return headers
}

// SaveHeaders caches the headers of refs, if that can be done without waiting.
func (c *Catalog) SaveHeaders(refs []provider.Ref, headers map[session.Key]session.Header) {
	if c.Writable && len(refs) > 0 {
		c.condemn(c.saveHeaders(refs, headers))
	}
}

func (c *Catalog) saveHeaders(refs []provider.Ref, headers map[session.Key]session.Header) error {
	tx, err := Begin(c.DB)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	insert, err := tx.Prepare("REPLACE INTO headers VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?)")
	if err != nil {
		return err
	}
	for _, ref := range refs {
		h := headers[ref.Key]
		flags := flag(h.Named, named) | flag(h.Subagent, subagent) | flag(h.Archived, archived) | flag(h.HasPrompt, hasPrompt)
		if _, err := insert.Exec(ref.ModTime.UnixNano(), string(ref.Source), ref.ID, ref.Size, ref.Path, h.Title, h.Cwd, h.Branch, h.Model,
			h.CreatedAt.UnixMilli(), h.UpdatedAt.UnixMilli(), string(h.Stop), h.ParentID, flags); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func flag(set bool, bit int64) int64 {
	if set {
		return bit
	}
	return 0
}

// KeepHeaders forgets the headers of sessions that are not among refs.
func (c *Catalog) KeepHeaders(refs []*provider.Ref) {
	if !c.Writable {
		return
	}
	keys := make([]string, len(refs))
	for i, ref := range refs {
		keys[i] = string(ref.Source) + ":" + ref.ID
	}
	list, _ := json.Marshal(keys)
	_, err := c.DB.Exec("DELETE FROM headers WHERE source || ':' || id NOT IN (SELECT value FROM json_each(?))", string(list))
	c.condemn(err)
}
