package provider

import (
	"iter"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// Value is a piece of JSON in a transcript. Formats drift, so a field that is missing or
// of another type is the zero Value, whose methods return zero values.
type Value struct {
	json gjson.Result
	// file and offset say where the record lies, if it is in a file.
	file   *jsonl.File
	offset int64
}

// ParseValue returns JSON that lies in no file, such as a column of a database.
func ParseValue(json string) Value { return Value{json: gjson.Parse(json)} }

// Get follows keys and indexes that dots join, as in "message.content.0.text".
func (v Value) Get(path string) Value {
	v.json = v.json.Get(path)
	return v
}

// First returns the value at the first of some paths that has one. Spaces part them.
func (v Value) First(paths string) Value {
	for path := range strings.FieldsSeq(paths) {
		if found := v.Get(path); found.Exists() {
			return found
		}
	}
	return Value{}
}

// Exists reports a value that is there and is not null.
func (v Value) Exists() bool { return v.json.Type != gjson.Null }

// IsArray reports an array.
func (v Value) IsArray() bool { return v.json.IsArray() }

// IsObject reports an object.
func (v Value) IsObject() bool { return v.json.IsObject() }

// JSON returns the value as it is written.
func (v Value) JSON() string { return v.json.Raw }

// Text returns a string as valid UTF-8. It is a copy, so it does not keep its record in memory.
func (v Value) Text() string {
	if v.json.Type != gjson.String {
		return ""
	}
	return strings.Clone(jsonl.Valid(v.json.Str))
}

// IsNull reports an explicit null, where a missing value is neither that nor Exists.
func (v Value) IsNull() bool { return v.json.Raw == "null" }

// Bool reports the value true.
func (v Value) Bool() bool { return v.json.Type == gjson.True }

// Int returns a number, without its fraction.
func (v Value) Int() int { return int(v.json.Int()) }

// Time reads an RFC 3339 string, or a number of seconds or milliseconds since 1970.
func (v Value) Time() time.Time {
	const largestSeconds = 1e11 // the year 5138; as milliseconds, 1973
	switch number := v.json.Num; {
	case v.json.Type == gjson.String:
		return jsonl.ParseTime([]byte(v.json.Str))
	case number <= 0, number > 1000*largestSeconds:
		return time.Time{}
	case number < largestSeconds:
		return time.UnixMilli(int64(number * 1000)).UTC()
	default:
		return time.UnixMilli(int64(number)).UTC()
	}
}

// Items yields the elements of an array. Any other value is a list of one.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			_ = v.Exists() && yield(v)
			return
		}
		v.json.ForEach(func(_, item gjson.Result) bool { return yield(Value{item, v.file, v.offset}) })
	}
}

// Fields yields the keys and values of an object. It passes over the object once, where
// each Get starts from its beginning.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.IsObject() {
			v.json.ForEach(func(key, item gjson.Result) bool { return yield(key.Str, Value{item, v.file, v.offset}) })
		}
	}
}

// Unquoted returns the JSON that a string holds. Any other value is returned as it is.
func (v Value) Unquoted() Value {
	if v.json.Type == gjson.String && gjson.Valid(v.json.Str) {
		return ParseValue(v.json.Str)
	}
	return v
}

// Payload leaves the value in its file until it is needed. Its text is that of a string,
// the "text" fields of an array of blocks, or else the JSON.
func (v Value) Payload() session.Payload {
	if v.isInFile() {
		return session.Stored(v.file.Texts(), v.offset+int64(v.json.Index), len(v.json.Raw))
	}
	return v.PayloadOf(jsonl.Text)
}

// PayloadOf is Payload for a value whose text is what decode makes of its JSON. decode may
// drop the CLI's wrapping, but must add no words: a search looks at the JSON first.
func (v Value) PayloadOf(decode func(json []byte) string) session.Payload {
	switch {
	case !v.Exists():
		return session.Payload{}
	case v.isInFile():
		return session.Stored(v.file.Values(decode), v.offset+int64(v.json.Index), len(v.json.Raw))
	}
	return keepInMemory(v.json.Raw, decode)
}

// isInFile is false of what a query computed, to which gjson gives no index.
func (v Value) isInFile() bool { return v.file != nil && v.Exists() && v.json.Index > 0 }
