package termtext

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestCleanKeepsOnlyText(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[31mred\x1b[0m\r\n\tnext": "red\n\tnext",
		"\x1b]0;never ends\nstays":     "\nstays",
		"a\u202eb\u009bc\xff":          "abc\ufffd",
		"👩‍💻 ½":                        "👩‍💻 ½",
	} {
		if got := Clean(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestCutsAreValidAndWithinTheirLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, limit := strings.Repeat(rapid.String().Draw(t, "text"), 5), rapid.IntRange(1, 100).Draw(t, "limit")
		line := Line(text, limit)
		if utf8.RuneCountInString(line) > limit || strings.ContainsFunc(line, unicode.IsControl) {
			t.Fatalf("Line gave %q", line)
		}
		if ends := Ends(text, limit+40); len(ends) > limit+40 || !utf8.ValidString(ends) {
			t.Fatalf("Ends gave %q", ends)
		}
	})
}
