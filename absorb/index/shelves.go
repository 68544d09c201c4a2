package index

import (
	"database/sql"
	"errors"

	"session-absorb/absorb/packed"
)

// Each search looks at every entry, so they are stored on a few shelves, one row each.
const shelves = 64

func (k sessionKey) shelf() int { return int(k & (shelves - 1)) }

// entries holds every entry, packed. The zero value has none.
type entries struct {
	shelves [shelves]string
	offsets map[sessionKey]int32 // into the key's shelf
}

func readEntries(tx *sql.Tx) (all entries, err error) {
	if found, err := hasSchema(tx); !found {
		return all, err
	}
	rows, err := tx.Query("SELECT number, entries FROM shelves")
	if err != nil {
		return all, err
	}
	defer rows.Close()
	size := 0
	for rows.Next() {
		var number int
		var data string
		if err := rows.Scan(&number, &data); err != nil || number < 0 || number >= shelves {
			return entries{}, errors.Join(packed.ErrDamaged, err)
		}
		all.shelves[number], size = data, size+len(data)
	}
	const usualEntry = 60
	all.offsets = make(map[sessionKey]int32, size/usualEntry)
	for number, data := range all.shelves {
		for at := 0; at < len(data); {
			key, size := nextEntry(data[at:])
			if size == 0 || key.shelf() != number {
				return entries{}, packed.ErrDamaged
			}
			all.offsets[key], at = int32(at), at+size
		}
	}
	return all, rows.Err()
}

// nextEntry measures the first of some entries. A damaged one has no size.
func nextEntry(data string) (key sessionKey, size int) {
	u := packed.Reader{Rest: data}
	key, _, _ = sessionKey(u.Hash()), u.Hash(), u.Text()
	if u.Err != nil {
		return 0, 0
	}
	return key, len(data) - len(u.Rest)
}

// find returns what starts with a session's entry, or "".
func (all *entries) find(key sessionKey) string {
	offset, found := all.offsets[key]
	if !found {
		return ""
	}
	return all.shelves[key.shelf()][offset:]
}

// current is find for a transcript that has not changed since it got its entry.
func (all *entries) current(t Transcript) string {
	data := all.find(t.key)
	u := packed.Reader{Rest: data}
	if _, stamp := u.Hash(), u.Hash(); stamp != t.stamp {
		return ""
	}
	return data
}

// get unpacks a session's entry into e. A damaged one counts as missing.
func (all *entries) get(key sessionKey, e *entry) (found bool) {
	data := all.find(key)
	return data != "" && e.unpack(data) == nil
}

// takeEntry reads a key's shelf, and parts it into that key's entry, if any, and the rest.
func takeEntry(tx *sql.Tx, key sessionKey) (own, others string, err error) {
	var data string
	if err := tx.QueryRow("SELECT entries FROM shelves WHERE number = ?", key.shelf()).Scan(&data); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return "", "", err
	}
	for at := 0; at < len(data); {
		found, size := nextEntry(data[at:])
		if size == 0 {
			return "", "", packed.ErrDamaged
		} else if found == key {
			return data[at : at+size], data[:at] + data[at+size:], nil
		}
		at += size
	}
	return "", data, nil
}

// putEntry replaces a session's entry, or with nil removes it.
func putEntry(tx *sql.Tx, key sessionKey, own []byte) error {
	_, others, err := takeEntry(tx, key)
	if err == nil {
		_, err = tx.Exec("REPLACE INTO shelves VALUES (?,?)", key.shelf(), append([]byte(others), own...))
	}
	return err
}
