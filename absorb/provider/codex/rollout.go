package codex

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"
)

const (
	namePrefix = "rollout-"
	nameTime   = "2006-01-02T15-04-05"
)

// rollout is a file named rollout-TIME-THREAD[_ID].jsonl[.zst].
type rollout struct {
	path    string
	started string // as nameTime, in the local time of that day
	thread  string
	// id is what other rollouts refer to this one by. A thread's first has the
	// thread's id; each rewind adds a file with a new one.
	id string
}

// parsePath returns the zero value for a file that is not a rollout.
func parsePath(path string) rollout {
	stem, prefixed := strings.CutPrefix(filepath.Base(path), namePrefix)
	stem, suffixed := strings.CutSuffix(strings.TrimSuffix(stem, ".zst"), ".jsonl")
	if !prefixed || !suffixed || len(stem) <= len(nameTime)+1 || stem[len(nameTime)] != '-' {
		return rollout{}
	}
	thread, id, _ := strings.Cut(stem[len(nameTime)+1:], "_")
	return rollout{path: path, started: stem[:len(nameTime)], thread: thread, id: cmp.Or(id, thread)}
}

func (r rollout) isRewind() bool { return r.id != r.thread }

// supersedes reports whether r is more current than another file of its thread.
// Rollout ids sort by time; the times in names are local and can run backwards.
func (r rollout) supersedes(other rollout) bool {
	switch {
	case r.isRewind() != other.isRewind():
		return r.isRewind()
	case r.id != other.id:
		return r.id > other.id
	}
	// A compressed copy outlives its expansion for a moment.
	return strings.HasSuffix(other.path, ".zst") && !strings.HasSuffix(r.path, ".zst")
}

// dayBefore is a time that the name of no later rollout precedes, in whatever zone it was written.
func (r rollout) dayBefore() string {
	started, _ := time.Parse(nameTime, r.started) // the zero time precedes all
	return started.Add(-26 * time.Hour).Format(nameTime)
}

// mostCurrent returns the zero value if there are no rollouts.
func mostCurrent(rollouts []rollout) (current rollout) {
	for i, r := range rollouts {
		if i == 0 || r.supersedes(current) {
			current = r
		}
	}
	return current
}
