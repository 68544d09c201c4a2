package codex

import (
	"slices"

	"session-absorb/absorb/provider"
)

// family says how rollouts refer to each other.
type family struct {
	byThread, byID map[string][]rollout
	bases          map[string]string   // by rollout id
	subagents      map[string][]string // threads, by their parent
}

func newFamily(all []rollout) *family {
	f := &family{map[string][]rollout{}, map[string][]rollout{}, map[string]string{}, map[string][]string{}}
	for _, r := range all {
		f.byThread[r.thread], f.byID[r.id] = append(f.byThread[r.thread], r), append(f.byID[r.id], r)
		p, err := openPart(r.path)
		if err != nil {
			continue // whoever reads it is told
		}
		_ = p.file.Close() // only its first line was read
		if f.bases[r.id] = p.baseID; p.subagent {
			f.subagents[p.parent] = append(f.subagents[p.parent], r.thread)
		}
	}
	return f
}

// Files returns every file that Read may take text from, or nil for a session that
// it does not know. It looks once after each Scan. A search rules sessions out by them.
func (p *Provider) Files(ref provider.Ref) []string {
	load := p.family.Load()
	if load == nil {
		return nil
	}
	f := (*load)()
	var paths []string
	threads, seen := []string{ref.ID}, map[string]bool{}
	for len(threads) > 0 {
		thread := threads[0]
		if threads = threads[1:]; seen[thread] {
			continue
		}
		seen[thread] = true
		threads = append(threads, f.subagents[thread]...)
		for _, r := range f.byThread[thread] {
			paths = append(paths, r.path)
			for _, base := range f.byID[f.bases[r.id]] {
				threads = append(threads, base.thread)
			}
		}
	}
	if !slices.Contains(paths, ref.Path) {
		return nil
	}
	return paths
}
