package codex

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"sync"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/folder"
	"session-absorb/absorb/session"
)

const nameTime = "2006-01-02T15-04-05"

// rollout is a file named rollout-TIME-THREAD[_ID].jsonl[.zst].
type rollout struct {
	path, name string
	thread     string
	// id is what other rollouts refer to this one by. A thread's first has the
	// thread's id; each rewind adds a file with a new one.
	id string
}

func parsePath(path string) (rollout, bool) { return parseName(filepath.Base(path), path) }

func parseName(name, path string) (r rollout, ok bool) {
	stem, prefixed := strings.CutPrefix(name, "rollout-")
	stem, suffixed := strings.CutSuffix(strings.TrimSuffix(stem, ".zst"), ".jsonl")
	if !prefixed || !suffixed || len(stem) <= len(nameTime)+1 || stem[len(nameTime)] != '-' {
		return rollout{}, false
	}
	thread, id, _ := strings.Cut(stem[len(nameTime)+1:], "_")
	// The id becomes an argument of codex, where it must not read as a flag.
	return rollout{path, name, thread, cmp.Or(id, thread)}, thread != "" && thread[0] != '-'
}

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

func (r rollout) ref(tree *folder.Tree) (provider.Ref, error) {
	return tree.Ref(session.Key{Source: Source, ID: r.thread}, r.path)
}

// Scan implements provider.Provider.
func (p *Provider) Scan() ([]provider.Ref, error) {
	p.family.Store(new(sync.OnceValue(func() *family { return newFamily(p.rollouts()) })))
	w := p.newWalker()
	if w.tree == nil {
		return nil, errors.Join(w.errs...)
	}
	defer w.close()
	refs := make([]provider.Ref, 0, w.tree.Expected())
	w.walk(func(r rollout) bool {
		ref, err := r.ref(w.tree)
		if w.note(err); err == nil {
			refs = append(refs, ref)
		}
		return false
	})
	return folder.Unique(refs, func(ref, other *provider.Ref) bool {
		a, _ := parsePath(ref.Path)
		b, _ := parsePath(other.Path)
		return a.supersedes(b)
	}), errors.Join(w.errs...)
}

// Locate implements provider.Provider.
func (p *Provider) Locate(id string) (provider.Ref, bool) {
	w := p.newWalker()
	defer w.close()
	r, ok := w.find(func(r rollout) bool { return r.thread == id })
	if !ok {
		return provider.Ref{}, false
	}
	ref, err := r.ref(w.tree)
	return ref, err == nil
}

// rollouts lists every file. What cannot be listed is for Scan to report.
func (p *Provider) rollouts() (all []rollout) {
	w := p.newWalker()
	defer w.close()
	w.walk(func(r rollout) bool {
		all = append(all, r)
		return false
	})
	return all
}
