package index

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"

	"session-absorb/absorb/packed"
	"session-absorb/rank"
)

// snapshot reads the index as it was at one moment. The zero value is an empty index.
type snapshot struct {
	tx      *sql.Tx
	entries entries
	passage *sql.Stmt
	raw     []byte
	err     error // the first from current or load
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
	err = tx.QueryRow("SELECT count(*) FROM sqlite_schema WHERE name = 'shelves'").Scan(&found)
	return found, err
}

// current unpacks a transcript's entry into e, if it has one that is up to date.
func (v *snapshot) current(t Transcript, e *entry) bool {
	data := v.entries.current(t)
	if data != "" && e.unpack(data) != nil {
		v.err = packed.ErrDamaged
	}
	return data != ""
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
	if len(v.entries.offsets) == 0 {
		return nil, nil
	}
	// One row of digits costs a fraction of a row for each id. A key holds no quote.
	var rows sql.NullString
	if err := v.tx.QueryRow("SELECT group_concat(rowid) FROM terms WHERE terms MATCH ?", `"`+string(rank.KeyOf(term).Append(nil))+`"`).Scan(&rows); err != nil || !rows.Valid {
		return nil, err
	}
	var alone []posting
	var crowds []string
	size := 0
	for row := range strings.SplitSeq(rows.String, ",") {
		id, _ := strconv.ParseInt(row, 10, 64)
		if id < firstCrowd {
			alone = append(alone, posting{id, terms})
			continue
		}
		var gaps string
		if err := v.tx.QueryRow("SELECT gaps FROM crowds WHERE id = ?", id).Scan(&gaps); err != nil {
			return nil, errors.Join(packed.ErrDamaged, err)
		}
		crowds, size = append(crowds, gaps), size+len(gaps)
	}
	crowded := make([]posting, 0, size)
	for _, gaps := range crowds {
		var err error
		if crowded, err = appendMembers(crowded, packed.Bytes(gaps), terms); err != nil {
			return nil, err
		}
	}
	return merge(alone, crowded), nil
}

func merge(a, b []posting) []posting {
	if len(a) == 0 {
		return b
	} else if len(b) == 0 {
		return a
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
		if v.passage, err = v.tx.Prepare("SELECT content FROM passages WHERE id = ?"); err != nil {
			return c, err
		}
	}
	var data string
	if err := v.passage.QueryRow(id).Scan(&data); err != nil {
		return c, errors.Join(packed.ErrDamaged, err)
	}
	c, place, err := unpackContent(data)
	if err == nil && place != "" {
		c.Text += uncoloured(fetch(place, transcript, &v.raw))
	}
	return c, err
}
