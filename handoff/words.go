package handoff

import (
	"slices"
	"strings"
	"unicode"

	"session-absorb/absorb"
)

// AddWords adds to the request what the user typed without flags: a note of what is
// pending, the CLI that it is for, or that CLI and then the note.
func (r *Request) AddWords(lib *absorb.Library, text string) {
	note := strings.TrimSpace(text)
	name, rest := cutWord(note)
	addressed := strings.EqualFold(name, "to") || strings.EqualFold(name, "for")
	if addressed {
		name, rest = cutWord(rest)
	}
	bareName := strings.TrimRight(name, ":,.")
	addressed = addressed || bareName != name || rest == ""

	cli, err := lib.CLINamed(bareName)
	// In a session of Claude Code, "claude forgot the tests" is only a note.
	if err == nil && r.Target.CLI == "" && (addressed || cli.Source != r.Session.Source) {
		r.Target.CLI = cli.Source
		r.launchIsOptional = true
		note = rest
	}
	if note != "" {
		r.Notes.Pending = append([]string{note}, r.Notes.Pending...)
	}
}

// IsUndo reports words that ask to withdraw the last handoff, and are no note.
func IsUndo(text string) bool {
	verb, object := cutWord(strings.ToLower(strings.Trim(text, " .!")))
	return verb == "undo" && slices.Contains([]string{"", "it", "that", "last"}, object)
}

func cutWord(text string) (word, rest string) {
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimSpace(text[end:])
}
