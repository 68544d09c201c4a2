package index

import (
	"encoding/binary"
	"time"
	"unsafe"
)

func pack(packed []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		packed = binary.AppendVarint(packed, n)
	}
	return packed
}

// packHashes is pack for numbers that use all their bits.
func packHashes(packed []byte, hashes ...int64) []byte {
	for _, hash := range hashes {
		packed = binary.LittleEndian.AppendUint64(packed, uint64(hash))
	}
	return packed
}

func packText(packed []byte, texts ...string) []byte {
	for _, text := range texts {
		packed = append(pack(packed, int64(len(text))), text...)
	}
	return packed
}

// unpacker reads what was packed. After a fault it gives zero values, and err is set.
type unpacker struct {
	rest string
	err  error
}

func (u *unpacker) next() int64 {
	n, size := binary.Varint(bytesOf(u.rest))
	if size <= 0 {
		u.err = errDamaged
		return 0
	}
	u.rest = u.rest[size:]
	return n
}

func (u *unpacker) hash() (hash int64) {
	const size = 8
	if len(u.rest) < size {
		u.err = errDamaged
		return 0
	}
	hash, u.rest = int64(binary.LittleEndian.Uint64(bytesOf(u.rest))), u.rest[size:]
	return hash
}

func (u *unpacker) text() (text string) {
	size := u.next()
	if size < 0 || size > int64(len(u.rest)) {
		u.err = errDamaged
		return ""
	}
	text, u.rest = u.rest[:size], u.rest[size:]
	return text
}

// bytesOf spares a copy. The result must only be read.
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// millis gives 0 for an unknown time.
func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func fromMillis(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}
