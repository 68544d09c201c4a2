package provider

import (
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
)

// Value is a piece of JSON in a transcript. Formats drift, so a field that is missing or
// of another type is the zero Value, whose methods return zero values.
type Value struct {
	json string
	// file and offset say where the value lies, if it is in a file.
	file   *jsonl.File
	offset int64
}

// ParseValue returns JSON that lies in no file, such as a column of a database.
func ParseValue(json string) Value { return Value{json: strings.TrimSpace(json)} }

// Get follows keys and indexes that dots join, as in "message.content.0.text".
func (v Value) Get(path string) Value {
	for step := range strings.SplitSeq(path, ".") {
		v = v.member(step)
	}
	return v
}

func (v Value) member(name string) Value {
	if v.IsArray() {
		index, err := strconv.Atoi(name)
		for item := range v.Items() {
			if err == nil && index == 0 {
				return item
			}
			index--
		}
	}
	for key, value := range v.Fields() {
		if key == name {
			return value
		}
	}
	return Value{}
}

// next returns what follows an offset inside an object or an array, and where that ends.
func (v Value) next(from int) (Value, int) {
	start, end := jsonl.NextValue(v.json, from)
	return Value{v.json[start:end], v.file, v.offset + int64(start)}, end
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
func (v Value) Exists() bool { return v.json != "" && !v.IsNull() }

// IsArray reports an array.
func (v Value) IsArray() bool { return strings.HasPrefix(v.json, "[") }

// IsObject reports an object.
func (v Value) IsObject() bool { return strings.HasPrefix(v.json, "{") }

func (v Value) isString() bool { return strings.HasPrefix(v.json, `"`) }

// JSON returns the value as it is written.
func (v Value) JSON() string { return v.json }

// Text returns a string as valid UTF-8. It is a copy, so it does not keep its record in memory.
func (v Value) Text() string {
	if !v.isString() {
		return ""
	}
	return jsonl.Valid(jsonl.Unescape(v.json))
}

// Start is Text for the first bytes of a string, which spares decoding a long one.
func (v Value) Start(size int) string { return Value{json: v.json[:min(size, len(v.json))]}.Text() }

// IsNull reports an explicit null, where a missing value is neither that nor Exists.
func (v Value) IsNull() bool { return v.json == "null" }

// Bool reports the value true.
func (v Value) Bool() bool { return v.json == "true" }

// Int returns a number, without its fraction.
func (v Value) Int() int { return int(gjson.Parse(v.json).Int()) }

// Time reads an RFC 3339 string, or a number of seconds or milliseconds since 1970.
func (v Value) Time() time.Time {
	const largestSeconds = 1e11 // the year 5138; as milliseconds, 1973
	switch number := gjson.Parse(v.json).Num; {
	case v.isString():
		return jsonl.ParseTime([]byte(v.Text()))
	case number <= 0, number > 1000*largestSeconds:
		return time.Time{}
	case number < largestSeconds:
		return time.UnixMilli(int64(number * 1000)).UTC()
	default:
		return time.UnixMilli(int64(number)).UTC()
	}
}

// Items yields the elements of an array, except one that is cut off. Any other value is a list of one.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			if v.Exists() {
				yield(v)
			}
			return
		}
		item, end := v.next(1)
		for item.json != "" && end < len(v.json) && yield(item) {
			item, end = v.next(end)
		}
	}
}

// Fields yields the keys and values of an object. It passes over the object once, where
// each Get starts from its beginning.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for end := 1; v.IsObject(); {
			var key, value Value
			key, end = v.next(end)
			value, end = v.next(end)
			if value.json == "" || !yield(key.name(), value) {
				return
			}
		}
	}
}

// name is Text for a key. It makes no copy, unless the key has an escape.
func (v Value) name() string {
	if strings.Contains(v.json, `\`) {
		return v.Text()
	}
	return strings.Trim(v.json, `"`)
}

// Unquoted returns the JSON that a string holds. Any other value is returned as it is.
func (v Value) Unquoted() Value {
	if text := v.Text(); gjson.Valid(text) {
		return ParseValue(text)
	}
	return v
}

// Payload leaves the value in its file until it is needed. Its text is that of a string,
// the "text" fields of an array of blocks, or else the JSON.
func (v Value) Payload() session.Payload {
	if v.file != nil && v.Exists() {
		return session.Stored(v.file.Texts(), v.offset, len(v.json))
	}
	return v.PayloadOf(jsonl.Text)
}

// PayloadOf is Payload for a value whose text is what decode makes of its JSON. decode may
// drop the CLI's wrapping, but must add no words: a search looks at the JSON first.
func (v Value) PayloadOf(decode func(json []byte) string) session.Payload {
	switch {
	case !v.Exists():
		return session.Payload{}
	case v.file != nil:
		return session.Stored(v.file.Values(decode), v.offset, len(v.json))
	}
	return keepInMemory(v.json, decode)
}
