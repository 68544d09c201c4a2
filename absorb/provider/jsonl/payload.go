package jsonl

import (
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/session"
)

// Values makes payloads of one shape out of a file's JSON values.
type Values struct {
	file   *File
	decode func(raw []byte) string
}

// Values returns a maker of payloads whose text is decode of their JSON.
func (f *File) Values(decode func(raw []byte) string) *Values {
	return &Values{f, decode}
}

// Payload refers to raw, which must be a slice of line.Data, as a jx.Decoder
// reading that line returns it.
func (v *Values) Payload(line Line, raw []byte) session.Payload {
	if len(raw) == 0 {
		return session.Payload{}
	}
	return session.Stored(v, line.Offset+int64(cap(line.Data)-cap(raw)), len(raw))
}

// Raw implements session.Backing.
func (v *Values) Raw(buf []byte, offset int64, size int) []byte {
	return v.file.Bytes(buf, offset, size)
}

// Ahead implements session.AheadBacking.
func (v *Values) Ahead(buf []byte, offset int64, size int) []byte {
	return v.file.Bytes(buf, offset, int(min(int64(size), v.file.size-offset)))
}

// Decode implements session.Backing.
func (v *Values) Decode(raw []byte) string {
	return Valid(v.decode(raw))
}

// File implements session.Backing.
func (v *Values) File() string {
	if v.file.expanded {
		return ""
	}
	return v.file.path
}

// Verbatim decodes a payload as its own JSON.
func Verbatim(raw []byte) string { return strings.TrimSpace(string(raw)) }

// Text decodes a JSON string, or the "text" fields of an array of blocks.
// Any other value is returned as JSON.
func Text(raw []byte) string {
	d := jx.DecodeBytes(raw)
	switch d.Next() {
	case jx.String:
		text, _ := String(d)
		return text
	case jx.Array:
		var texts []string
		_ = d.Arr(func(d *jx.Decoder) error {
			return Object(d, func(d *jx.Decoder, key []byte) error {
				if string(key) != "text" {
					return d.Skip()
				}
				text, err := String(d)
				texts = append(texts, text)
				return err
			})
		})
		return strings.Join(texts, "\n")
	case jx.Null, jx.Invalid:
		return ""
	default:
		return Verbatim(raw)
	}
}
