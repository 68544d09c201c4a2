package codex

import (
	"cmp"
	"os"
	"slices"
	"sync"

	"session-absorb/absorb/provider"
)

// family says how rollouts refer to each other. Only their first lines tell, so it
// reads those as they are needed.
type family struct {
	byThread map[string][]rollout
	byID     map[string][]rollout

	mu   sync.Mutex
	memo *linkMemo
	// files holds the size, time and stamp of each rollout alone, by path.
	files map[string]provider.Ref
	// unread holds, oldest first, the rollouts that subagents does not cover yet.
	unread    []rollout
	subagents map[string][]string // threads, by their parent
	// lacksBase is set once sources has met a history that starts in no known rollout.
	lacksBase bool
}

// newFamily takes all rollouts, and Refs for those that have been looked at.
func newFamily(all []rollout, refs []provider.Ref, memo *linkMemo) *family {
	f := &family{
		byThread:  make(map[string][]rollout, len(all)),
		byID:      make(map[string][]rollout, len(all)),
		memo:      memo,
		files:     make(map[string]provider.Ref, len(refs)),
		unread:    all,
		subagents: map[string][]string{},
	}
	for _, r := range all {
		f.byThread[r.thread] = append(f.byThread[r.thread], r)
		f.byID[r.id] = append(f.byID[r.id], r)
	}
	for _, ref := range refs {
		f.files[ref.Path] = ref
	}
	slices.SortStableFunc(f.unread, func(a, b rollout) int { return cmp.Compare(a.started, b.started) })
	return f
}

// source is a file that a thread is read from.
type source struct {
	provider.Ref
	isSubagent bool
}

// sources lists the files of a thread, of the threads that its history starts in, and if
// asked of their subagents.
func (f *family) sources(thread string, withSubagents bool) (found []source) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var visited []string
	var visit func(thread string, isSubagent bool)
	visit = func(thread string, isSubagent bool) {
		if slices.Contains(visited, thread) {
			return
		}
		visited = append(visited, thread)
		for _, r := range f.byThread[thread] {
			file := f.file(r.path)
			found = append(found, source{file, isSubagent})
			if withSubagents {
				f.findSubagentsFrom(r)
			}
			baseID := f.memo.linksOf(r, file.Stamp).BaseID
			f.lacksBase = f.lacksBase || baseID != "" && len(f.byID[baseID]) == 0
			for _, base := range f.byID[baseID] {
				visit(base.thread, false)
			}
		}
		if !withSubagents {
			return
		}
		for _, child := range f.subagents[thread] {
			visit(child, true)
		}
	}
	visit(thread, false)
	return found
}

// file has only a Path for a rollout that cannot be looked at. Read warns of that.
func (f *family) file(path string) provider.Ref {
	ref, known := f.files[path]
	if known {
		return ref
	}
	ref.Path = path
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		ref.Cover(info)
	}
	return ref
}

// findSubagentsFrom reads the links of a rollout and of all later ones, among which are its subagents.
func (f *family) findSubagentsFrom(first rollout) {
	if len(f.unread) == 0 {
		return
	}
	since := min(first.dayBefore(), first.started)
	for len(f.unread) > 0 && f.unread[len(f.unread)-1].started >= since {
		r := f.unread[len(f.unread)-1]
		f.unread = f.unread[:len(f.unread)-1]
		found := f.memo.linksOf(r, f.file(r.path).Stamp)
		if found.SpawnedBy != "" {
			f.subagents[found.SpawnedBy] = append(f.subagents[found.SpawnedBy], r.thread)
		}
	}
}
