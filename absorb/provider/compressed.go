package provider

import (
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
)

// minCompressed is the size from which compressing a value saves much.
const minCompressed = 512

// compressed is the session.Backing of one value from a database. A row may be rewritten at
// any time, so its values cannot be left there, and a large session's would not fit as they are.
type compressed struct {
	data   []byte
	decode func(json []byte) string
}

type encodeBuffer struct{ plain, encoded []byte }

var encodeBuffers = sync.Pool{New: func() any { return new(encodeBuffer) }}

func keepInMemory(json string, decode func(json []byte) string) session.Payload {
	if len(json) < minCompressed {
		return session.Inline(jsonl.Valid(decode([]byte(json))))
	}
	buffer := encodeBuffers.Get().(*encodeBuffer)
	defer encodeBuffers.Put(buffer)
	buffer.plain = append(buffer.plain[:0], json...)
	buffer.encoded = s2.EncodeSnappy(buffer.encoded[:cap(buffer.encoded)], buffer.plain)
	return session.Stored(&compressed{slices.Clone(buffer.encoded), decode}, 0, len(json))
}

// Raw implements session.Backing.
func (c *compressed) Raw(buf []byte, _ int64, _ int) []byte {
	raw, _ := s2.Decode(buf[:cap(buf)], c.data) // it was encoded here
	return raw
}

// Decode implements session.Backing.
func (c *compressed) Decode(raw []byte) string { return jsonl.Valid(c.decode(raw)) }

// File implements session.Backing.
func (*compressed) File() string { return "" }
