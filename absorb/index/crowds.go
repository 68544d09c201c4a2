package index

import (
	"database/sql"
	"encoding/binary"
	"errors"

	"session-absorb/absorb/packed"
	"session-absorb/rank"
)

// FTS5 pays for each key of each row, and most of those are the same few thousand. So where
// crowdSize passages of one flush share a key, FTS5 lists it under one row that stands for
// them all: a crowd. A crowd never changes, and goes once its whole flush is deleted. Until
// then it may name deleted passages, which belong to no session and whose ids are not reused.
const crowdSize = 24

// A crowd's id lies above all passages', and tells the last passage of its flush.
const (
	firstCrowd = 1 << 62
	crowdBits  = 20 // enough for heldPostings
	maxPassage = 1 << 40
)

func crowdsEndingAt(passage int64) (first, last int64) {
	return firstCrowd + passage<<crowdBits, firstCrowd + (passage+1)<<crowdBits - 1
}

func endOfCrowd(id int64) (passage int64) { return (id - firstCrowd) >> crowdBits }

func (t *termWriter) writeCrowds() error {
	insert, err := t.tx.Prepare("INSERT INTO crowds VALUES (?,?,?)")
	if err != nil {
		return err
	}
	defer insert.Close()
	id, _ := crowdsEndingAt(t.first + int64(len(t.ends)) - 1)
	var gaps []byte
	for key, members := range t.crowds {
		gaps = gaps[:0]
		last := -t.first
		for _, member := range members {
			gaps, last = binary.AppendUvarint(gaps, uint64(int64(member)-last)), int64(member)
		}
		if _, err := insert.Exec(id, t.first, gaps); err != nil {
			return err
		}
		if _, err := t.insert.Exec(id, key.Append(nil)); err != nil {
			return err
		}
		id++
	}
	return nil
}

// crowds yields each key that has one, and its passages by their distance from the first.
func (t *termWriter) crowds(yield func(rank.Key, []uint16) bool) {
	next, total := make([]uint32, len(t.tallies)), uint32(0) // a counting sort
	for term, tally := range t.tallies {
		next[term], total = total, total+uint32(tally.count)
	}
	members := make([]uint16, total)
	for i, terms := range t.passages {
		for _, term := range terms {
			members[next[term]] = uint16(i)
			next[term]++
		}
	}
	for term, tally := range t.tallies {
		if tally.count >= crowdSize && !yield(t.Keys[term], members[next[term]-uint32(tally.count):next[term]]) {
			return
		}
	}
}

// appendMembers appends a posting for each passage of a stored crowd.
func appendMembers(postings []posting, gaps []byte, terms rank.TermSet) ([]posting, error) {
	for id := int64(0); len(gaps) > 0; {
		gap, size := binary.Uvarint(gaps)
		if size <= 0 || gap == 0 || gap > uint64(maxPassage-id) {
			return nil, packed.ErrDamaged
		}
		id += int64(gap)
		postings, gaps = append(postings, posting{id, terms}), gaps[size:]
	}
	return postings, nil
}

// dropCrowds deletes the crowds of any flush that had passages from one id to another, and has none left.
func (t *termWriter) dropCrowds(from, to int64) error {
	for from <= to {
		var id, start int64
		lowest, _ := crowdsEndingAt(from)
		err := t.tx.QueryRow("SELECT id, start FROM crowds WHERE id >= ? ORDER BY id LIMIT 1", lowest).Scan(&id, &start)
		if errors.Is(err, sql.ErrNoRows) || err == nil && start > to {
			return nil
		}
		var inUse bool
		if err == nil {
			err = t.tx.QueryRow("SELECT EXISTS (SELECT 1 FROM passages WHERE id BETWEEN ? AND ?)", start, endOfCrowd(id)).Scan(&inUse)
		}
		if first, last := crowdsEndingAt(endOfCrowd(id)); err == nil && !inUse {
			_, err = t.tx.Exec("DELETE FROM crowds WHERE id BETWEEN ?1 AND ?2; DELETE FROM terms WHERE rowid BETWEEN ?1 AND ?2", first, last)
		}
		if err != nil {
			return err
		}
		from = endOfCrowd(id) + 1
	}
	return nil
}

// lastUsed returns the highest passage id that is stored, or that a crowd may name.
func lastUsed(tx *sql.Tx) (int64, error) {
	var passage, crowd int64
	err := tx.QueryRow("SELECT (SELECT coalesce(max(id), 0) FROM passages), (SELECT coalesce(max(id), ?) FROM crowds)", int64(firstCrowd)).Scan(&passage, &crowd)
	last := max(passage, endOfCrowd(crowd))
	if last > maxPassage {
		err = packed.ErrDamaged
	}
	return last, err
}
