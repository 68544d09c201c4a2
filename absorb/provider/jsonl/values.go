package jsonl

import (
	"bytes"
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

// LeadingString returns the string that data starts with, if it is whole. It
// looks only for the closing quote, which is many times faster than validating.
func LeadingString(data []byte) (raw []byte, ok bool) {
	for end := 1; end < len(data) && data[0] == '"'; {
		quote := bytes.IndexByte(data[end:], '"')
		if quote < 0 {
			break
		}
		end += quote + 1
		if !IsEscaped(data, end-1) {
			after := bytes.TrimLeft(data[end:], " ")
			return data[:end], len(after) > 0 && (after[0] == ',' || after[0] == '}')
		}
	}
	return nil, false
}

// IsEscaped reports whether an odd number of backslashes precedes data[at].
func IsEscaped(data []byte, at int) (escaped bool) {
	for ; at > 0 && data[at-1] == '\\'; at-- {
		escaped = !escaped
	}
	return escaped
}
