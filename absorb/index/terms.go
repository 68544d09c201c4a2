package index

import (
	"database/sql"
	"errors"
	"math"
	"slices"

	"session-absorb/rank"
)

// A writer holds back at most so many passages and postings, and knows at most so many terms.
const (
	heldPassages = math.MaxUint16
	heldPostings = 6 << 20
	knownTerms   = 1 << 18
)

// termWriter lists passages under their keys.
type termWriter struct {
	rank.Analyzer
	tx             *sql.Tx
	insert, remove *sql.Stmt
	// held has the terms of the passages that wait for flush, and ends where each one's end.
	held []uint32
	ends []int
	// first is the id of the first of them.
	first   int64
	tallies []tally // by term
}

// tally counts the held passages that have a term.
type tally struct {
	count uint16
	last  uint16 // the number of the last, from 1
}

func (t *termWriter) prepare(tx *sql.Tx) (err error) {
	t.tx = tx
	if t.insert, err = tx.Prepare("INSERT INTO terms(rowid, list) VALUES (?,?)"); err == nil {
		t.remove, err = tx.Prepare("DELETE FROM terms WHERE rowid BETWEEN ? AND ?")
	}
	return err
}

// add takes passages with consecutive ids, and the Analyzer's numbers for their terms.
// They are in the table after flush.
func (t *termWriter) add(id int64, terms []uint32) error {
	if len(t.ends) == 0 {
		t.first = id
	}
	if size := len(t.held) + len(terms); size > cap(t.held) && size > heldPostings/16 {
		t.held = slices.Grow(t.held, max(heldPostings-len(t.held), len(terms))) // in one step, to leave no chain of copies
	}
	t.tallies = append(t.tallies, make([]tally, len(t.Keys)-len(t.tallies))...)
	number := uint16(len(t.ends) + 1)
	for _, term := range terms {
		if tally := &t.tallies[term]; tally.last != number {
			tally.count, tally.last, t.held = tally.count+1, number, append(t.held, term)
		}
	}
	if t.ends = append(t.ends, len(t.held)); number < heldPassages && len(t.held) < heldPostings*15/16 && len(t.Keys) < knownTerms {
		return nil
	}
	return t.flush()
}

// isNearlyFull says that a batch had better end, or its last passages would be flushed alone.
func (t *termWriter) isNearlyFull() bool { return len(t.held) > heldPostings*7/8 }

// passages yields the terms of each held passage, with its distance from the first.
func (t *termWriter) passages(yield func(int, []uint32) bool) {
	for i, start := 0, 0; i < len(t.ends) && yield(i, t.held[start:t.ends[i]]); i++ {
		start = t.ends[i]
	}
}

func (t *termWriter) flush() error {
	err := t.writePassages()
	if err == nil && len(t.ends) >= crowdSize {
		err = t.writeCrowds()
	}
	t.held, t.ends, t.tallies = t.held[:0], t.ends[:0], t.tallies[:0]
	if len(t.Keys) >= knownTerms {
		t.Analyzer = rank.Analyzer{}
	}
	return err
}

// writePassages gives each passage a row with those of its keys that are in no crowd.
func (t *termWriter) writePassages() error {
	var keys []byte
	for i, terms := range t.passages {
		keys = keys[:0]
		for _, term := range terms {
			if t.tallies[term].count < crowdSize {
				keys = t.Keys[term].Append(keys)
			}
		}
		if len(keys) == 0 {
			continue
		}
		if _, err := t.insert.Exec(t.first+int64(i), keys); err != nil {
			return err
		}
	}
	return nil
}

// drop takes a run out of the table, after its passages were deleted.
func (t *termWriter) drop(r run) error {
	last := r.id + int64(r.count) - 1
	if _, err := t.remove.Exec(r.id, last); err != nil {
		return err
	}
	return t.dropCrowds(r.id, last)
}

// mergePages bounds one call to merge, so that a build can stop between two.
const mergePages = 500

// merge joins some of the segments that flushes have left, and reports whether there were any.
func (t *termWriter) merge() (merged bool, err error) {
	var before, after int64
	err = errors.Join(
		t.tx.QueryRow("SELECT total_changes()").Scan(&before),
		t.tx.QueryRow("INSERT INTO terms(terms, rank) VALUES ('merge', ?); SELECT total_changes()", mergePages).Scan(&after))
	return after-before > 1, err
}
