package jsonl

import (
	"strings"

	"github.com/go-faster/jx"
	"github.com/tidwall/gjson"

	"session-absorb/absorb/session"
)

// Values makes payloads of one shape out of a file's JSON values.
type Values struct {
	file   *File
	decode func(raw []byte) string
	unwrap func(raw []byte, text string) string // may stand in for decode
}

// Values returns a maker of payloads whose text is decode of their JSON.
func (f *File) Values(decode func(raw []byte) string) *Values {
	return &Values{file: f, decode: decode}
}

// Wrapped is Values for payloads whose text is, as a rule, a part of their Text.
func (f *File) Wrapped(unwrap func(raw []byte, text string) string) *Values {
	return &Values{file: f, unwrap: unwrap}
}

// Texts is Values for payloads whose text is their Text.
func (f *File) Texts() *Values {
	return f.Wrapped(func(_ []byte, text string) string { return text })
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

// Ahead implements session.FileBacking.
func (v *Values) Ahead(buf []byte, offset int64, size int) []byte {
	return v.file.Bytes(buf, offset, int(min(int64(size), v.file.size-offset)))
}

// Decode implements session.Backing.
func (v *Values) Decode(raw []byte) string {
	if v.unwrap != nil {
		return Valid(v.unwrap(raw, Text(raw)))
	}
	return Valid(v.decode(raw))
}

// DecodeWithin implements session.FileBacking.
func (v *Values) DecodeWithin(raw []byte) (text, whole string) {
	whole = Text(raw)
	if v.unwrap != nil {
		return Valid(v.unwrap(raw, whole)), whole
	}
	return v.Decode(raw), whole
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

// DamageMark ends what could be read of a damaged string.
const DamageMark = "\n[the rest is damaged in the transcript]"

// Text decodes a JSON string, or the "text" fields of an array of blocks.
// Any other value is returned as JSON.
func Text(raw []byte) string {
	d := jx.DecodeBytes(raw)
	switch d.Next() {
	case jx.String:
		text, err := String(d)
		if err != nil { // a long string is not checked until now
			return Valid(gjson.ParseBytes(raw).Str) + DamageMark
		}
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
