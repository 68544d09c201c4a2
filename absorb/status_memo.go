package absorb

import (
	"sync"

	"session-absorb/absorb/session"
)

// memoSize is how many sessions a StatusMemo holds before it starts afresh.
const memoSize = 500

// StatusMemo lets a program that keeps asking for a status read only the transcripts
// that have changed. The zero value is ready, and it is safe for concurrent use.
type StatusMemo struct {
	mu    sync.Mutex
	known map[session.Key]ThreadStatus
}

// get returns what was read from e's transcript as it now stands, with e as its session.
func (m *StatusMemo) get(e Entry) (ThreadStatus, bool) {
	if m == nil {
		return ThreadStatus{}, false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	t, isKnown := m.known[e.Key]
	if !isKnown || t.Session.Ref != e.Ref || t.Session.Cwd != e.Cwd {
		return ThreadStatus{}, false
	}
	e.Stop = t.Session.Stop
	e.ResetsAt = t.Session.ResetsAt
	t.Session = e
	t.edits.Session = e
	return t, true
}

func (m *StatusMemo) put(t ThreadStatus) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil || len(m.known) >= memoSize {
		m.known = map[session.Key]ThreadStatus{}
	}
	m.known[t.Session.Key] = t
}
