package jsonl

import (
	"time"

	"github.com/go-faster/jx"
)

// Raw reads a value undecoded, without the space before it.
func Raw(d *jx.Decoder) ([]byte, error) {
	d.Next()
	return d.Raw()
}

// Time reads an RFC 3339 string as UTC. Anything else is the zero time.
func Time(d *jx.Decoder) (time.Time, error) {
	text, err := Bytes(d)
	return ParseTime(text), err
}

// ParseTime is Time for a string that is already without its quotes.
func ParseTime(text []byte) time.Time {
	var t time.Time
	if len(text) == 0 || t.UnmarshalText(text) != nil {
		return time.Time{}
	}
	return t.UTC()
}

// IsEscaped reports whether an odd number of backslashes precedes data[at].
func IsEscaped[T string | []byte](data T, at int) (escaped bool) {
	for ; at > 0 && data[at-1] == '\\'; at-- {
		escaped = !escaped
	}
	return escaped
}
