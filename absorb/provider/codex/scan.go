package codex

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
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

func (r rollout) ref() (provider.Ref, error) {
	path := r.path()
	info, err := os.Stat(path)
	if err != nil {
		return provider.Ref{}, err
	}
	if !info.Mode().IsRegular() {
		return provider.Ref{}, fmt.Errorf("%s is not a regular file", path)
	}
	return provider.Ref{Key: session.Key{Source: Source, ID: r.thread}, Path: path, Size: info.Size(), ModTime: info.ModTime()}, nil
}

// Scan implements provider.Provider.
func (p *Provider) Scan() ([]provider.Ref, error) {
	all, err := p.rollouts()
	errs := []error{err}
	places := make(map[string]int, len(all))
	p.family.Store(new(sync.OnceValue(func() *family { return newFamily(all) })))
	current := make([]rollout, 0, len(all))
	for _, r := range all {
		if place, seen := places[r.thread]; !seen {
			places[r.thread] = len(current)
			current = append(current, r)
		} else if r.supersedes(current[place]) {
			current[place] = r
		}
	}
	refs := make([]provider.Ref, 0, len(current))
	for _, r := range current {
		if ref, err := r.ref(); err == nil {
			refs = append(refs, ref)
		} else if !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return refs, errors.Join(errs...)
}

// Locate implements provider.Provider.
func (p *Provider) Locate(id string) (provider.Ref, bool) {
	r, ok := p.find(func(r rollout) bool { return r.thread == id })
	if !ok {
		return provider.Ref{}, false
	}
	ref, err := r.ref()
	return ref, err == nil
}

func (p *Provider) rollouts() (all []rollout, err error) {
	w := walker{visit: func(r rollout) bool {
		all = append(all, r)
		return false
	}}
	w.walk(p.liveDir(), dayDepth)
	w.walk(p.archiveDir(), dayDepth)
	return all, errors.Join(w.errs...)
}

// find returns the most current rollout that matches. It reads names only, and
// no further back than the last day that has a match.
func (p *Provider) find(matches func(rollout) bool) (found rollout, ok bool) {
	w := walker{visit: func(r rollout) bool {
		if !matches(r) {
			return false
		}
		if r.supersedes(found) {
			found = r
		}
		return true
	}}
	if !w.walk(p.liveDir(), dayDepth) {
		w.walk(p.archiveDir(), dayDepth)
	}
	return found, found.name != ""
}

// walker lists rollouts, newest folder first.
type walker struct {
	// visit returns true to end the walk with the present folder.
	visit  func(rollout) bool
	linked []string
	errs   []error
}

func (w *walker) walk(dir string, depth int) (ended bool) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.errs = append(w.errs, err)
	}
	var folders []string
	for _, entry := range entries {
		if r, ok := parseName(dir, entry.Name()); ok {
			ended = w.visit(r) || ended
		} else if depth > 0 && (entry.IsDir() || entry.Type() == fs.ModeSymlink && w.isNewFolder(filepath.Join(dir, entry.Name()))) {
			folders = append(folders, entry.Name())
		}
	}
	for _, folder := range slices.Backward(folders) {
		ended = ended || w.walk(dir+string(filepath.Separator)+folder, depth-1)
	}
	return ended
}

// isNewFolder lets a walk follow each linked folder once.
func (w *walker) isNewFolder(link string) bool {
	target := host.Real(link)
	if info, err := os.Stat(target); err != nil || !info.IsDir() || slices.Contains(w.linked, target) || host.Within(host.Real(filepath.Dir(link)), target) {
		return false
	}
	w.linked = append(w.linked, target)
	return true
}
