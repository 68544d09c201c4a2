package codex

import (
	"slices"
	"sync/atomic"

	"session-absorb/absorb/provider"
)

// store is provider.Files for a session that is read from several rollouts.
type store struct {
	// family is as the last Find saw it, and so no older than any Ref.
	family atomic.Pointer[family]
}

// Find implements provider.Store.
func (s *store) Find(b *provider.Base, id string) ([]provider.Ref, error) {
	var all []rollout
	files := provider.Files{
		Globs: []string{liveDir + "/**/" + namePrefix + "*", archiveDir + "/**/" + namePrefix + "*"},
		// This sees every name, also when one session is wanted.
		Identify: func(path, _ string) (string, error) {
			r := parsePath(path)
			if r.thread != "" {
				all = append(all, r)
			}
			return r.thread, nil
		},
		Supersedes: func(_ *provider.Base, ref, other provider.Ref) bool {
			return parsePath(ref.Path).supersedes(parsePath(other.Path))
		},
	}
	refs, err := files.Find(b, id)
	memo := loadLinkMemo(b, len(all))
	f := newFamily(all, refs, memo)

	// A file that a rewind left behind is a part of its thread, not a copy of it.
	refs = slices.DeleteFunc(refs, func(ref provider.Ref) bool {
		return ref.Superseded && parsePath(ref.Path).id != mostCurrent(f.byThread[ref.ID]).id
	})
	for i := range refs {
		coverRelatives(&refs[i], f)
	}
	if id == "" {
		memo.save()
	}
	s.family.Store(f)
	return refs, err
}

// coverRelatives makes a Ref cover the other files that its session is read from. Only a
// subagent's add to its size and time: a fork does not grow when its parent carries on.
func coverRelatives(ref *provider.Ref, f *family) {
	for _, relative := range f.sources(ref.ID) {
		if relative.Path == ref.Path {
			continue
		}
		ref.Stamp = provider.MixStamps(ref.Stamp, relative.Stamp)
		if !relative.isSubagent {
			continue
		}
		ref.Size += relative.Size
		if relative.ModTime.After(ref.ModTime) {
			ref.ModTime = relative.ModTime
		}
	}
}

func (s *store) currentFamily(r *provider.Reader) *family {
	if s.family.Load() == nil {
		_, _ = s.Find(r.Base, r.ID) // Scan reports what cannot be listed
	}
	return s.family.Load()
}

// Files returns every file that Read may take text from, or nil for a session that the
// last scan did not see. A search rules sessions out by them.
func (p *Provider) Files(ref provider.Ref) []string {
	f := p.store.family.Load()
	if f == nil {
		return nil
	}
	var paths []string
	for _, source := range f.sources(ref.ID) {
		paths = append(paths, source.Path)
	}
	if !slices.Contains(paths, ref.Path) {
		return nil
	}
	return paths
}
