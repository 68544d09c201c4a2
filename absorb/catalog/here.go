package catalog

import (
	"fmt"
	"slices"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// Anywhere stands for every folder. No real path holds a NUL.
const Anywhere = "\x00"

// justCleared is how long after a /clear the cleared session stays the one that "here" means.
const justCleared = 30 * time.Minute

// Here returns the session in dir's project that the user most likely means. See Siblings.
func (c *Catalog) Here(dir string, source session.Source) (Entry, error) {
	return first(c.Siblings(dir, source, 1))
}

// Siblings returns up to limit threads of dir's project other than the caller, or an
// error if there is none. The likeliest comes first:
//
//  1. the session that was just cleared in the caller's tab
//  2. those with work of their own, by work tree and then the newest first
//  3. those that only looked at others, or that the caller itself continues
//
// Sessions that a program ran are left out.
func (c *Catalog) Siblings(dir string, source session.Source, limit int) ([]Entry, error) {
	caller, err := c.Caller()
	if err != nil {
		return nil, err
	}
	return c.likeliest(dir, source, limit, caller)
}

// RecentSiblings is Siblings without those that are closed and were last active more
// than a day before the newest.
func (c *Catalog) RecentSiblings(dir string, source session.Source, limit int) ([]Entry, error) {
	entries, err := c.Siblings(dir, source, limit)
	if err != nil {
		return nil, err
	}
	newest := slices.MaxFunc(entries, func(a, b Entry) int { return a.UpdatedAt.Compare(b.UpdatedAt) })
	since := newest.UpdatedAt.Add(-24 * time.Hour)
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.UpdatedAt.Before(since) && !e.State.Live() }), nil
}

// Newest is Here, except that it may return the caller.
func (c *Catalog) Newest(dir string, source session.Source) (Entry, error) {
	return first(c.likeliest(dir, source, 1, session.Key{}))
}

func first(entries []Entry, err error) (Entry, error) {
	if err != nil {
		return Entry{}, err
	}
	return entries[0], nil
}

func (c *Catalog) likeliest(dir string, source session.Source, limit int, except session.Key) ([]Entry, error) {
	s := c.load(source)
	others := where(s.headers, func(h *session.Header) bool { return isConversation(h) && h.Key != except })
	byPeople := s.inFolder(dir, where(others, func(h *session.Header) bool { return !h.Automated }))
	if len(byPeople) == 0 {
		return nil, c.noSession(dir, source, except, len(s.inFolder(dir, others)))
	}
	return s.entries(s.rank(s.onePerThread(byPeople, session.Key{}), except, limit)), nil
}

func (s *snapshot) inFolder(dir string, headers []*Cached) []*Cached {
	switch {
	case dir == Anywhere:
		return headers
	case host.RequireFolder(dir) != nil:
		// A deleted folder still has its sessions, but a mistyped one must not get its parent's.
		return s.folders().plainFolder(dir).sessions(headers)
	}
	return s.folders().project(dir).sessionsOrParents(headers)
}

// rank returns the limit likeliest of headers, in the order that Siblings describes.
func (s *snapshot) rank(headers []*Cached, caller session.Key, limit int) []*Cached {
	var likely, unlikely []*Cached
	cleared := s.justClearedFor(caller, headers)
	if cleared != nil {
		likely = append(likely, cleared)
	}
	for _, h := range headers {
		if limit > 0 && len(likely) >= limit {
			break
		}
		next := s.continuation(h)
		switch {
		case h == cleared:
		case next != nil && next.Header.Key == caller, !s.hasWork(h):
			unlikely = append(unlikely, h)
		default:
			likely = append(likely, h)
		}
	}
	return atMost(append(likely, unlikely...), limit)
}

// justClearedFor returns the one of headers that the caller has just replaced in its tab, or nil.
func (s *snapshot) justClearedFor(caller session.Key, headers []*Cached) *Cached {
	chain := s.links().ancestors(caller, isClear)
	if len(chain) == 0 {
		return nil
	}
	if s.now.Sub(chain[0].Time) > justCleared {
		own := s.header(caller)
		if own != nil && s.hasWork(own) { // the tab has moved on to other work
			return nil
		}
	}
	for _, link := range chain { // a tab may be cleared twice in a row
		at := slices.IndexFunc(headers, func(h *Cached) bool { return h.Header.Key == link.From })
		if at >= 0 && s.hasWork(headers[at]) {
			return headers[at]
		}
	}
	return nil
}

func (c *Catalog) noSession(dir string, source session.Source, except session.Key, automated int) error {
	what := "session"
	if source != "" {
		what = c.providers.CLI(source).Name + " session"
	}
	if except.ID != "" {
		what = "other " + what
	}
	if automated > 0 {
		return NotFound(`no %s by a person was found. Run "sa list --all" to see the %s that a program ran`,
			what, termtext.Count(automated, "session"))
	}
	if dir == Anywhere {
		return NotFound(`no %s was found. Run "sa doctor" to see where sessions are looked for`, what)
	}
	if err := host.RequireFolder(dir); err != nil {
		return fmt.Errorf("%w. Run this in a project's folder, or name one with --cwd", err)
	}
	return NotFound(`no %s in %s. Run "sa list" to see those of other folders`, what, c.shownFolder(dir))
}
