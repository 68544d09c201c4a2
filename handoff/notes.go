package handoff

import (
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
)

// MaxNote is the longest note, in bytes.
const MaxNote = 64 << 10

// Notes are what the sender typed.
type Notes struct {
	Done, Pending, Blocked []string
	// DerivePending adds the session's open work to Pending.
	DerivePending bool
}

func checkNote(flag, note string) error {
	switch {
	case len(note) > MaxNote:
		return fmt.Errorf("the %s text is longer than %d KiB. Shorten it, or put it in a file and name that",
			flag, MaxNote>>10)
	case strings.TrimSpace(termtext.Clean(note)) == "":
		return fmt.Errorf("the %s text is empty. Write something, or leave it out", flag)
	}
	return nil
}

func (n Notes) check() error {
	for _, list := range NoteLists(store.Notes{Done: n.Done, Pending: n.Pending, Blocked: n.Blocked}) {
		for _, note := range list.Notes {
			if err := checkNote("--"+strings.ToLower(list.Heading), note); err != nil {
				return err
			}
		}
	}
	return nil
}

func masked(lib *absorb.Library, notes store.Notes) store.Notes {
	for _, list := range []*[]string{&notes.Done, &notes.Pending, &notes.Blocked} {
		cleaned := make([]string, len(*list))
		for i, note := range *list {
			cleaned[i] = lib.Clean(note)
		}
		*list = cleaned
	}
	return notes
}

// complete masks the notes, and fills in those that were left to the session.
func (n Notes) complete(lib *absorb.Library, digest absorb.Digest) store.Notes {
	notes := masked(lib, store.Notes{Done: n.Done, Pending: n.Pending, Blocked: n.Blocked})
	none := len(n.Done)+len(n.Pending)+len(n.Blocked) == 0
	var done, pending []string
	if request, unfinished := digest.Unfinished(); unfinished {
		pending = append(pending, request.Text)
	}
	for _, task := range digest.Tasks {
		if task.Status == session.Completed {
			done = append(done, task.Text)
		} else {
			pending = append(pending, task.Text)
		}
	}
	for _, check := range digest.Checks {
		if check.Failing() {
			pending = append(pending, "Still failing: "+check.Command)
		}
	}
	if none && len(done) > 0 {
		notes.Done = done
		notes.Derived = append(notes.Derived, "done")
	}
	if (none || n.DerivePending) && len(pending) > 0 {
		notes.Pending = append(notes.Pending, pending...)
		notes.Derived = append(notes.Derived, "pending")
	}
	return notes
}

// NoteList is the notes of one kind.
type NoteList struct {
	// Heading says which kind, and whether they were derived.
	Heading string
	Notes   []string
}

// NoteLists returns the kinds of note that a handoff has, in order.
func NoteLists(notes store.Notes) []NoteList {
	lists := []NoteList{{"Done", notes.Done}, {"Pending", notes.Pending}, {"Blocked", notes.Blocked}}
	for i, list := range lists {
		if slices.Contains(notes.Derived, strings.ToLower(list.Heading)) {
			lists[i].Heading += " (derived from the session)"
		}
	}
	return slices.DeleteFunc(lists, func(list NoteList) bool { return len(list.Notes) == 0 })
}

// NotesMarkdown renders notes as sections. The further lines of a note are
// indented too deep to open a section or a fence.
func NotesMarkdown(notes store.Notes) string {
	var text strings.Builder
	for _, list := range NoteLists(notes) {
		text.WriteString("\n## " + list.Heading + "\n")
		for _, note := range list.Notes {
			text.WriteString("- " + strings.ReplaceAll(note, "\n", "\n      ") + "\n")
		}
	}
	return text.String()
}
