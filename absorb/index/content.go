package index

import (
	"slices"

	"github.com/klauspost/compress/snappy"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

// content is a passage in full, from a transcript or from the index.
type content struct {
	rank.Passage
	role session.Role
	tool string
}

// pack appends c as the index stores it. place is that of the output that its text lacks.
func (c content) pack(packed []byte, place string) []byte {
	packed = pack(packed, int64(c.Kind), int64(c.Turn), int64(c.TurnID), millis(c.Time))
	packed = slices.Grow(packText(packed, string(c.role), c.tool, place), snappy.MaxEncodedLen(len(c.Text)))
	return packed[:len(packed)+len(snappy.Encode(packed[len(packed):cap(packed)], bytesOf(c.Text)))]
}

func unpackContent(packed string) (c content, place string, err error) {
	u := unpacker{rest: packed}
	c.Kind, c.Turn, c.TurnID, c.Time = rank.Kind(u.next()), int(u.next()), uint64(u.next()), fromMillis(u.next())
	c.role, c.tool, place = session.Role(u.text()), u.text(), u.text()
	if size, err := snappy.DecodedLen(bytesOf(u.rest)); err != nil || u.err != nil || size > 4*jsonl.MaxRecord || c.Kind > rank.ToolCall {
		return c, "", errDamaged
	}
	text, err := snappy.Decode(nil, bytesOf(u.rest))
	if err != nil {
		return c, "", errDamaged
	}
	c.Text = string(text)
	return c, place, nil
}
