package folder

import (
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb/host"
	"session-absorb/absorb/packed"
	"session-absorb/absorb/session"
)

// version tells one state of one folder from all others. The system moves its change
// time whenever a name in it is added, removed or replaced, and no program can set it.
type version struct {
	device, inode uint64
	changed       int64 // Unix nanoseconds
}

// settling is longer than the step of any file system's clock.
var settling = 2 * time.Second

// isSettled reports that a further change could not get the same time.
func (v version) isSettled() bool { return time.Since(time.Unix(0, v.changed)) > settling }

// state is a hash of a folder's version and of the path that led to it.
type state uint64

func (v version) at(path string) state {
	numbers := packed.Hashes(make([]byte, 0, 24), int64(v.device), int64(v.inode), v.changed)
	return state(xxhash.Sum64(numbers) ^ xxhash.Sum64String(path))
}

// MemoFile names the file for the listings of a CLI's folders.
func MemoFile(env host.Env, source session.Source) string {
	return filepath.Join(env.CacheDir(), string(source)+".paths")
}

// memo holds listings by state. Its file is a cache: one that is missing, damaged
// or read-only only makes a scan slower.
type memo struct {
	file  string
	known map[state]string
	used  []state
	// learnt is the work that saving would spare the next scan, in names.
	learnt int
}

// Opening a folder costs as much as folderCost names, and saving about savingCost.
const folderCost, savingCost = 8, 300

func readMemo(file string) memo {
	m := memo{file: file, known: map[state]string{}}
	for r := packed.ReadFile(file); r.Rest != "" && r.Err == nil; {
		if s, paths := state(r.Hash()), r.Text(); r.Err == nil {
			m.known[s] = paths
		}
	}
	return m
}

func (m *memo) recall(s state) (paths string, known bool) {
	if paths, known = m.known[s]; known {
		m.used = append(m.used, s)
	}
	return paths, known
}

func (m *memo) learn(s state, listing Listing) {
	m.known[s], m.used, m.learnt = listing.paths, append(m.used, s), m.learnt+folderCost+listing.Len()
}

func (m *memo) save() {
	if m.learnt < savingCost {
		return
	}
	var data []byte
	for _, s := range m.used {
		data = packed.Texts(packed.Hashes(data, int64(s)), m.known[s])
	}
	_ = packed.WriteFile(m.file, data)
}
