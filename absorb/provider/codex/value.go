package codex

import (
	"strconv"
	"time"
	"unsafe"

	"github.com/go-faster/jx"
	"github.com/tidwall/gjson"

	"session-absorb/absorb/internal/jsonl"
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

func (v value) isString() bool { return v.word() != nil }

func (v value) text() string {
	if !v.isString() {
		return ""
	}
	text, _ := jsonl.String(jx.DecodeBytes(v)) // a damaged string reads as far as it is whole
	return text
}

// start decodes the first few lines of a string.
func (v value) start() string {
	const length = 256
	if len(v) <= length || !v.isString() {
		return v.text()
	}
	return jsonl.Valid(gjson.ParseBytes(v[:length]).Str) // gjson takes a string that is cut off
}

// unquoted returns the JSON that a string holds. Any other value is returned as it is.
func (v value) unquoted() value {
	if !v.isString() {
		return v
	}
	return value(v.text())
}

func (v value) time() time.Time { return jsonl.ParseTime(v.word()) }

func (v value) number() int64 {
	if len(v) == 0 {
		return 0
	}
	number, _ := strconv.ParseInt(string(v), 10, 64)
	return number
}

func (v value) isArray() bool { return len(v) > 0 && v[0] == '[' }

func (v value) fields(yield func(key []byte, v value) bool) {
	d := jx.DecodeBytes(v)
	if d.Next() != jx.Object {
		return
	}
	fields, err := d.ObjIter()
	for err == nil && fields.Next() {
		var field value
		field, err = next(d)
		if err == nil && !yield(fields.Key(), field) {
			return
		}
	}
}

func (v value) elements(yield func(v value) bool) {
	d := jx.DecodeBytes(v)
	if d.Next() != jx.Array {
		return
	}
	elements, err := d.ArrIter()
	for err == nil && elements.Next() {
		var element value
		element, err = next(d)
		if err == nil && !yield(element) {
			return
		}
	}
}

// members yields the elements of an array, or an object's keys and values in turn. It is
// for bulky values, and relies on their record having been checked.
func (v value) members(yield func(value) bool) {
	text := unsafe.String(unsafe.SliceData(v), len(v)) // nothing keeps it
	for start, end := jsonl.NextValue(text, 1); start < end; start, end = jsonl.NextValue(text, end) {
		if !yield(v[start:end]) {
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
