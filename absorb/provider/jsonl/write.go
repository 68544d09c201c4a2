package jsonl

import (
	"strings"
	"time"

	"github.com/go-faster/jx"
)

// Encoder writes compact JSON.
type Encoder struct{ jx.Encoder }

// Text writes a field that holds a string.
func (e *Encoder) Text(key, value string) {
	e.FieldStart(key)
	e.Str(value)
}

// Object writes an object: as a field, or with no key as a value.
func (e *Encoder) Object(key string, fields func()) {
	if key != "" {
		e.FieldStart(key)
	}
	e.ObjStart()
	fields()
	e.ObjEnd()
}

// List writes a field that holds an array.
func (e *Encoder) List(key string, elements func()) {
	e.FieldStart(key)
	e.ArrStart()
	elements()
	e.ArrEnd()
}

// Embed writes a field that holds valid JSON. A line break there can only be
// spacing, and would end the record.
func (e *Encoder) Embed(key, json string) {
	e.FieldStart(key)
	e.RawStr(strings.ReplaceAll(strings.ReplaceAll(json, "\n", ""), "\r", ""))
}

// Line returns a record and its line end, valid until the next call.
func (e *Encoder) Line(fields func()) []byte {
	e.Reset()
	e.Object("", fields)
	line := append(e.Bytes(), '\n')
	e.SetBytes(line) // keeps the buffer if it grew
	return line
}

// ObjectOf returns a JSON object with one field.
func ObjectOf(key, text string) string {
	var e Encoder
	e.Object("", func() { e.Text(key, text) })
	return e.String()
}

// Stamp formats a time as JavaScript does, and so as the CLIs do.
func Stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }
