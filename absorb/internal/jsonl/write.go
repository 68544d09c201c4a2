package jsonl

import (
	"encoding/json"
	"io"
	"strings"
	"time"
)

// NewEncoder writes a record on each line as the CLIs do: compact, and with "<" as it is.
func NewEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}

// Encode returns plain data, such as strings and structs of them, as NewEncoder writes it.
func Encode(value any) string {
	var text strings.Builder
	_ = NewEncoder(&text).Encode(value) // plain data always encodes
	return strings.TrimSuffix(text.String(), "\n")
}

// ObjectOf returns a JSON object with one field.
func ObjectOf(key, text string) string { return Encode(map[string]string{key: text}) }

// Stamp formats a time as JavaScript does, and so as the CLIs do.
func Stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }
