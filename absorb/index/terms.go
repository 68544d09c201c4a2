package index

import (
	"database/sql"

	"session-absorb/rank"
)

// FTS5 waits mostly on memory when it adds a key. So the keys of a passage are dealt
// among a few rows, by shard, and the rows of a block of passages are added shard by
// shard. What FTS5 needs for one shard stays in the processor's cache.
const (
	shards    = 4
	blockSize = 4096
	// heldKeys bounds the bytes that wait for the end of a block.
	heldKeys = 8 << 20
)

// rowOf gives the rows of a whole block ids that rise in the order in which they are added.
func rowOf(passage int64, shard int) int64 {
	return (passage/blockSize*shards+int64(shard))*blockSize + passage%blockSize
}

func passageOf(row int64) int64 { return row/(blockSize*shards)*blockSize + row%blockSize }

// termWriter lists passages under their keys.
type termWriter struct {
	insert, remove *sql.Stmt
	keys           [shards][]byte
	held           []heldPassage
}

type heldPassage struct {
	id   int64
	ends [shards]int // in keys
}

func (t *termWriter) prepare(tx *sql.Tx) (err error) {
	if t.insert, err = tx.Prepare("INSERT INTO terms(rowid, list) VALUES (?,?)"); err == nil {
		t.remove, err = tx.Prepare("DELETE FROM terms WHERE rowid BETWEEN ? AND ?")
	}
	return err
}

// add takes passages by rising id. They are in the table after flush.
func (t *termWriter) add(id int64, keys []byte) error {
	for ; len(keys) >= rank.KeySize; keys = keys[rank.KeySize:] {
		shard := &t.keys[keys[0]%shards]
		*shard = append(*shard, keys[:rank.KeySize]...)
	}
	passage, size := heldPassage{id: id}, 0
	for shard := range t.keys {
		passage.ends[shard] = len(t.keys[shard])
		size += passage.ends[shard]
	}
	if t.held = append(t.held, passage); size < heldKeys && (id+1)%blockSize != 0 {
		return nil
	}
	return t.flush()
}

func (t *termWriter) flush() error {
	for shard, keys := range t.keys {
		start := 0
		for _, passage := range t.held {
			if end := passage.ends[shard]; end > start {
				if _, err := t.insert.Exec(rowOf(passage.id, shard), keys[start:end]); err != nil {
					return err
				}
				start = end
			}
		}
		t.keys[shard] = keys[:0]
	}
	t.held = t.held[:0]
	return nil
}

// drop takes the passages of a run out of the table.
func (t *termWriter) drop(r run) error {
	for first, end := r.id, r.id+int64(r.count); first < end; {
		last := min(end-1, first|(blockSize-1))
		for shard := range shards {
			if _, err := t.remove.Exec(rowOf(first, shard), rowOf(last, shard)); err != nil {
				return err
			}
		}
		first = last + 1
	}
	return nil
}
