package codex

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/folder"
)

// dayDepth is how far below sessions/ the rollouts lie: year, month, day.
const dayDepth = 3

// walker lists rollouts, newest folder first.
type walker struct {
	tree   *folder.Tree // nil if Codex's folder cannot be opened
	roots  []string
	linked []string
	errs   []error
}

func (p *Provider) newWalker() *walker {
	tree, err := folder.Open(p.home, p.memo)
	w := &walker{tree: tree, roots: []string{p.liveDir(), p.archiveDir()}}
	w.note(err)
	return w
}

func (w *walker) close() {
	if w.tree != nil {
		w.tree.Close()
	}
}

// find returns the most current rollout that matches. It reads names only, and
// no further back than the last day that has a match.
func (w *walker) find(matches func(rollout) bool) (found rollout, ok bool) {
	w.walk(func(r rollout) bool {
		if !matches(r) {
			return false
		}
		if r.supersedes(found) {
			found = r
		}
		return true
	})
	return found, found.name != ""
}

// walk ends with the folder in which visit returns true.
func (w *walker) walk(visit func(rollout) bool) {
	if w.tree != nil && !slices.ContainsFunc(w.roots, func(root string) bool { return w.walkIn(root, dayDepth, visit) }) {
		w.tree.Remember()
	}
}

func (w *walker) walkIn(dir string, depth int, visit func(rollout) bool) (ended bool) {
	listing, err := w.tree.List(dir)
	if depth < dayDepth && (errors.Is(err, folder.ErrFile) || listing.IsLink && (!provider.Exists(dir) || !w.isNew(dir))) {
		return false
	}
	w.note(err)
	var others []string
	for name, path := range listing.All() {
		if r, ok := parseName(name, path); ok {
			ended = visit(r) || ended
		} else if depth > 0 {
			others = append(others, path)
		}
	}
	for _, path := range slices.Backward(others) {
		ended = ended || w.walkIn(path, depth-1, visit)
	}
	return ended
}

func (w *walker) note(err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.errs = append(w.errs, err)
	}
}

// isNew lets a walk follow each linked folder once.
func (w *walker) isNew(link string) bool {
	target := host.Real(link)
	if slices.Contains(w.linked, target) || host.Within(host.Real(filepath.Dir(link)), target) {
		return false
	}
	w.linked = append(w.linked, target)
	return true
}
