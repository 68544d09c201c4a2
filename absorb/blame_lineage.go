package absorb

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/repo"
	"session-absorb/absorb/session"
)

// maxNames bounds the renames that are followed.
const maxNames = 50

// lineage is the names that one file has had. Within its repository a name is
// relative to the work tree, so that all worktrees agree on it.
type lineage struct {
	roots []string // of the repository's worktrees, the longest first
	names []formerName
	known map[string]string // names by path
}

// formerName stood for the file until a time, which is zero for its present name.
type formerName struct {
	name  string
	until time.Time
}

func newLineage(ctx context.Context, env host.Env, path string) *lineage {
	f := &lineage{known: map[string]string{}}
	tree, inGit := repo.Find(filepath.Dir(path))
	if inGit {
		f.roots = tree.Worktrees()
		slices.SortFunc(f.roots, func(a, b string) int { return len(b) - len(a) })
	}
	f.names = []formerName{{name: f.nameOf(path)}}
	if inGit {
		// Without git, the renames that sessions made are still followed.
		renames, _ := tree.Renames(ctx, env, path)
		for _, rename := range renames {
			f.add(formerName{f.nameOf(rename.From), rename.Time.Add(time.Second)}) // git drops the fraction
		}
	}
	return f
}

func (f *lineage) add(name formerName) {
	if len(f.names) < maxNames && !slices.Contains(f.names, name) {
		f.names = append(f.names, name)
	}
}

// baseNames yields each base name once, those added meanwhile too.
func (f *lineage) baseNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{}
		for i := 0; i < len(f.names); i++ {
			if base := filepath.Base(f.names[i].name); !seen[base] {
				if seen[base] = true; !yield(base) {
					return
				}
			}
		}
	}
}

func (f *lineage) nameOf(path string) string {
	name, ok := f.known[path]
	if ok || !filepath.IsAbs(path) {
		return name
	}
	name = host.Real(path)
	for _, root := range f.roots {
		if host.Within(name, root) && name != root {
			name, _ = filepath.Rel(removedWorktree(root, name), name)
			break
		}
	}
	f.known[path] = name
	return name
}

// removedWorktree returns the root of the worktree in which path lay, if that was
// one such as ROOT/.tool/worktrees/NAME, of which git keeps no trace. Else it returns root.
func removedWorktree(root, path string) string {
	const marker = "worktrees" + string(filepath.Separator)
	before, after, found := strings.Cut(path[len(root):], marker)
	name, _, inside := strings.Cut(after, string(filepath.Separator))
	if found && inside && strings.HasPrefix(before, string(filepath.Separator)+".") {
		if _, err := os.Stat(root + before + marker + name); err != nil {
			return root + before + marker + name
		}
	}
	return root
}

// followRenames adds the names that edits say the file had before.
func (f *lineage) followRenames(edits []Blamed) {
	for count := 0; count < len(f.names); {
		count = len(f.names)
		for _, b := range edits {
			if b.Operation == session.Renamed && f.had(b.Path, b.Time) {
				f.add(formerName{f.nameOf(b.From), b.Time})
			}
		}
	}
}

func (f *lineage) had(path string, at time.Time) bool {
	name := f.nameOf(path)
	return name != "" && slices.ContainsFunc(f.names, func(n formerName) bool {
		return n.name == name && (n.until.IsZero() || !at.After(n.until))
	})
}

func (f *lineage) concerns(b Blamed) bool { return f.had(b.Path, b.Time) || f.had(b.From, b.Time) }
