package web

import (
	"net/http"
	"strings"
	"time"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
)

const searchHits = 40

// hit is a turn that answers a search.
type hit struct {
	session.Key
	Name  string       `json:"name"`
	Title string       `json:"title"`
	Turn  int          `json:"turn"`
	Role  session.Role `json:"role"`
	Tool  string       `json:"tool,omitempty"`
	// Subagent is set for a subagent's words.
	Subagent bool      `json:"subagent,omitempty"`
	Time     time.Time `json:"time"`
	// Parts make up the excerpt. Every second one is a match.
	Parts []string `json:"parts"`
}

// matches returns the board's sessions that fit the parameter "q", as for "sa list --query".
func (s *Server) matches(r *http.Request) ([]session.Key, error) {
	words := strings.Fields(strings.ToLower(r.FormValue("q")))
	keys := []session.Key{}
	for _, e := range s.watcher.last().entries {
		if e.Matches(words) {
			keys = append(keys, e.Key)
		}
	}
	return keys, nil
}

func (s *Server) search(r *http.Request) ([]hit, error) {
	found, err := s.lib.Search(r.Context(), r.FormValue("q"), absorb.SearchOptions{Limit: searchHits})
	hits := make([]hit, len(found))
	for i, h := range found {
		hits[i] = hit{h.Key, h.Name(), h.Title, h.Turn, h.Role, h.Tool, h.Subagent, h.Time, partsOf(h)}
	}
	return hits, err
}

// partsOf splits here because highlights count bytes, and JavaScript does not.
func partsOf(h absorb.Hit) (parts []string) {
	at := 0
	for _, match := range h.Highlights {
		parts = append(parts, h.Text[at:match.Start], h.Text[match.Start:match.End])
		at = match.End
	}
	return append(parts, h.Text[at:])
}
