package session

import "sync"

// Most payloads fit a buffer that is used again.
const bufferSize = 64 << 10

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// Payload is bulky content that stays in the transcript until it is needed.
// The zero value is empty.
type Payload struct {
	backing Backing
	offset  int64
	size    int
}

// Backing is where payloads are stored. It keeps the first error that it meets
// and returns it when the session is closed. It is safe for concurrent use.
type Backing interface {
	// Raw returns the stored bytes, in buf if they fit.
	Raw(buf []byte, offset int64, size int) []byte
	// Decode turns the stored bytes into valid UTF-8, and does not keep them.
	Decode(raw []byte) string
	// File names the plain file in which offset is that of a JSON value, or is "".
	File() string
}

// Stored returns a payload that lies in backing.
func Stored(backing Backing, offset int64, size int) Payload {
	return Payload{backing, offset, size}
}

// Inline returns a payload that is already in memory.
func Inline(text string) Payload {
	if text == "" {
		return Payload{}
	}
	return Payload{backing: inline(text), size: len(text)}
}

// Size is the stored length in bytes, which is close to that of Text.
func (p Payload) Size() int { return p.size }

// Text loads the payload.
func (p Payload) Text() string {
	switch backing := p.backing.(type) {
	case nil:
		return ""
	case inline:
		return string(backing)
	default:
		buffer := buffers.Get().(*[bufferSize]byte)
		defer buffers.Put(buffer)
		return backing.Decode(p.Raw(buffer[:0]))
	}
}

// Raw loads the payload without decoding it, in buf if it fits. Runs of ASCII
// letters and digits appear as they do in Text, so a search can rule a payload
// out cheaply.
func (p Payload) Raw(buf []byte) []byte {
	if p.backing == nil {
		return buf[:0]
	}
	return p.backing.Raw(buf, p.offset, p.size)
}

// Location returns the file and offset of the payload's JSON value, which is
// Size bytes long. The file is "" if the payload is stored in another way.
func (p Payload) Location() (file string, offset int64) {
	if p.backing == nil {
		return "", 0
	}
	return p.backing.File(), p.offset
}

type inline string

func (i inline) Raw(buf []byte, _ int64, _ int) []byte { return append(buf[:0], i...) }
func (inline) Decode(raw []byte) string                { return string(raw) }
func (inline) File() string                            { return "" }
