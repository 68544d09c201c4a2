package web

import (
	"cmp"
	"net/http"
	"slices"
	"sync"
	"time"

	"session-absorb/absorb"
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

// editCache keeps the edits of recent sessions, so that only those that changed are read again.
type editCache struct {
	lib *absorb.Library

	mu    sync.Mutex
	known map[provider.Ref]absorb.Edits
}

// overlaps is apart from the board because it has to read transcripts.
func (s *Server) overlaps(*http.Request) ([]overlap, error) {
	latest, _, err := s.watcher.current()
	if err != nil {
		return nil, err
	}
	since := s.lib.Env.Now().Add(-overlapWindow)
	recent := s.edits.of(latest.entries, since)
	editors := map[string][]session.Key{}
	for _, edits := range recent {
		for _, file := range edits.SharedWith(recent, since) {
			editors[file.MainPath] = append(editors[file.MainPath], edits.Session.Key)
		}
	}
	found := []overlap{}
	for path, keys := range editors {
		found = append(found, overlap{s.lib.Folder(path), keys})
	}
	slices.SortFunc(found, func(a, b overlap) int { return cmp.Compare(a.Path, b.Path) })
	return found, nil
}

// of returns the edits of the entries that were active since a time. One that cannot be read has none.
func (c *editCache) of(entries []absorb.Entry, since time.Time) []absorb.Edits {
	c.mu.Lock()
	defer c.mu.Unlock()
	var recent []absorb.Edits
	kept := map[provider.Ref]absorb.Edits{}
	for _, e := range entries[:min(len(entries), maxCompared)] {
		if e.UpdatedAt.Before(since) {
			break
		}
		edits, isKnown := c.known[e.Ref]
		if !isKnown {
			edits, _ = c.lib.ReadEdits(e)
		}
		edits.Session = e // its thread may have changed
		kept[e.Ref] = edits
		recent = append(recent, edits)
	}
	c.known = kept
	return recent
}
