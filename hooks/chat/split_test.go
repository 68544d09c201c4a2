package chat

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string][]string{
		"":                                    nil,
		`--done "API routes done" --x='a b'`:  {"--done", "API routes done", "--x=a b"},
		`what's the user's goal?`:             {"what's", "the", "user's", "goal?"},
		`the users' and admins' pages`:        {"the", "users'", "and", "admins'", "pages"},
		`'tis --note "it's"`:                  {"'tis", "--note", "it's"},
		`--note 'it's "fine"'`:                {"--note", `it's "fine"`},
		`--note 'it'\''s'`:                    {"--note", "it's"},
		"$(touch x); `id` | a > b # c *":      {"$(touch", "x);", "`id`", "|", "a", ">", "b", "#", "c", "*"},
		"\"a, \\\"b\\\" $HOME `c`\r\n\nd 🎉\"": {"a, \"b\" $HOME `c`\n\nd 🎉"},
		`--cwd C:\Users\dev\ x "a\nb" \`:      {"--cwd", `C:\Users\dev x`, `a\nb`, `\`},
		`the 27" monitor`:                     {"the", `27"`, "monitor"},
		`--done the 27" one`:                  {"--done", "the", `27"`, "one"},
		`--done ""`:                           {"--done", ""},
	} {
		if got, err := Split(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s\n got %q, %v\nwant %q", text, got, err, want)
		}
	}
}

func TestSplitRefuses(t *testing.T) {
	for text, want := range map[string]string{
		`--done "open --pending x`:     "not closed",
		strings.Repeat("x", MaxText+1): "256 KiB",
	} {
		if _, err := Split(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// A note survives either kind of quoting, whatever it holds.
func FuzzQuotedNotesArriveUnchanged(f *testing.F) {
	for _, note := range []string{"it's", `say "hi"`, "$(touch x); `id`", "a,b\nc 🎉", `C:\dir\`, `\'`, "'", "a'b' 'c"} {
		f.Add(note)
	}
	f.Fuzz(func(t *testing.T, note string) {
		_, _ = Split(note) // must not panic
		if !utf8.ValidString(note) || strings.ContainsAny(note, "\x00\x01\r") || len(note) > MaxText/8 {
			return
		}
		for _, quoted := range []string{
			`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(note) + `"`,
			"'" + strings.ReplaceAll(note, "'", `'\''`) + "'",
		} {
			if got, err := Split("--note " + quoted); err != nil || !slices.Equal(got, []string{"--note", note}) {
				t.Fatalf("%s gave %q, %v", quoted, got, err)
			}
		}
	})
}
