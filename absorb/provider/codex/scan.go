package codex

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/folder"
	"session-absorb/absorb/session"
)

const (
	nameTime = "2006-01-02T15-04-05"
	// dayDepth is how far below sessions/ the rollouts lie: year, month, day.
	dayDepth = 3
)

// rollout is a file named rollout-TIME-THREAD[_ID].jsonl[.zst].
type rollout struct {
	dir, name string
	thread    string
	// id is what other rollouts refer to this one by. A thread's first has the
	// thread's id; each rewind adds a file with a new one.
	id string
}

func parseName(dir, name string) (r rollout, ok bool) {
	stem, prefixed := strings.CutPrefix(name, "rollout-")
	stem, suffixed := strings.CutSuffix(strings.TrimSuffix(stem, ".zst"), ".jsonl")
	if !prefixed || !suffixed || len(stem) <= len(nameTime)+1 || stem[len(nameTime)] != '-' {
		return rollout{}, false
	}
	thread, id, _ := strings.Cut(stem[len(nameTime)+1:], "_")
	// The id becomes an argument of codex, where it must not read as a flag.
	return rollout{dir, name, thread, cmp.Or(id, thread)}, thread != "" && thread[0] != '-'
}

func (r rollout) path() string  { return r.dir + string(filepath.Separator) + r.name }
func (r rollout) rewound() bool { return r.id != r.thread }

// supersedes reports whether r is more current than another file of its thread.
// Rollout ids sort by time; the times in names are local and can run backwards.
func (r rollout) supersedes(other rollout) bool {
	switch {
	case other.name == "":
		return true
	case r.rewound() != other.rewound():
		return r.rewound()
	case r.id != other.id:
		return r.id > other.id
	}
	// A compressed copy outlives its expansion for a moment.
	return len(r.name) < len(other.name)
}

func (r rollout) ref(in *folder.Folder) (provider.Ref, error) {
	return in.Ref(session.Key{Source: Source, ID: r.thread}, r.name)
}

// Scan implements provider.Provider.
func (p *Provider) Scan() ([]provider.Ref, error) {
	p.family.Store(new(sync.OnceValue(func() *family { return newFamily(p.rollouts()) })))
	var refs []provider.Ref
	places := map[string]int32{}
	var w walker
	w.visit = func(r rollout, in *folder.Folder) bool {
		ref, err := r.ref(in)
		if err != nil {
			w.note(err)
		} else if place, seen := places[r.thread]; !seen {
			places[r.thread], refs = int32(len(refs)), append(refs, ref)
		} else if rival, _ := parseName(filepath.Split(refs[place].Path)); r.supersedes(rival) {
			refs[place] = ref
		}
		return false
	}
	w.walk(p.liveDir(), p.archiveDir())
	return refs, errors.Join(w.errs...)
}

// Locate implements provider.Provider.
func (p *Provider) Locate(id string) (provider.Ref, bool) {
	r, ok := p.find(func(r rollout) bool { return r.thread == id })
	if !ok {
		return provider.Ref{}, false
	}
	in, err := folder.Open(r.dir)
	if err != nil {
		return provider.Ref{}, false
	}
	defer in.Close()
	ref, err := r.ref(in)
	return ref, err == nil
}

// rollouts lists every file. What cannot be listed is for Scan to report.
func (p *Provider) rollouts() (all []rollout) {
	w := walker{visit: func(r rollout, _ *folder.Folder) bool {
		all = append(all, r)
		return false
	}}
	w.walk(p.liveDir(), p.archiveDir())
	return all
}

// find returns the most current rollout that matches. It reads names only, and
// no further back than the last day that has a match.
func (p *Provider) find(matches func(rollout) bool) (found rollout, ok bool) {
	w := walker{visit: func(r rollout, _ *folder.Folder) bool {
		if !matches(r) {
			return false
		}
		if r.supersedes(found) {
			found = r
		}
		return true
	}}
	w.walk(p.liveDir(), p.archiveDir())
	return found, found.name != ""
}

// walker lists rollouts, newest folder first.
type walker struct {
	// visit returns true to end the walk with the present folder.
	visit  func(rollout, *folder.Folder) bool
	linked []string
	errs   []error
}

func (w *walker) walk(roots ...string) {
	for _, root := range roots {
		dir, err := folder.Open(root)
		if w.note(err); err == nil && w.walkIn(dir, dayDepth) {
			return
		}
	}
}

// walkIn closes dir.
func (w *walker) walkIn(dir *folder.Folder, depth int) (ended bool) {
	defer dir.Close()
	if depth < dayDepth && dir.IsLink && !w.isNew(dir.Path) {
		return false
	}
	names, err := dir.Names()
	w.note(err)
	slices.Sort(names)
	others := names[:0]
	for _, name := range names {
		if r, ok := parseName(dir.Path, name); ok {
			ended = w.visit(r, dir) || ended
		} else if depth > 0 {
			others = append(others, name)
		}
	}
	for i := len(others) - 1; i >= 0 && !ended; i-- {
		if below, err := dir.Open(others[i]); err == nil {
			ended = w.walkIn(below, depth-1)
		} else if !folder.IsFile(err) {
			w.note(err)
		}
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
