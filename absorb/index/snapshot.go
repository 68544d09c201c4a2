package index

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/klauspost/compress/snappy"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

// snapshot reads the index as it was at one moment. The zero value is an empty index.
type snapshot struct {
	tx      *sql.Tx
	entries map[session.Key]*entry
	passage *sql.Stmt
	raw     []byte
	err     error // the first from load
}

func openSnapshot(ctx context.Context, db *sql.DB) (*snapshot, error) {
	view := new(snapshot)
	return view, view.begin(ctx, db)
}

func (v *snapshot) begin(ctx context.Context, db *sql.DB) (err error) {
	if v.tx, err = db.BeginTx(context.WithoutCancel(ctx), &sql.TxOptions{ReadOnly: true}); err != nil {
		return err
	}
	if v.entries, err = readEntries(v.tx); err != nil {
		v.close()
	}
	return err
}

func (v *snapshot) close() {
	if v.tx != nil {
		_ = v.tx.Rollback()
	}
	v.tx, v.passage = nil, nil
}

func hasSchema(tx *sql.Tx) (found bool, err error) {
	err = tx.QueryRow("SELECT count(*) FROM sqlite_schema WHERE name = 'sessions'").Scan(&found)
	return found, err
}

func readEntries(tx *sql.Tx) (map[session.Key]*entry, error) {
	if found, err := hasSchema(tx); !found {
		return nil, err
	}
	var count int
	if err := tx.QueryRow("SELECT count(*) FROM sessions").Scan(&count); err != nil {
		return nil, err
	}
	entries := make(map[session.Key]*entry, count)
	rows, err := tx.Query("SELECT source, id, stamp, summary FROM sessions")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var source, id string
	var stamp int64
	var summary sql.RawBytes
	columns := []any{&source, &id, &stamp, &summary}
	for rows.Next() {
		e := new(entry)
		if rows.Scan(columns...) != nil || e.setSummary(summary) != nil {
			return nil, errDamaged
		}
		e.key, e.stamp = session.Key{Source: session.Source(source), ID: id}, stamp
		entries[e.key] = e
	}
	return entries, rows.Err()
}

// current returns a transcript's entry, or nil if it has none that is up to date.
func (v *snapshot) current(t Transcript) *entry {
	if e := v.entries[t.Key]; e != nil && e.stamp == t.stamp() {
		return e
	}
	return nil
}

// posting is a passage and the terms of a query that it holds.
type posting struct {
	id    int64
	terms rank.TermSet
}

// postings lists the passages that hold any of a query's terms, by rising id.
func (v *snapshot) postings(q *rank.Query) (all []posting, err error) {
	for i, term := range q.Terms() {
		holders, err := v.holders(term, q.Implied(i))
		if err != nil {
			return nil, err
		}
		all = merge(all, holders)
	}
	return all, nil
}

func (v *snapshot) holders(term string, terms rank.TermSet) ([]posting, error) {
	if len(v.entries) == 0 {
		return nil, nil
	}
	// One row of digits costs a fraction of a row for each id. A term holds no quote.
	var count int
	var ids sql.NullString
	if err := v.tx.QueryRow("SELECT count(*), group_concat(rowid) FROM terms WHERE terms MATCH ?", `"`+term+`"`).Scan(&count, &ids); err != nil || count == 0 {
		return nil, err
	}
	holders := make([]posting, 0, count)
	var id int64
	for _, c := range []byte(ids.String) {
		if c == ',' {
			holders, id = append(holders, posting{id, terms}), 0
		} else {
			id = id*10 + int64(c-'0')
		}
	}
	return append(holders, posting{id, terms}), nil
}

func merge(a, b []posting) []posting {
	if len(a) == 0 {
		return b
	}
	merged := make([]posting, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].id < b[0].id:
			merged, a = append(merged, a[0]), a[1:]
		case a[0].id > b[0].id:
			merged, b = append(merged, b[0]), b[1:]
		default:
			merged, a, b = append(merged, posting{a[0].id, a[0].terms | b[0].terms}), a[1:], b[1:]
		}
	}
	return append(append(merged, a...), b...)
}

// matches picks the entry's own postings.
func (e *entry) matches(postings []posting) (matches []rank.Match) {
	for _, tool := range [...]bool{false, true} {
		var position int32
		for _, r := range e.runs {
			if r.tool != tool {
				continue
			}
			i, _ := slices.BinarySearchFunc(postings, r.id, func(p posting, id int64) int { return cmp.Compare(p.id, id) })
			for ; i < len(postings) && postings[i].id < r.id+int64(r.count); i++ {
				matches = append(matches, rank.Match{Terms: postings[i].terms, Position: position + int32(postings[i].id-r.id), Tool: tool})
			}
			position += r.count
		}
	}
	return matches
}

// load fetches a passage. After a failure it finds nothing, and err is set.
func (v *snapshot) load(id int64, transcript string) (c content, ok bool) {
	if v.err == nil {
		c, v.err = v.read(id, transcript)
	}
	return c, v.err == nil
}

func (v *snapshot) read(id int64, transcript string) (c content, err error) {
	if v.passage == nil {
		if v.passage, err = v.tx.Prepare("SELECT kind, turn, turn_id, time, role, tool, text, output FROM passages WHERE id = ?"); err != nil {
			return c, err
		}
	}
	var turnID, time int64
	var packed, place []byte
	if err := v.passage.QueryRow(id).Scan(&c.Kind, &c.Turn, &turnID, &time, &c.role, &c.tool, &packed, &place); err != nil {
		return c, errors.Join(errDamaged, err)
	}
	if size, err := snappy.DecodedLen(packed); err != nil || size > 4*jsonl.MaxRecord || c.Kind > rank.ToolCall {
		return c, errDamaged
	}
	text, err := snappy.Decode(nil, packed)
	if err != nil {
		return c, errDamaged
	}
	c.TurnID, c.Time, c.Text = uint64(turnID), fromMillis(time), string(text)
	if len(place) > 0 {
		c.Text += uncoloured(fetch(place, transcript, &v.raw))
	}
	return c, nil
}
