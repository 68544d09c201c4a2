package absorb

import (
	"maps"
	"slices"
	"time"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/session"
)

// uniqueCallID is the length from which a call's id is taken to be random, unlike "call_1".
const uniqueCallID = 20

// Edits are the changes that one session made, kept for comparing with another's.
type Edits struct {
	Session Entry
	// byFile has the files by their paths in the project's main work tree.
	byFile map[string]*fileEdits
}

type fileEdits struct {
	path  string // as the session has it
	times map[editID]time.Time
}

// editID is the same for an edit and for its copies in forks and transfers.
type editID struct {
	call   string
	second int64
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
	edits := Edits{Session: e, byFile: map[string]*fileEdits{}}
	project := l.Catalog.Project(e.Cwd)
	byPath := map[string]*fileEdits{}
	fileAt := func(path string) *fileEdits {
		if byPath[path] == nil {
			byPath[path] = &fileEdits{path: path, times: map[editID]time.Time{}}
			edits.byFile[project.MainPath(path)] = byPath[path]
		}
		return byPath[path]
	}
	for _, turn := range s.Turns {
		for i := range turn.Calls {
			id := editID{call: turn.Calls[i].ID}
			if len(id.call) < uniqueCallID {
				id.second = turn.Time.Unix()
			}
			for _, change := range changes.Of(&turn.Calls[i], s.Cwd) {
				fileAt(change.Path).times[id] = turn.Time
			}
		}
	}
	return edits
}

// changedWhen returns, in no order, the files with an edit at a time that isWanted accepts.
func (own Edits) changedWhen(isWanted func(time.Time) bool) []string {
	var paths []string
	for _, file := range own.byFile {
		if slices.ContainsFunc(slices.Collect(maps.Values(file.times)), isWanted) {
			paths = append(paths, file.path)
		}
	}
	return paths
}

// SharedFile is a file that another session changed too, in any work tree of the project.
type SharedFile struct {
	// Path is the session's own, and MainPath that in the main work tree.
	Path, MainPath string
	With           []Entry
}

// SharedWith returns, in no order, the files that one of others changed too since a
// time. Each of the two must have an edit that the other lacks, and be of another thread.
func (own Edits) SharedWith(others []Edits, since time.Time) []SharedFile {
	var shared []SharedFile
	for mainPath, mine := range own.byFile {
		file := SharedFile{Path: mine.path, MainPath: mainPath}
		for _, other := range others {
			theirs := other.byFile[mainPath]
			if theirs == nil || inOneThread(own.Session, other.Session) {
				continue
			}
			if mine.hasEditMissingFrom(theirs, since) && theirs.hasEditMissingFrom(mine, since) {
				file.With = append(file.With, other.Session)
			}
		}
		if len(file.With) > 0 {
			shared = append(shared, file)
		}
	}
	return shared
}

func (f *fileEdits) hasEditMissingFrom(other *fileEdits, since time.Time) bool {
	for id, at := range f.times {
		if _, isCopy := other.times[id]; !isCopy && !at.Before(since) {
			return true
		}
	}
	return false
}

func inOneThread(a, b Entry) bool { return liveSession(a) == liveSession(b) }

func liveSession(e Entry) session.Key {
	if e.ContinuedAs != nil {
		return e.ContinuedAs.Key
	}
	return e.Key
}
