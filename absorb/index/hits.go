package index

import (
	"cmp"
	"context"
	"slices"
	"time"

	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/rank"
)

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
	// Copy is the transcript that has the turn, if the session's id opens another.
	Copy string `json:"copy,omitempty"`
}

// usualPassage is the bytes of transcript for each passage. The passages of sessions without a
// match are estimated by it, index or not, because a scan does not read those sessions.
const usualPassage = 3000

// bestHits ranks the candidates' matches. searchedBytes is the size of all sessions, with a match or not.
func (r Request) bestHits(ctx context.Context, candidates []*candidate, searchedBytes int64) []Hit {
	// Equal scores are told apart by this order, so it must not depend on which sessions are indexed.
	slices.SortFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Path, b.Path))
	})
	var matching []*candidate
	var sessions []rank.Session
	otherBytes := searchedBytes
	for _, c := range candidates {
		if s, ok := r.forRanking(c); ok {
			matching = append(matching, c)
			sessions = append(sessions, s)
			otherBytes -= c.Size
		}
	}
	joinFamilies(matching, sessions)

	type place struct {
		session int
		match   rank.Match
	}
	loaded := map[place]content{}
	pairs := r.Query.Pairs()
	load := func(i int, match rank.Match) (rank.Passage, bool) {
		if ctx.Err() != nil {
			return rank.Passage{}, false
		}
		c, ok := matching[i].load(matching[i].number(match), pairs, r)
		if !ok || fromMillis(c.Millis).Before(r.Since) {
			return rank.Passage{}, false
		}
		passage := c.forRanking()
		c.Text = "" // the results have theirs
		loaded[place{i, match}] = c
		return passage, true
	}
	hits := []Hit{}
	for _, result := range r.Query.Rank(sessions, int(otherBytes/usualPassage), load, r.Limit) {
		c := loaded[place{result.Session, result.Match}]
		c.Text = result.Text
		hit := r.hitOf(matching[result.Session], c, result.Score)
		if len(hit.Highlights) > 0 { // otherwise only a secret matched
			hits = append(hits, hit)
		}
	}
	return hits
}

// forRanking returns false for a session that can hold no hit. Its Family is its parent's id.
func (r Request) forRanking(c *candidate) (rank.Session, bool) {
	s := rank.Session{
		Passages: c.passageCount(),
		First:    fromMillis(c.first),
		Last:     fromMillis(c.last),
		Family:   cmp.Or(c.parent, r.Origins[c.Key].ID),
		Matches:  make([]rank.Match, 0, len(c.postings)),
	}
	s.Fork = s.Family != "" || c.Superseded
	isCaller := c.Key == r.Caller
	var terms rank.TermSet
	for _, p := range c.postings {
		match := c.match(p)
		if isCaller && !match.Tool && int64(match.Position) >= c.answered {
			continue
		}
		s.Matches = append(s.Matches, match)
		terms |= p.terms
	}
	return s, r.Query.Admits(terms) && !s.Last.Before(r.Since)
}

// joinFamilies replaces each Family, which arrives as the parent's id, by the eldest ancestor's.
func joinFamilies(candidates []*candidate, sessions []rank.Session) {
	const generations = 32 // a damaged store may hold a circle
	parents := map[string]string{}
	for i, c := range candidates {
		if sessions[i].Family != "" {
			parents[c.ID] = sessions[i].Family
		}
	}
	for i, c := range candidates {
		eldest := c.ID
		for n := 0; n < generations && parents[eldest] != ""; n++ {
			eldest = parents[eldest]
		}
		sessions[i].Family = eldest
	}
}

func (r Request) hitOf(from *candidate, c content, score float64) Hit {
	const maxToolName = 80
	hit := Hit{
		Key:      from.Key,
		Turn:     c.Turn,
		Role:     c.Role,
		Time:     fromMillis(c.Millis),
		Tool:     termtext.Line(c.Tool, maxToolName),
		Subagent: c.Kind == rank.Delegated && c.Role != session.Peer,
		Score:    score,
	}
	// Cleaning may join a secret's halves, so masking comes after it, and before cutting.
	hit.Text, hit.Highlights = r.Query.Excerpt(r.Masker.Text(termtext.Clean(c.Text)), r.Excerpt)
	if from.Superseded {
		hit.Copy = r.Masker.Text(termtext.Clean(from.Path))
	}
	return hit
}
