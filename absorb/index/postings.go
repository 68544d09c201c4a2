package index

import (
	"cmp"
	"database/sql"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"

	"session-absorb/rank"
)

// A row of postings is a sequence of terms and a checksum. Each term is its hash (4 bytes), the
// length of its list (a uvarint) and the list: the gaps between its passages' numbers (uvarints).

const buckets = math.MaxUint8 + 1

func postingsRow(bucket int, sessionID int64) int64 { return int64(bucket)<<32 | sessionID }

// posting is a passage, by its number in the session, and the terms of a query that it holds.
type posting struct {
	number int32
	terms  rank.TermSet
}

// postingLists collects the passages of one session under their terms.
type postingLists map[rank.Key]*postingList

type postingList struct {
	gaps []byte
	next int // the number after the last
}

// add takes passages by rising number.
func (lists postingLists) add(key rank.Key, number int) {
	list := lists[key]
	if list == nil {
		list = new(postingList)
		lists[key] = list
	}
	if number >= list.next {
		list.gaps = binary.AppendUvarint(list.gaps, uint64(number-list.next))
		list.next = number + 1
	}
}

// rows returns the row of each bucket, which is nil if it has no terms.
func (lists postingLists) rows() [buckets][]byte {
	var rows [buckets][]byte
	for key, list := range lists {
		row := binary.LittleEndian.AppendUint32(rows[key.Bucket()], key.Hash())
		row = binary.AppendUvarint(row, uint64(len(list.gaps)))
		rows[key.Bucket()] = append(row, list.gaps...)
	}
	for bucket, row := range rows {
		if row != nil {
			rows[bucket] = withChecksum(row)
		}
	}
	return rows
}

// readPostings returns the passages that the lookups find in each session, by rising number.
func readPostings(tx *sql.Tx, lookups []rank.Lookup) (map[int64][]posting, error) {
	byBucket := map[uint8][]rank.Lookup{}
	for _, lookup := range lookups {
		byBucket[lookup.Key.Bucket()] = append(byBucket[lookup.Key.Bucket()], lookup)
	}
	found := map[int64][]posting{}
	for bucket, wanted := range byBucket {
		if err := readBucket(tx, int(bucket), wanted, found); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func readBucket(tx *sql.Tx, bucket int, wanted []rank.Lookup, found map[int64][]posting) error {
	start := postingsRow(bucket, 0)
	rows, err := tx.Query("SELECT id, terms FROM postings WHERE id >= ? AND id < ?", start, postingsRow(bucket+1, 0))
	if err != nil {
		return err
	}
	defer rows.Close()
	var id int64
	var row sql.RawBytes
	for rows.Next() {
		if err := rows.Scan(&id, &row); err != nil {
			return errors.Join(errDamaged, err)
		}
		postings, err := postingsIn(row, wanted)
		if err != nil {
			return err
		}
		if len(postings) > 0 {
			found[id-start] = merge(found[id-start], postings)
		}
	}
	return rows.Err()
}

func postingsIn(row []byte, wanted []rank.Lookup) ([]posting, error) {
	const hashSize = 4
	row, err := verifyChecksum(row)
	if err != nil {
		return nil, err
	}
	var found []posting
	for len(row) > hashSize {
		hash := binary.LittleEndian.Uint32(row)
		length, size := binary.Uvarint(row[hashSize:])
		if size <= 0 || length > uint64(len(row)-hashSize-size) {
			return nil, errDamaged
		}
		row = row[hashSize+size:]
		var terms rank.TermSet
		for _, lookup := range wanted {
			if lookup.Key.Hash() == hash {
				terms |= lookup.Terms
			}
		}
		if terms != 0 {
			found = merge(found, decodeList(row[:length], terms))
		}
		row = row[length:]
	}
	return found, nil
}

func decodeList(gaps []byte, terms rank.TermSet) []posting {
	postings := make([]posting, 0, len(gaps))
	var next int32
	for {
		gap, size := binary.Uvarint(gaps)
		if size <= 0 {
			return postings
		}
		postings = append(postings, posting{next + int32(gap), terms})
		next += int32(gap) + 1
		gaps = gaps[size:]
	}
}

// merge joins two lists that are in order.
func merge(a, b []posting) []posting {
	if len(a) == 0 {
		return b
	}
	merged := make([]posting, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		switch cmp.Compare(a[0].number, b[0].number) {
		case -1:
			merged = append(merged, a[0])
			a = a[1:]
		case 1:
			merged = append(merged, b[0])
			b = b[1:]
		default:
			merged = append(merged, posting{a[0].number, a[0].terms | b[0].terms})
			a = a[1:]
			b = b[1:]
		}
	}
	return append(append(merged, a...), b...)
}

// withChecksum lets damage be noticed. Otherwise a zeroed page would read as "not found".
func withChecksum(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)+1) // zeros never pass
}

func verifyChecksum(stored []byte) ([]byte, error) {
	end := len(stored) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(stored[end:]) != crc32.ChecksumIEEE(stored[:end])+1 {
		return nil, errDamaged
	}
	return slices.Clip(stored[:end]), nil
}
