package catalog

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"session-absorb/absorb/session"
)

// snapshot is what one call knows of the machine. Nothing is kept between calls, so
// a long-running picker or dashboard is never stale.
type snapshot struct {
	*Catalog
	now time.Time
	// headers are those of the scanned CLIs, the last active first.
	headers []*Cached
	scanned map[session.Source]bool

	byKey   func() map[session.Key]*Cached
	links   func() links
	folders func() *folders
}

// load takes a snapshot of one CLI's sessions, or of all for "".
func (c *Catalog) load(source session.Source) *snapshot { return c.newSnapshot(c.Scan(source)) }

func (c *Catalog) newSnapshot(scans []Scan) *snapshot {
	s := &snapshot{Catalog: c, now: c.env.Now(), scanned: map[session.Source]bool{}}
	for _, scan := range scans {
		s.scanned[scan.Provider.CLI().Source] = true
	}
	s.headers = slices.DeleteFunc(c.Headers(scans), func(h *Cached) bool { return h.Ref.Superseded })
	slices.SortFunc(s.headers, newestFirst)
	s.byKey = sync.OnceValue(s.indexByKey)
	s.links = sync.OnceValue(s.loadLinks)
	s.folders = sync.OnceValue(c.loadFolders)
	return s
}

func newestFirst(a, b *Cached) int {
	if order := b.lastActive.Compare(a.lastActive); order != 0 {
		return order
	}
	return cmp.Or(
		b.Ref.ModTime.Compare(a.Ref.ModTime),
		cmp.Compare(b.Ref.ID, a.Ref.ID),
		cmp.Compare(a.Ref.Source, b.Ref.Source),
	)
}

func (s *snapshot) indexByKey() map[session.Key]*Cached {
	byKey := make(map[session.Key]*Cached, len(s.headers))
	for _, h := range s.headers {
		byKey[h.Header.Key] = h
	}
	return byKey
}

// header returns any session's header, or nil if it has no transcript that can be read.
func (s *snapshot) header(key session.Key) *Cached {
	if s.scanned[key.Source] {
		return s.byKey()[key]
	}
	header, err := s.locate(key)
	if err != nil {
		return nil
	}
	return header
}

// where returns the headers that keep accepts, in their order.
func where(headers []*Cached, keep func(*session.Header) bool) []*Cached {
	var kept []*Cached
	for _, h := range headers {
		if keep(h.Header) {
			kept = append(kept, h)
		}
	}
	return kept
}

// whereEntry is where for a test of what only an Entry has, such as its state. It costs more.
func (s *snapshot) whereEntry(headers []*Cached, keep func(*Entry) bool) []*Cached {
	var kept []*Cached
	entries := s.describe(headers)
	for i := range entries {
		if keep(&entries[i]) {
			kept = append(kept, headers[i])
		}
	}
	return kept
}

// moveToFront puts the headers that isFirst accepts before the rest, and keeps the order within each.
func moveToFront(headers []*Cached, isFirst func(*Cached) bool) []*Cached {
	var first, rest []*Cached
	for _, h := range headers {
		if isFirst(h) {
			first = append(first, h)
		} else {
			rest = append(rest, h)
		}
	}
	return append(first, rest...)
}

// atMost returns the first limit of some values, or all for 0.
func atMost[T any](values []T, limit int) []T {
	if limit == 0 || len(values) <= limit {
		return values
	}
	return values[:limit]
}
