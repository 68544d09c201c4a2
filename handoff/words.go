package handoff

import (
	"errors"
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
	name, rest, _ := strings.Cut(strings.Replace(note, "：", ": ", 1), ":")
	if first, others := cutWord(name); strings.EqualFold(first, "to") || strings.EqualFold(first, "for") {
		name = others
	}
	isAddress := rest == "" || unicode.IsSpace(rune(rest[0])) // unlike "codex:latest fails"
	cli, err := lib.CLINamed(withoutCourtesy(name))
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
	verb, object := cutWord(withoutCourtesy(text))
	return verb == "undo" && slices.Contains([]string{"", "it", "that", "last"}, object)
}

// CheckUndo refuses "undo 3", which would otherwise be saved as a note.
func CheckUndo(text string) error {
	verb, object := cutWord(withoutCourtesy(text))
	if _, err := ParseID(object); verb == "undo" && err == nil {
		return errors.New(`undo takes no number. "sa handoff undo" withdraws this session's last handoff`)
	}
	return nil
}

// withoutCourtesy makes "codex" of "Codex, please!".
func withoutCourtesy(text string) string {
	const marks = " .,!。！"
	text = strings.Trim(strings.ToLower(text), marks)
	return strings.Trim(strings.TrimSuffix(text, " please"), marks)
}

func cutWord(text string) (word, rest string) {
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimSpace(text[end:])
}
