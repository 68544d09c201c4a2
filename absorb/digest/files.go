package digest

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

const maxPath = 1000

// File is the net effect of a session on one file.
type File struct {
	session.Change
	Edits int `json:"edits"`
	// Turn is that of the last edit.
	Turn int `json:"turn"`
	// Transient is set for a file that was created and later removed.
	Transient bool `json:"transient,omitempty"`
	// Commit is the first to hold the file after the last edit, if it is clean now.
	Commit      string `json:"commit,omitempty"`
	Uncommitted bool   `json:"uncommitted,omitempty"`
	// Since says what has happened to it on disk after the session.
	Since string `json:"since,omitempty"`
	// AlsoBy names other sessions that changed it too.
	AlsoBy []string `json:"also_changed_by,omitempty"`

	editedAt time.Time
}

// addFiles folds the changes that landed into one entry for each file.
func (b *builder) addFiles() {
	index := map[string]int{}
	for position, c := range b.calls {
		if c.Kind == session.SubagentTool {
			continue // its calls are listed themselves
		}
		for _, change := range changes.Of(c.Call, b.header.Cwd) {
			b.edits = append(b.edits, position)
			b.apply(index, change, c.turn)
		}
	}
	changed := func(path string) bool {
		_, found := index[path]
		return found
	}
	for _, rewind := range b.session.Rewound {
		for _, change := range rewind.Changes {
			if rewind.After >= b.After && !changed(change.Path) {
				index[change.Path] = -1
				b.RewoundFiles = append(b.RewoundFiles, b.path(change.Path))
			}
		}
	}
	for _, c := range b.calls {
		if c.Status == session.Failed && len(c.Changes) > 0 && !changed(c.Changes[0].Path) {
			index[c.Changes[0].Path] = -1
			b.Dropped = append(b.Dropped, Quote{Turn: c.turn, Text: "An edit to " + b.path(b.Relative(c.Changes[0].Path)) + " failed; the file was not changed."})
		}
	}
	slices.SortStableFunc(b.Dropped, byTurn)
	b.Files = slices.DeleteFunc(b.Files, func(f File) bool { return f.Edits == 0 })
	for i := range b.Files {
		b.Files[i].Path, b.Files[i].From = b.path(b.Files[i].Path), b.path(b.Files[i].From)
	}
}

func (b *builder) apply(index map[string]int, change session.Change, turn int) {
	file := File{Change: change}
	if old, moved := index[change.From]; moved && change.From != change.Path {
		// The entry follows the file: what was added here and moved is still added.
		file.Edits, b.Files[old].Edits = b.Files[old].Edits, 0
		if was := b.Files[old]; was.Operation == session.Added || was.Operation == session.Renamed {
			file.Operation, file.From = was.Operation, was.From
		}
	}
	at, known := index[change.Path]
	if !known {
		at, index[change.Path] = len(b.Files), len(b.Files)
		b.Files = append(b.Files, File{})
	}
	switch was := b.Files[at]; {
	case was.Edits == 0 || change.Operation == session.Renamed:
	case change.Operation == session.Deleted:
		file.Transient = was.Operation == session.Added || was.Transient
	case was.Transient:
		file.Operation = session.Added
	case was.Operation == session.Deleted:
		file.Operation = session.Modified
	default:
		file.Change = was.Change
	}
	file.Edits += b.Files[at].Edits + 1
	if file.Turn = turn; turn > 0 {
		file.editedAt = b.session.Turns[turn-1].Time
	}
	b.Files[at] = file
	if change.Operation == session.Deleted && !known {
		b.removeBelow(change.Path)
	}
}

// removeBelow marks the files of a folder that was removed.
func (b *builder) removeBelow(folder string) {
	for i := range b.Files {
		if f := &b.Files[i]; f.Operation != session.Deleted && host.Within(f.Path, folder) {
			f.Transient, f.Operation, f.From = f.Operation == session.Added, session.Deleted, ""
		}
	}
}

// path is like line, but keeps runs of spaces, which a name may have.
func (q quoter) path(name string) string {
	return termtext.Clip(strings.ReplaceAll(q.masker.Text(termtext.Clean(name)), "\n", " "), maxPath)
}

// Relative shortens a path that lies in the session's folder.
func (d *Digest) Relative(path string) string {
	if cwd := d.header.Cwd; len(path) > len(cwd) && host.Within(filepath.FromSlash(path), filepath.FromSlash(cwd)) {
		return strings.TrimLeft(path[len(cwd):], `/\`)
	}
	return path
}

// NoteOverlap marks the files that another session, known as name, changed too.
func (d *Digest) NoteOverlap(name string, other *Digest) {
	theirs := make(map[string]bool, len(other.Files))
	for _, file := range other.Files {
		theirs[file.Path] = true
	}
	for i := range d.Files {
		if theirs[d.Files[i].Path] {
			d.Files[i].AlsoBy = append(d.Files[i].AlsoBy, name)
		}
	}
}
