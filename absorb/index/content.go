package index

import (
	"slices"

	"github.com/klauspost/compress/snappy"

	"session-absorb/absorb/packed"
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
func (c content) pack(data []byte, place string) []byte {
	data = packed.Numbers(data, int64(c.Kind), int64(c.Turn), int64(c.TurnID), packed.Millis(c.Time))
	data = slices.Grow(packed.Texts(data, string(c.role), c.tool, place), snappy.MaxEncodedLen(len(c.Text)))
	return data[:len(data)+len(snappy.Encode(data[len(data):cap(data)], packed.Bytes(c.Text)))]
}

func unpackContent(data string) (c content, place string, err error) {
	u := packed.Reader{Rest: data}
	c.Kind, c.Turn, c.TurnID, c.Time = rank.Kind(u.Number()), int(u.Number()), uint64(u.Number()), packed.Time(u.Number())
	c.role, c.tool, place = session.Role(u.Text()), u.Text(), u.Text()
	if size, err := snappy.DecodedLen(packed.Bytes(u.Rest)); err != nil || u.Err != nil || size > 4*jsonl.MaxRecord || c.Kind > rank.ToolCall {
		return c, "", packed.ErrDamaged
	}
	text, err := snappy.Decode(nil, packed.Bytes(u.Rest))
	if err != nil {
		return c, "", packed.ErrDamaged
	}
	c.Text = string(text)
	return c, place, nil
}
