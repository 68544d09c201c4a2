package web

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"session-absorb/absorb"
	"session-absorb/absorb/changes"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	// overlapWindow is how long an edit counts as being in another's way.
	overlapWindow = 24 * time.Hour
	// maxCompared is how many of the last active sessions are compared.
	maxCompared = 50
)

// overlap is a file that several sessions changed lately.
type overlap struct {
	Path     string        `json:"path"`
	Sessions []session.Key `json:"sessions"`
}

// edits are the times, in Unix seconds, at which a session changed each file.
type edits struct {
	absorb.Entry
	checkpoint session.Checkpoint
	times      map[string]map[int64]bool
}

// ledger keeps the edits of recent sessions, so that only what they add is read.
type ledger struct {
	lib *absorb.Library

	mu    sync.Mutex
	known map[session.Key]edits
}

// overlaps is apart from the board because it has to read transcripts.
func (s *Server) overlaps(*http.Request) ([]overlap, error) {
	latest, _, err := s.watcher.current()
	return s.ledger.overlaps(latest.entries), err
}

func (l *ledger) overlaps(entries []absorb.Entry) []overlap {
	l.mu.Lock()
	defer l.mu.Unlock()
	since := l.lib.Env.Now().Add(-overlapWindow)
	known, editors := map[session.Key]edits{}, map[string][]*edits{}
	for _, e := range entries[:min(len(entries), maxCompared)] {
		if e.UpdatedAt.Before(since) {
			break
		}
		own := l.read(e, l.known[e.Key])
		known[e.Key] = own
		for path, times := range own.times {
			if maps.DeleteFunc(times, func(at int64, _ bool) bool { return at < since.Unix() }); len(times) > 0 {
				editors[path] = append(editors[path], &own)
			}
		}
	}
	l.known = known
	found := []overlap{}
	for path, all := range editors {
		var keys []session.Key
		for _, a := range all {
			if slices.ContainsFunc(all, func(b *edits) bool { return a.differs(b, path) && b.differs(a, path) }) {
				keys = append(keys, a.Key)
			}
		}
		if len(keys) > 0 {
			found = append(found, overlap{l.lib.Folder(path), keys})
		}
	}
	slices.SortFunc(found, func(a, b overlap) int { return cmp.Compare(a.Path, b.Path) })
	return found
}

// differs reports an edit that the other session lacks. A fork or a transfer
// starts with a copy of its origin's edits, which keep their times.
func (e *edits) differs(other *edits, path string) bool {
	for at := range e.times[path] {
		if !other.times[path][at] {
			return true
		}
	}
	return false
}

// read brings a session's edits up to date. One that cannot be read has none.
func (l *ledger) read(e absorb.Entry, before edits) edits {
	now := edits{e, before.checkpoint, before.times}
	if before.Ref == e.Ref {
		return now
	}
	s := l.tail(e, before.checkpoint)
	if s == nil {
		now = edits{Entry: e, times: map[string]map[int64]bool{}}
		var err error
		if s, err = l.lib.Read(e); err != nil {
			return now
		}
	}
	defer s.Close()
	now.checkpoint = s.Checkpoint
	for _, turn := range s.Turns {
		for i := range turn.Calls {
			for _, change := range changes.Of(&turn.Calls[i], e.Cwd) {
				if now.times[change.Path] == nil {
					now.times[change.Path] = map[int64]bool{}
				}
				now.times[change.Path][turn.Time.Unix()] = true
			}
		}
	}
	return now
}

// tail returns the turns from a checkpoint on, or nil if all must be read.
func (l *ledger) tail(e absorb.Entry, from session.Checkpoint) *session.Session {
	p, _ := l.lib.Provider(e.Source)
	if tailer, ok := p.(provider.Tailer); ok && from != (session.Checkpoint{}) {
		if s, err := tailer.ReadTail(e.Ref, from); err == nil {
			return s
		}
	}
	return nil
}
