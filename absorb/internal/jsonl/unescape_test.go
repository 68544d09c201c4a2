package jsonl

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzUnescapeAgreesWithADecoder(f *testing.F) {
	f.Add(`plain`)
	f.Add(`a\nb\t\"c\"\\\r\/\u00e9\n\\`)
	f.Add(`cut \`)
	f.Fuzz(func(t *testing.T, inside string) {
		Unescape(`"` + inside) // it must not panic
		literal := `"` + inside + `"`
		var want string
		if json.Unmarshal([]byte(literal), &want) != nil || !utf8.ValidString(inside) ||
			strings.Contains(strings.ToLower(inside), `\ud`) {
			return // decoders differ in how they replace what is not Unicode
		}
		if got := Unescape(literal); got != want {
			t.Errorf("%s became %q, want %q", literal, got, want)
		}
	})
}
