package jsonl

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-faster/jx"
)

// Formats drift, so these decoders skip a value of an unexpected type instead
// of failing the record that holds it.

// unescaped spares each long string a chain of growing copies.
var unescaped = sync.Pool{New: func() any { return new([]byte) }}

// String reads a string as valid UTF-8.
func String(d *jx.Decoder) (string, error) {
	if d.Next() != jx.String {
		return "", d.Skip()
	}
	buffer := unescaped.Get().(*[]byte)
	defer unescaped.Put(buffer)
	text, err := d.StrAppend((*buffer)[:0])
	if cap(text) <= bufferSize {
		*buffer = text
	}
	return Valid(string(text)), err
}

// Bytes reads a string without copying or checking it. The result may point
// into the decoder's input.
func Bytes(d *jx.Decoder) ([]byte, error) {
	if d.Next() != jx.String {
		return nil, d.Skip()
	}
	return d.StrBytes()
}

// Valid replaces whatever in text is not UTF-8.
func Valid(text string) string {
	if utf8.ValidString(text) { // far faster than ToValidUTF8 on valid text
		return text
	}
	return strings.ToValidUTF8(text, "\ufffd")
}

// Bool reads a boolean.
func Bool(d *jx.Decoder) (bool, error) {
	if d.Next() != jx.Bool {
		return false, d.Skip()
	}
	return d.Bool()
}

// Int reads a number, without its fraction.
func Int(d *jx.Decoder) (int64, error) {
	if d.Next() != jx.Number {
		return 0, d.Skip()
	}
	number, err := d.Float64()
	return int64(number), err
}

// Object calls field for each key. It must read or skip the value.
func Object(d *jx.Decoder, field func(d *jx.Decoder, key []byte) error) error {
	if d.Next() != jx.Object {
		return d.Skip()
	}
	return d.ObjBytes(field)
}

// Array calls element for each element. It must read or skip it.
func Array(d *jx.Decoder, element func(d *jx.Decoder) error) error {
	if d.Next() != jx.Array {
		return d.Skip()
	}
	return d.Arr(element)
}
