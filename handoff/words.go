package handoff

import (
	"slices"
	"strings"
	"unicode"

	"session-absorb/absorb"
)

// AddWords adds to the request what the user typed without flags: a note of what is
// pending, the CLI that it is for, or that CLI with a colon and then the note. Only those
// exact forms open a CLI, so "codex broke the build" is a note.
func (r *Request) AddWords(lib *absorb.Library, text string) {
	note := strings.TrimSpace(text)
	name, rest, _ := strings.Cut(note, ":")
	if first, others := cutWord(name); strings.EqualFold(first, "to") || strings.EqualFold(first, "for") {
		name = others
	}
	isAddress := rest == "" || unicode.IsSpace(rune(rest[0])) // unlike "codex:latest fails"
	cli, err := lib.CLINamed(strings.TrimRight(name, ". "))
	if err == nil && isAddress && r.Target.CLI == "" {
		r.Target.CLI = cli.Source
		r.launchIsOptional = true
		note = strings.TrimSpace(rest)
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
