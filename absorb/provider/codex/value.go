package codex

import (
	"bytes"
	"strconv"
	"sync"
	"time"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider/jsonl"
)

// value is undecoded JSON, a slice of the line that holds it. It is empty for a
// field that is absent or null. A value of an unexpected type reads as empty.
type value []byte

// is compares with a word that needs no escaping.
func (v value) is(word string) bool { return string(v.word()) == word }

// word is a string as it was written, without its quotes.
func (v value) word() []byte {
	if len(v) < 2 || v[0] != '"' {
		return nil
	}
	return v[1 : len(v)-1]
}

// buffers spare decoding the garbage of growing one for each string.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (v value) text() string {
	if word := v.word(); bytes.IndexByte(word, '\\') < 0 {
		return jsonl.Valid(string(word))
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer, _ = jx.DecodeBytes(v).StrAppend((*buffer)[:0])
	return jsonl.Valid(string(*buffer))
}

func (v value) number() int64 {
	if len(v) == 0 {
		return 0
	}
	number, _ := strconv.ParseInt(string(v), 10, 64)
	return number
}

func (v value) isArray() bool { return len(v) > 0 && v[0] == '[' }

// decoder takes one from jx's pool, to which the caller returns it.
func (v value) decoder() *jx.Decoder {
	d := jx.GetDecoder()
	d.ResetBytes(v)
	return d
}

func (v value) fields(yield func(key []byte, v value) bool) {
	if len(v) == 0 {
		return
	}
	d := v.decoder()
	defer jx.PutDecoder(d)
	if d.Next() != jx.Object {
		return
	}
	for fields, err := d.ObjIter(); err == nil && fields.Next(); {
		var field value
		if field, err = next(d); err == nil && !yield(fields.Key(), field) {
			return
		}
	}
}

func (v value) elements(yield func(v value) bool) {
	if len(v) == 0 {
		return
	}
	d := v.decoder()
	defer jx.PutDecoder(d)
	if d.Next() != jx.Array {
		return
	}
	for elements, err := d.ArrIter(); err == nil && elements.Next(); {
		var element value
		if element, err = next(d); err == nil && !yield(element) {
			return
		}
	}
}

func (v value) get(name string) value {
	for key, field := range v.fields {
		if string(key) == name {
			return field
		}
	}
	return nil
}

func next(d *jx.Decoder) (value, error) {
	if d.Next() == jx.Null {
		return nil, d.Null()
	}
	raw, err := d.Raw()
	return value(raw), err
}

func parseTime(v value) time.Time { return jsonl.ParseTime(v.word()) }

func leadingNumber(data []byte) value {
	return data[:len(data)-len(bytes.TrimLeft(data, "-0123456789"))]
}
