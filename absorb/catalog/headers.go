package catalog

import (
	"context"
	"database/sql"
	"encoding/json"
	"path/filepath"

	"session-absorb/absorb/packed"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Lists walk sessions by modification time, so the rows lie in that order.
const headerSchema = `CREATE TABLE IF NOT EXISTS headers (
	modified INTEGER, source TEXT, id TEXT, header BLOB,
	PRIMARY KEY (modified, source, id), UNIQUE (source, id)) WITHOUT ROWID`

// Headers caches the headers of sessions.
type Headers struct{ file *Catalog }

// OpenHeaders opens the headers' file in dir. Being apart from the index, it has no
// write-ahead log, which is slow to open, and a build does not lock it.
func OpenHeaders(dir string) Headers {
	// No list should wait for the disk. A file that a power cut has damaged is replaced.
	return Headers{open(filepath.Join(dir, "headers.db"), layout{create: headerSchema, pragmas: []string{"synchronous(off)"}})}
}

// Close closes the file.
func (c Headers) Close() { c.file.Close() }

// Recall calls found with each cached header that is still true of one of refs, which
// are sorted newest first. The headers lack StopDetail.
func (c Headers) Recall(refs []provider.Ref, found func(index int, h *session.Header)) {
	if c.file.DB == nil || len(refs) == 0 {
		return
	}
	var rows sql.NullString
	err := c.file.DB.QueryRow("SELECT group_concat(header, '') FROM headers WHERE modified BETWEEN ? AND ?",
		refs[len(refs)-1].ModTime.UnixNano(), refs[0].ModTime.UnixNano()).Scan(&rows)
	wanted := make(map[session.Key]int, len(refs))
	for i, ref := range refs {
		wanted[ref.Key] = i
	}
	r := packed.Reader{Rest: rows.String, Err: err}
	var h session.Header
	for r.Rest != "" && r.Err == nil {
		size, modified := unpackHeader(&r, &h)
		if i, ok := wanted[h.Key]; ok && r.Err == nil && refs[i].Size == size && refs[i].ModTime.UnixNano() == modified && refs[i].Path == h.Path {
			found(i, &h)
		}
	}
	c.file.condemn(r.Err)
}

func packHeader(ref provider.Ref, h *session.Header) []byte {
	data := packed.Numbers(nil, ref.Size, ref.ModTime.UnixNano(), packed.Millis(h.CreatedAt), packed.Millis(h.UpdatedAt),
		packed.Bit(h.Named), packed.Bit(h.Subagent), packed.Bit(h.Archived), packed.Bit(h.HasPrompt))
	return packed.Texts(data, string(ref.Source), ref.ID, ref.Path, h.Title, h.Cwd, h.Branch, h.Model, string(h.Stop), h.ParentID)
}

func unpackHeader(r *packed.Reader, h *session.Header) (size, modified int64) {
	size, modified, h.CreatedAt, h.UpdatedAt = r.Number(), r.Number(), packed.Time(r.Number()), packed.Time(r.Number())
	h.Named, h.Subagent, h.Archived, h.HasPrompt = r.Number() == 1, r.Number() == 1, r.Number() == 1, r.Number() == 1
	h.Source, h.ID, h.Path, h.Title, h.Cwd = session.Source(r.Text()), r.Text(), r.Text(), r.Text(), r.Text()
	h.Branch, h.Model, h.Stop, h.ParentID = r.Text(), r.Text(), session.Stop(r.Text()), r.Text()
	return size, modified
}

// Read is a header, and the state of the file that it was read from.
type Read struct {
	Ref    provider.Ref
	Header *session.Header
}

// Save caches headers, if that can be done without waiting.
func (c Headers) Save(headers []Read) {
	if c.file.Writable && len(headers) > 0 {
		c.file.condemn(c.save(headers))
	}
}

func (c Headers) save(headers []Read) error {
	tx, err := c.file.DB.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	insert, err := tx.Prepare("REPLACE INTO headers VALUES (?,?,?,?)")
	if err != nil {
		return err
	}
	for _, read := range headers {
		if _, err := insert.Exec(read.Ref.ModTime.UnixNano(), string(read.Ref.Source), read.Ref.ID, packHeader(read.Ref, read.Header)); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// Keep forgets the headers of sessions that are not among refs.
func (c Headers) Keep(refs []*provider.Ref) {
	if !c.file.Writable {
		return
	}
	keys := make([]string, len(refs))
	for i, ref := range refs {
		keys[i] = string(ref.Source) + ":" + ref.ID
	}
	list, _ := json.Marshal(keys)
	_, err := c.file.DB.Exec("DELETE FROM headers WHERE source || ':' || id NOT IN (SELECT value FROM json_each(?))", string(list))
	c.file.condemn(err)
}

// Empty forgets every header, and leaves no trace of them.
func (c Headers) Empty(ctx context.Context) error {
	if c.file.Writable {
		if err := c.file.Empty(ctx, "DELETE FROM headers"); !IsDamage(err) {
			return err
		}
	}
	return c.file.Reset()
}
