package absorb

import (
	"slices"
	"time"

	"session-absorb/absorb/session"
)

// Edits are the changes that one session made, kept for comparing with another's.
type Edits struct {
	Session Entry
	// byFile has the edits by their files' paths in the project's main work tree.
	byFile map[string][]Blamed
}

// ReadEdits reads a session for its edits.
func (l *Library) ReadEdits(e Entry) (Edits, error) {
	s, err := l.Read(e)
	if err != nil {
		return Edits{Session: e}, err
	}
	defer s.Close()
	return l.editsIn(e, s), nil
}

func (l *Library) editsIn(e Entry, s *session.Session) Edits {
	edits := Edits{Session: e, byFile: map[string][]Blamed{}}
	project := l.Catalog.Project(e.Cwd)
	mainPaths := map[string]string{}
	ref := e.Ref
	ref.Key = e.Key // an exported session has no Ref
	for _, edit := range editsIn(s, ref, "") {
		if edit.Rewound {
			continue
		}
		mainPath, isKnown := mainPaths[edit.Path]
		if !isKnown {
			mainPath = project.MainPath(edit.Path)
			mainPaths[edit.Path] = mainPath
		}
		edits.byFile[mainPath] = append(edits.byFile[mainPath], edit)
	}
	return edits
}

// changedWhen returns, in no order, the files with an edit at a time that isWanted accepts.
func (own Edits) changedWhen(isWanted func(time.Time) bool) []string {
	var paths []string
	for _, edits := range own.byFile {
		if slices.ContainsFunc(edits, func(edit Blamed) bool { return isWanted(edit.Time) }) {
			paths = append(paths, edits[0].Path)
		}
	}
	return paths
}

// SharedFile is a file that another session changed too, in any work tree of the project.
type SharedFile struct {
	// Path is the session's own.
	Path string
	With []Entry
}

// SharedWith returns, in no order, the files that one of others changed too since a time.
// Each of the two must have made an edit that the other lacks, and be of another thread.
// An edit that several hold was made by the one that Blame names, which may be among parents.
func (own Edits) SharedWith(others, parents []Edits, since time.Time) []SharedFile {
	isOwn := func(other Edits) bool { return other.Session.Key == own.Session.Key }
	others = slices.DeleteFunc(slices.Clone(others), isOwn)
	holders := slices.Concat(others, parents)
	var shared []SharedFile
	for mainPath, mine := range own.byFile {
		all := slices.Clone(mine)
		for _, holder := range holders {
			all = append(all, holder.byFile[mainPath]...)
		}
		if len(all) == len(mine) {
			continue
		}
		made := slices.DeleteFunc(dropCopies(all), func(edit Blamed) bool { return edit.Time.Before(since) })
		file := SharedFile{Path: mine[0].Path}
		for _, other := range others {
			theirs := other.byFile[mainPath]
			if theirs == nil || inOneThread(own.Session, other.Session) {
				continue
			}
			if lacksEditBy(theirs, own.Session.Key, made) && lacksEditBy(mine, other.Session.Key, made) {
				file.With = append(file.With, other.Session)
			}
		}
		if len(file.With) > 0 {
			shared = append(shared, file)
		}
	}
	return shared
}

// lacksEditBy reports that made has an edit by a session of which held has no copy.
func lacksEditBy(held []Blamed, maker session.Key, made []Blamed) bool {
	known := map[callIdentity]bool{}
	for _, edit := range held {
		for _, id := range edit.identities() {
			known[id] = true
		}
	}
	return slices.ContainsFunc(made, func(edit Blamed) bool {
		isKnown := func(id callIdentity) bool { return known[id] }
		return edit.Key == maker && !slices.ContainsFunc(edit.identities(), isKnown)
	})
}

func inOneThread(a, b Entry) bool { return liveSession(a) == liveSession(b) }

func liveSession(e Entry) session.Key {
	if e.ContinuedAs != nil {
		return e.ContinuedAs.Key
	}
	return e.Key
}
