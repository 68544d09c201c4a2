package jsonl

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Unescape returns a copy of the text in a JSON string, which may be cut off. It copies whole runs
// between the usual escapes, where the libraries go byte by byte, and leaves the others to gjson.
func Unescape(json string) string {
	rest := json[1:closingQuote(json, 0)]
	var text strings.Builder
	text.Grow(len(rest))
	for {
		at := strings.IndexByte(rest, '\\')
		if at < 0 {
			text.WriteString(rest)
			return text.String()
		}
		text.WriteString(rest[:at])
		rest = rest[at:]
		if len(rest) < 2 || escapes[rest[1]] == 0 {
			text.WriteString(gjson.Parse(`"` + rest).Str)
			return text.String()
		}
		text.WriteByte(escapes[rest[1]])
		rest = rest[2:]
	}
}

var escapes = [256]byte{'"': '"', '\\': '\\', 'n': '\n', 'r': '\r', 't': '\t'}
