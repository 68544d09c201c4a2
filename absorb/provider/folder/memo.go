package folder

import (
	"path/filepath"
	"sync/atomic"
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

// state is a hash of a version and of the path that led to it.
type state uint64

func (v version) at(path string) state {
	numbers := packed.Hashes(make([]byte, 0, 24), int64(v.device), int64(v.inode), v.changed)
	return state(xxhash.Sum64(numbers) ^ xxhash.Sum64String(path))
}

// Memo remembers the listings of a CLI's folders. Its file is a cache: one that is missing,
// damaged or read-only only makes a scan slower. It is safe for concurrent use.
type Memo struct {
	file  string
	known atomic.Pointer[listings] // read from the file when first needed
}

// listings are never changed once they are in a Memo.
type listings map[state]string

// NewMemo returns the memo for a CLI. It does no I/O.
func NewMemo(env host.Env, source session.Source) *Memo {
	return &Memo{file: filepath.Join(env.CacheDir(), string(source)+".paths")}
}

func (m *Memo) load() listings {
	if m == nil {
		return nil
	}
	if known := m.known.Load(); known != nil {
		return *known
	}
	known := listings{}
	for r := packed.ReadFile(m.file); r.Rest != "" && r.Err == nil; {
		if s, paths := state(r.Hash()), r.Text(); r.Err == nil {
			known[s] = paths
		}
	}
	m.known.Store(&known)
	return known
}

// seen is a listing or a derived value that a Memo holds, or could.
type seen struct {
	state state
	value string
}

// Opening a folder costs as much as folderCost names, and saving about savingCost.
const folderCost, savingCost = 8, 300

func (m *Memo) replace(all []seen) {
	known := make(listings, len(all))
	var data []byte
	for _, s := range all {
		known[s.state], data = s.value, packed.Texts(packed.Hashes(data, int64(s.state)), s.value)
	}
	m.known.Store(&known)
	_ = packed.WriteFile(m.file, data)
}
