package absorb

import (
	"context"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/host"
	"session-absorb/absorb/internal/repo"
	"session-absorb/absorb/session"
)

// maxNames bounds the renames that are followed.
const maxNames = 50

// fileNames are the names that one file has had. Within its repository a name is
// relative to the work tree, so that all worktrees agree on it.
type fileNames struct {
	project *catalog.Project
	locate  func(recorded string) string
	names   []formerName
	byPath  map[string]string
}

// formerName stood for the file until a time, which is zero for its present name.
type formerName struct {
	name  string
	until time.Time
}

func (l *Library) fileNames(ctx context.Context, path string) *fileNames {
	dir := filepath.Dir(path)
	f := &fileNames{project: l.Catalog.Project(dir), locate: l.Catalog.Locator(), byPath: map[string]string{}}
	f.names = []formerName{{name: f.nameOf(path)}}
	if tree, inGit := repo.Find(dir); inGit {
		// Without git, the renames that sessions made are still followed.
		renames, _ := tree.Renames(ctx, l.Env, path)
		for _, rename := range renames {
			f.add(formerName{f.nameOf(rename.From), rename.Time.Add(time.Second)}) // git drops the fraction
		}
	}
	return f
}

func (f *fileNames) add(name formerName) {
	if len(f.names) < maxNames && !slices.Contains(f.names, name) {
		f.names = append(f.names, name)
	}
}

// baseNames yields each base name once, those added meanwhile too.
func (f *fileNames) baseNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{}
		for i := 0; i < len(f.names); i++ {
			base := filepath.Base(f.names[i].name)
			if !seen[base] && !yield(base) {
				return
			}
			seen[base] = true
		}
	}
}

// nameOf returns "" for a path whose folder the transcript does not give.
func (f *fileNames) nameOf(path string) string {
	name, known := f.byPath[path]
	if known {
		return name
	}
	if located := f.locate(path); filepath.IsAbs(located) {
		name = host.Real(located)
	}
	if name != "" && f.project.Git {
		name = withoutRemovedWorktree(f.project.MainRoot(), f.project.Relative(name))
	}
	f.byPath[path] = name
	return name
}

// withoutRemovedWorktree takes the start off a name such as .tool/worktrees/NAME/send.go, if that
// folder is gone. Git keeps no trace of it, and it may have gone before we ever saw it.
func withoutRemovedWorktree(root, name string) string {
	const separator = string(filepath.Separator)
	const marker = "worktrees" + separator
	before, after, found := strings.Cut(name, marker)
	worktree, rest, inside := strings.Cut(after, separator)
	if found && inside && strings.HasPrefix(before, ".") && host.IsGone(filepath.Join(root, before+marker+worktree)) {
		return rest
	}
	return name
}

// addEndingIn adds the edited files of a project whose paths end in a relative one.
func (f *fileNames) addEndingIn(ending string, edits []Blamed, project *catalog.Project) {
	for _, b := range edits {
		if endsIn(b.Path, ending) && project.Holds(filepath.Dir(f.locate(b.Path))) {
			f.add(formerName{name: f.nameOf(b.Path)})
		}
	}
}

// endsIn is true of "send.go" and "worker/send.go" for /src/worker/send.go, but not of "./send.go".
func endsIn(path, ending string) bool {
	return strings.HasSuffix(filepath.ToSlash(path), "/"+filepath.ToSlash(ending))
}

// followRenames adds the names that edits say the file had before.
func (f *fileNames) followRenames(edits []Blamed) {
	for count := 0; count < len(f.names); {
		count = len(f.names)
		for _, b := range edits {
			if b.Operation == session.Renamed && f.had(b.Path, b.Time) {
				f.add(formerName{f.nameOf(b.From), b.Time})
			}
		}
	}
}

func (f *fileNames) had(path string, at time.Time) bool {
	name := f.nameOf(path)
	return name != "" && slices.ContainsFunc(f.names, func(n formerName) bool {
		return n.name == name && (n.until.IsZero() || !at.After(n.until))
	})
}

func (f *fileNames) concerns(b Blamed) bool { return f.had(b.Path, b.Time) || f.had(b.From, b.Time) }
