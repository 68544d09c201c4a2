package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"session-absorb/absorb/provider"
)

// store is provider.Files for a session that is read from several rollouts.
type store struct {
	// A session is read with the family that was found last for it, which is no older than its Ref.
	mu      sync.Mutex
	scanned *family
	located map[string]*family // since the scan, by thread
}

// Find implements provider.Store.
func (s *store) Find(b *provider.Base, id string) ([]provider.Ref, error) {
	refs, f, err := findRecentFirst(b, id)
	s.mu.Lock()
	defer s.mu.Unlock()
	if id == "" || s.located == nil {
		s.located = map[string]*family{}
	}
	if id == "" {
		s.scanned = f
	} else if len(refs) > 0 {
		s.located[id] = f
	}
	return refs, err
}

// findRecentFirst lists the days before a thread began only if its history starts there.
func findRecentFirst(b *provider.Base, id string) ([]provider.Ref, *family, error) {
	if began, known := threadStart(id); known {
		const zones = 48 * time.Hour // a folder is named for the local date
		firstDay := began.Add(-zones)
		refs, f, err := find(b, id, func(folder string) bool { return isDayBefore(folder, firstDay) })
		if len(refs) > 0 && !f.lacksBase {
			return refs, f, err
		}
	}
	return find(b, id, nil)
}

func threadStart(id string) (began time.Time, known bool) {
	parsed, err := uuid.Parse(id)
	return time.Unix(parsed.Time().UnixTime()), err == nil && parsed.Version() == 7
}

// isDayBefore reports a folder named YYYY/MM/DD for a day that starts before t.
func isDayBefore(folder string, t time.Time) bool {
	const layout = "/2006/01/02"
	day, err := time.Parse(layout, filepath.ToSlash(folder[max(0, len(folder)-len(layout)):]))
	return err == nil && day.Before(t)
}

func find(b *provider.Base, id string, skipFolder func(string) bool) ([]provider.Ref, *family, error) {
	var all []rollout
	files := provider.Files{
		Globs:      []string{liveDir + "/**/" + namePrefix + "*", archiveDir + "/**/" + namePrefix + "*"},
		SkipFolder: skipFolder,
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
	memo := newLinkMemo(b)
	f := newFamily(all, refs, memo)

	// A file that a rewind left behind is a part of its thread, not a copy of it.
	refs = slices.DeleteFunc(refs, func(ref provider.Ref) bool {
		return ref.Superseded && parsePath(ref.Path).id != mostCurrent(f.byThread[ref.ID]).id
	})
	for i := range refs {
		coverHistory(&refs[i], f)
	}
	if id == "" {
		memo.save()
	}
	return refs, f, err
}

// coverHistory makes a Ref's stamp cover the other files that hold its turns. Its size and
// time stay: a fork does not grow when its parent carries on.
func coverHistory(ref *provider.Ref, f *family) {
	for _, relative := range f.sources(ref.ID, false) {
		if relative.Path != ref.Path {
			ref.Stamp = provider.MixStamps(ref.Stamp, relative.Stamp)
		}
	}
}

// CoverBulk implements provider.BulkCoverer. Finding a thread's subagents takes a look at every later rollout.
func (s *store) CoverBulk(ref *provider.Ref) {
	f := s.lastFamily(ref.ID)
	if f == nil {
		return
	}
	for _, relative := range f.sources(ref.ID, true) {
		ref.Stamp = provider.MixStamps(ref.Stamp, relative.Stamp)
		if !relative.isSubagent || relative.Path == ref.Path {
			continue
		}
		ref.Size += relative.Size
		if relative.ModTime.After(ref.ModTime) {
			ref.ModTime = relative.ModTime
		}
	}
}

// lastFamily returns nil if no Find has covered the thread.
func (s *store) lastFamily(thread string) *family {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.located[thread], s.scanned)
}

func (s *store) currentFamily(r *provider.Reader) *family {
	f := s.lastFamily(r.ID)
	if f == nil {
		_, f, _ = findRecentFirst(r.Base, r.ID) // Scan reports what cannot be listed
	}
	return f
}

// Files returns every file that Read may take text from, or nil for a session that the
// last scan did not see. A search rules sessions out by them.
func (p *Provider) Files(ref provider.Ref) []string {
	f := p.store.lastFamily(ref.ID)
	if f == nil {
		return nil
	}
	var paths []string
	for _, source := range f.sources(ref.ID, true) {
		paths = append(paths, source.Path)
	}
	if !slices.Contains(paths, ref.Path) {
		return nil
	}
	return paths
}
