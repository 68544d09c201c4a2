package progress

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/absorb/shell"
	"session-absorb/absorb/termtext"
)

const (
	maxPath     = 1000
	maxUnlisted = 5
)

// File is the net effect of a session on one file.
type File struct {
	session.Change
	Edits int `json:"edits"`
	// Turn and EditedAt are those of the last edit.
	Turn     int       `json:"turn"`
	EditedAt time.Time `json:"-"`
	// Transient is set for a file that was created and later removed.
	Transient bool `json:"transient,omitempty"`
}

// versions is a file in git's three places. A version with no edits is the file as the session found it.
type versions struct {
	working, staged, committed File
	// revertedAt is the turn at which git last undid its edits.
	revertedAt int
}

// workTree follows the files that a session changes.
type workTree struct {
	cwd    string
	now    time.Time
	paths  []string // in the order of their first change
	byPath map[string]*versions
	// uncommitted holds the files that a git command can affect.
	uncommitted map[string]*versions
	failed      []Mention
	unlisted    []Mention
}

func newWorkTree(cwd string) *workTree {
	return &workTree{cwd: cwd, byPath: map[string]*versions{}, uncommitted: map[string]*versions{}}
}

// readStep applies one command of a script, and returns how many edits it made.
func (w *workTree) readStep(step changes.Step, committed bool, turn int) (edits int) {
	edits = w.change(step.Changes, turn)
	if step.Unlisted {
		w.unlisted = append(w.unlisted, Mention{turn, step.String()})
		edits++
	}
	git, isGit := step.Git()
	switch {
	case !isGit:
	case git.Program() == "commit" && committed:
		w.commit(git)
	case !step.Took && !committed:
	case git.Program() == "add":
		w.stage(git)
	case git.Program() == "checkout", git.Program() == "restore":
		source, paths := changes.Restored(git)
		if source == "" || source == "HEAD" {
			edits += w.restore(w.matching(git.Dir, paths), source == "HEAD", turn)
		}
	case git.Program() == "reset" && git.Has("--hard"):
		edits += w.restore(w.inRepository(git.Dir), true, turn)
	}
	return edits
}

// change applies changes, and counts those that can alter the result of a check.
func (w *workTree) change(list []session.Change, turn int) (edits int) {
	for _, change := range list {
		w.changeOne(change, turn)
		if !changes.IsScratch(change.Path, w.cwd) && !InGitFolder(change.Path) {
			edits++
		}
	}
	return edits
}

// InGitFolder reports a path among git's own files.
func InGitFolder(path string) bool { return strings.Contains(filepath.ToSlash(path), "/.git/") }

func (w *workTree) changeOne(change session.Change, turn int) {
	next := File{Change: change, Edits: 1, Turn: turn, EditedAt: w.now}
	if old := w.byPath[change.From]; old != nil && change.From != change.Path {
		// The entry follows the file: what was added here and moved is still added.
		next.Edits += old.working.Edits
		if was := old.working; was.Operation == session.Added || was.Operation == session.Renamed {
			next.Operation, next.From = was.Operation, was.From
		}
		*old = versions{}
	}
	file := w.byPath[change.Path]
	if file == nil {
		if change.Operation == session.Deleted {
			w.removeBelow(change.Path)
		}
		file = new(versions)
		w.byPath[change.Path] = file
		w.paths = append(w.paths, change.Path)
	}
	switch was := file.working; {
	case was.Edits == 0:
	case change.Operation == session.Renamed:
		if was.Operation == session.Modified || was.Operation == session.Deleted && !was.Transient {
			next.Change = session.Change{Path: change.Path, Operation: session.Modified}
		}
	case change.Operation == session.Deleted:
		next.Transient = was.Operation == session.Added || was.Transient
	case was.Transient:
		next.Operation = session.Added
	case was.Operation == session.Deleted:
		next.Operation = session.Modified
	default:
		next.Change = was.Change
	}
	next.Edits += file.working.Edits
	file.working = next
	w.uncommitted[change.Path] = file
}

// noteRead takes back the deletion of a file that was read afterwards, which some program wrote again.
func (w *workTree) noteRead(path string) {
	file := w.byPath[path]
	if file == nil || file.working.Operation != session.Deleted {
		return
	}
	file.working.Operation = session.Modified
	if file.working.Transient {
		file.working.Operation = session.Added
	}
	file.working.Transient = false
}

// changedElsewhere returns the ends, from each separator on, of the paths changed in other checkouts.
func (w *workTree) changedElsewhere() map[string]bool {
	ends := map[string]bool{}
	for path, file := range w.byPath {
		if file.working.Edits == 0 || host.Within(path, w.cwd) || changes.IsScratch(path, w.cwd) {
			continue
		}
		for i := range len(path) {
			if path[i] == '/' || path[i] == '\\' {
				ends[path[i:]] = true
			}
		}
	}
	return ends
}

