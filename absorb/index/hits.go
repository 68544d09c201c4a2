package index

import (
	"time"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/rank"
)

// Request is what to look for.
type Request struct {
	Query *rank.Query
	Limit int
	// Excerpt is the most bytes of a passage that a hit shows.
	Excerpt int
	// Since leaves out earlier turns.
	Since time.Time
	// Caller's unanswered request is left out: it is the one that asked for this search.
	Caller session.Key
	// Origins holds the session that each transferred one came from. It counts as its parent.
	Origins map[session.Key]session.Key
	// Masker is nil to show secrets.
	Masker *redact.Masker
}

// Hit is the best passage of a turn.
type Hit struct {
	session.Key
	Turn int          `json:"turn"`
	Role session.Role `json:"role"`
	Time time.Time    `json:"time"`
	// Text is an excerpt, masked and free of terminal controls.
	Text string `json:"text"`
	// Highlights are the bytes of Text that match.
	Highlights []rank.Span `json:"highlights"`
	// Tool names the call whose input or output matched, if it was not what was said.
	Tool string `json:"tool,omitempty"`
	// Subagent is set for a subagent's words.
	Subagent bool    `json:"subagent,omitempty"`
	Score    float64 `json:"score"`
}

// candidate is a session with matches.
type candidate struct {
	rank.Session
	key  session.Key
	load func(rank.Match) (content, bool)
}

// InSession ranks the turns of a session that is already open.
func InSession(s *session.Session, r Request) []Hit {
	all := passagesOf(s)
	c := candidate{outlineOf(s, all).ranked(s.Key, r, all.match(r.Query)), s.Key, func(match rank.Match) (content, bool) {
		p, _ := all.at(match)
		return p.load(r.Masker), true
	}}
	return r.best([]candidate{c}, 0)
}

// best ranks the matches. others counts the passages of the sessions without any.
func (r Request) best(candidates []candidate, others int) []Hit {
	sessions := make([]rank.Session, len(candidates))
	for i, c := range candidates {
		sessions[i] = c.Session
	}
	type place struct {
		session int
		match   rank.Match
	}
	loaded := map[place]content{}
	results := r.Query.Rank(sessions, others, func(i int, match rank.Match) (rank.Passage, bool) {
		c, ok := candidates[i].load(match)
		loaded[place{i, match}] = content{role: c.role, tool: c.tool}
		return c.Passage, ok && !c.Time.Before(r.Since)
	}, r.Limit)
	hits := make([]Hit, 0, len(results))
	for _, result := range results {
		// Masking comes before cutting, and after cleaning, which may join a secret's halves.
		text, highlights := r.Query.Excerpt(r.Masker.Text(termtext.Clean(result.Text)), r.Excerpt)
		if len(highlights) == 0 {
			continue // only a secret matched
		}
		c := loaded[place{result.Session, result.Match}]
		hits = append(hits, Hit{candidates[result.Session].key, result.Turn, c.role, result.Time.UTC(), text, highlights,
			termtext.Line(r.Masker.Text(c.tool), 80), result.Kind == rank.Delegated, result.Score})
	}
	return hits
}
