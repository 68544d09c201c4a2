package codex

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/tidwall/gjson"
)

// family says how rollouts refer to each other. Only their first lines tell, so it
// reads those as they are needed.
type family struct {
	byThread map[string][]rollout
	byID     map[string][]rollout

	mu sync.Mutex
	// unread holds, oldest first, the rollouts that bases and subagents do not cover yet.
	unread    []rollout
	bases     map[string]string   // the id of the rollout in which a history starts, by path
	subagents map[string][]string // threads, by their parent
}

func newFamily(all []rollout) *family {
	f := &family{
		byThread:  make(map[string][]rollout, len(all)),
		byID:      make(map[string][]rollout, len(all)),
		unread:    all,
		bases:     map[string]string{},
		subagents: map[string][]string{},
	}
	for _, r := range all {
		f.byThread[r.thread] = append(f.byThread[r.thread], r)
		f.byID[r.id] = append(f.byID[r.id], r)
	}
	slices.SortStableFunc(f.unread, func(a, b rollout) int { return cmp.Compare(a.started, b.started) })
	return f
}

// source is a file that a thread is read from.
type source struct {
	path       string
	isSubagent bool
}

// sources lists the files of a thread, of the threads that its history starts in, and of
// their subagents.
func (f *family) sources(thread string) (found []source) {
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
			found = append(found, source{r.path, isSubagent})
			f.readLinksFrom(r)
			for _, base := range f.byID[f.bases[r.path]] {
				visit(base.thread, false)
			}
		}
		for _, child := range slices.Sorted(slices.Values(f.subagents[thread])) {
			visit(child, true)
		}
	}
	visit(thread, false)
	return found
}

// readLinksFrom reads the links of a rollout and of all later ones, among which are its subagents.
func (f *family) readLinksFrom(first rollout) {
	if len(f.unread) == 0 {
		return
	}
	since := min(first.dayBefore(), first.started)
	for len(f.unread) > 0 && f.unread[len(f.unread)-1].started >= since {
		r := f.unread[len(f.unread)-1]
		f.unread = f.unread[:len(f.unread)-1]
		if !mayHaveLinks(r) {
			continue
		}
		p, err := openPart(r.path)
		if err != nil {
			continue // whoever reads it is told
		}
		_ = p.file.Close() // only its first line was read
		if p.hasBase() {
			f.bases[r.path] = p.baseID
		}
		if p.subagent {
			f.subagents[p.parent] = append(f.subagents[p.parent], r.thread)
		}
	}
}

// mayHaveLinks spares a list most of each first line. Codex names a thread's parent and
// source before its instructions, which take some 20 KB.
func mayHaveLinks(r rollout) bool {
	if r.isRewind() || strings.HasSuffix(r.path, ".zst") {
		return true
	}
	// Without O_NONBLOCK, opening a FIFO waits for a writer.
	file, err := os.OpenFile(r.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [1024]byte
	size, _ := file.ReadAt(start[:], 0) // a short file is no fault
	line, _, _ := bytes.Cut(start[:size], []byte("\n"))

	payload := gjson.GetBytes(line, "payload")
	isRoot := payload.Get("source").Type == gjson.String
	for key, field := range payload.ForEach {
		isLink := key.Str == "forked_from_id" || key.Str == "history_base"
		isRoot = isRoot && !(isLink && field.Type != gjson.Null)
	}
	return !isRoot
}