// wasMistyped reports a failed edit outside the project, to a name that was then edited inside it.
func (w *workTree) wasMistyped(failed Mention) bool {
	return !host.Within(failed.Text, w.cwd) && slices.ContainsFunc(w.paths, func(path string) bool {
		return filepath.Base(path) == filepath.Base(failed.Text) && w.byPath[path].working.Turn >= failed.Turn
	})
}

// removeBelow marks the files of a folder that was removed.
func (w *workTree) removeBelow(folder string) {
	for path, versions := range w.byPath {
		file := &versions.working
		if file.Edits > 0 && file.Operation != session.Deleted && host.Within(path, folder) {
			file.Transient = file.Operation == session.Added
			file.Change = session.Change{Path: path, Operation: session.Deleted}
		}
	}
}

// matching returns the uncommitted files at or below paths.
func (w *workTree) matching(dir string, paths []string) []*versions {
	var found []*versions
	for _, name := range paths {
		target := shell.Resolve(dir, name)
		if file := w.uncommitted[target]; file != nil {
			found = append(found, file)
			continue
		}
		for path, file := range w.uncommitted {
			if host.Within(path, target) {
				found = append(found, file)
			}
		}
	}
	return found
}

// inRepository returns the uncommitted files that a command on a whole repository reaches from dir.
func (w *workTree) inRepository(dir string) []*versions {
	if host.Within(dir, w.cwd) {
		dir = w.cwd
	}
	return w.matching(dir, []string{"."})
}

func (w *workTree) stage(git shell.Step) {
	paths := git.Operands()
	files := w.matching(git.Dir, paths)
	// Where the paths are not known, taking all as staged means that fewer are called reverted.
	if len(paths) == 0 || strings.ContainsAny(strings.Join(paths, ""), shell.Unknown+"*") {
		files = w.inRepository(git.Dir)
	}
	for _, file := range files {
		file.staged = file.working
	}
}

func (w *workTree) commit(git shell.Step) {
	takesAll := git.Has("-a", "-am", "--all")
	for _, file := range w.matching(git.Dir, git.Operands("-m", "-am", "-qm", "-F")) {
		file.staged = file.working
	}
	for _, file := range w.inRepository(git.Dir) {
		if takesAll && !file.isUntracked() {
			file.staged = file.working
		}
		file.committed = file.staged
	}
	maps.DeleteFunc(w.uncommitted, func(_ string, file *versions) bool { return file.committed == file.working })
}

func (v *versions) isUntracked() bool {
	return v.staged.Edits == 0 && (v.working.Operation == session.Added || v.working.Transient)
}

// restore undoes edits since the index, or since the last commit, and returns how many files that changed.
func (w *workTree) restore(files []*versions, fromCommit bool, turn int) (changed int) {
	for _, file := range files {
		if file.isUntracked() {
			continue
		}
		if fromCommit {
			file.staged = file.committed
		}
		if file.working != file.staged {
			file.working = file.staged
			file.revertedAt = turn
			changed++
		}
	}
	return changed
}

// report fills in the lists of files.
func (w *workTree) report(p *Progress, rewinds []session.Rewind, after int, text cleaner) {
	p.Files = []File{}
	for _, path := range w.paths {
		file := w.byPath[path].working
		if file.Edits > 0 {
			file.Path, file.From = text.path(file.Path), text.path(file.From)
			p.Files = append(p.Files, file)
		} else if turn := w.byPath[path].revertedAt; turn > 0 {
			p.Reverted = append(p.Reverted, Mention{turn, text.path(path)})
		}
	}

	if len(p.Reverted) > 0 {
		// Edits that were carried to another checkout before the revert were not given up.
		elsewhere := w.changedElsewhere()
		p.Reverted = slices.DeleteFunc(p.Reverted, func(file Mention) bool {
			return elsewhere[strings.TrimPrefix(file.Text, w.cwd)]
		})
	}

	listed := map[string]bool{}
	isNew := func(name string) bool {
		wasListed := listed[name]
		listed[name] = true
		return !wasListed && w.byPath[name] == nil
	}
	p.RewoundFiles = []string{}
	for _, rewind := range rewinds {
		for _, change := range rewind.Changes {
			if rewind.After >= after && isNew(change.Path) {
				p.RewoundFiles = append(p.RewoundFiles, text.path(change.Path))
			}
		}
	}
	for _, edit := range w.failed {
		if isNew(edit.Text) && !w.wasMistyped(edit) {
			p.FailedEdits = append(p.FailedEdits, Mention{edit.Turn, text.path(edit.Text)})
		}
	}
	for _, command := range slices.Backward(w.unlisted) {
		if len(p.UnlistedEdits) < maxUnlisted && isNew(command.Text) {
			p.UnlistedEdits = append(p.UnlistedEdits, Mention{command.Turn, text.line(command.Text)})
		}
	}
}

// path is like line, but keeps runs of spaces, which a name may have.
func (c cleaner) path(name string) string {
	return termtext.Clip(strings.ReplaceAll(c.clean(name), "\n", " "), maxPath)
}
