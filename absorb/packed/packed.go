// Package packed puts many fields into one cached value, for a file or for SQLite,
// whose driver's cost goes by rows and columns.
package packed

import (
	"encoding/binary"
	"errors"
	"time"
	"unsafe"
)

// ErrDamaged reports a value that was not packed here.
var ErrDamaged = errors.New("the catalog is damaged")

// Numbers appends numbers, of which small ones take little room.
func Numbers(to []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		to = binary.AppendVarint(to, n)
	}
	return to
}

// HashSize is the length of each of Hashes.
const HashSize = 8

// Hashes is Numbers for those that use all their bits.
func Hashes(to []byte, hashes ...int64) []byte {
	for _, hash := range hashes {
		to = binary.LittleEndian.AppendUint64(to, uint64(hash))
	}
	return to
}

// Texts appends texts, which may hold any bytes.
func Texts(to []byte, texts ...string) []byte {
	for _, text := range texts {
		to = append(Numbers(to, int64(len(text))), text...)
	}
	return to
}

// Reader reads what was packed. After a fault it gives zero values, and Err is set.
type Reader struct {
	Rest string
	Err  error
}

// Number reads one of Numbers.
func (r *Reader) Number() int64 {
	n, size := binary.Varint(Bytes(r.Rest))
	if size <= 0 {
		r.Err = ErrDamaged
		return 0
	}
	r.Rest = r.Rest[size:]
	return n
}

// Hash reads one of Hashes.
func (r *Reader) Hash() (hash int64) {
	if len(r.Rest) < HashSize {
		r.Err = ErrDamaged
		return 0
	}
	hash, r.Rest = int64(binary.LittleEndian.Uint64(Bytes(r.Rest))), r.Rest[HashSize:]
	return hash
}

// Text reads one of Texts.
func (r *Reader) Text() (text string) {
	size := r.Number()
	if size < 0 || size > int64(len(r.Rest)) {
		r.Err = ErrDamaged
		return ""
	}
	text, r.Rest = r.Rest[:size], r.Rest[size:]
	return text
}

// Bytes spares a copy. The result must only be read.
func Bytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// Bit is the number for a flag.
func Bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// Millis is the number for a time: 0 for an unknown one.
func Millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// Time undoes Millis.
func Time(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis).UTC()
}
