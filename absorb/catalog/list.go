package catalog

import (
	"strings"
	"time"

	"session-absorb/absorb/session"
)

// Filter chooses sessions. The zero value chooses each thread once.
type Filter struct {
	Source session.Source
	// Query's words must all be in the alias, title, folder, branch or id.
	Query string
	// Cwd keeps the sessions of that folder's project, those of its own work tree first.
	Cwd        string
	ActiveOnly bool
	// Since keeps the sessions that were active at that time or later.
	Since time.Time
	// Continued adds the sessions that a listed one continues.
	Continued bool
	// Automated adds the sessions that a program ran.
	Automated bool
	// Watched calls Watch for each entry.
	Watched bool
	// Limit is the most to return, or 0 for all.
	Limit int
}

// List returns sessions, the last active first. Subagents and sessions without a
// prompt are left out. The caller is listed whatever its kind.
func (c *Catalog) List(filter Filter) []Entry {
	caller, _ := c.Caller() // a doubt about it is no reason to fail
	s := c.load(filter.Source)
	headers := where(s.headers, func(h *session.Header) bool {
		return h.Key == caller || isConversation(h) && (filter.Automated || !h.Automated)
	})
	if !filter.Since.IsZero() {
		headers = activeSince(headers, filter.Since)
	}
	if filter.Cwd != "" {
		headers = s.folders().project(filter.Cwd).sessions(headers)
	}
	words := strings.Fields(strings.ToLower(filter.Query))
	if len(words) > 0 || filter.ActiveOnly {
		headers = s.whereEntry(headers, func(e *Entry) bool {
			return e.Matches(words) && (e.State.Live() || !filter.ActiveOnly)
		})
	}
	if !filter.Continued {
		headers = s.onePerThread(headers, caller)
	}
	entries := s.entries(atMost(headers, filter.Limit))
	if filter.Watched {
		for i := range entries {
			c.Watch(&entries[i])
		}
	}
	return entries
}

func isConversation(h *session.Header) bool { return h.HasPrompt && !h.Subagent }

// activeSince takes headers that are ordered by time.
func activeSince(headers []*Cached, since time.Time) []*Cached {
	for i, h := range headers {
		if h.lastActive.Before(since) {
			return headers[:i]
		}
	}
	return headers
}
