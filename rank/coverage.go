package rank

import "math"

// Coverage tells a subject that was discussed from a few of its words that occur by chance.
const (
	// minCoverage is the share of the subject that a session must mention.
	minCoverage = 0.3
	// minToolCoverage is the share that a tool call must hold by itself, since
	// nearly any word stands somewhere in a session's tool output. The rarest word is enough.
	minToolCoverage = 0.5
)

// rarest returns the terms of the subject that the fewest passages hold, and whether none does.
func (q *Query) rarest(holders []int) (telling TermSet, unheard bool) {
	fewest := math.MaxInt
	for term := range (q.subject &^ q.guessed).all() {
		if holders[term] < fewest {
			fewest, telling = holders[term], 0
		}
		if holders[term] == fewest {
			telling |= 1 << term
		}
	}
	return telling, fewest == 0
}

// covers reports whether terms make up a share of the subject. Phrases always do.
func (s *scorer) covers(terms TermSet, share float64) bool {
	return s.quoted != 0 && s.Admits(terms) || s.sum(terms&s.subject) >= share*(s.sum(s.subject)-s.sum(s.guessed&^terms)*0.75)
}

// suffices reports whether a match whose text has these terms can be a hit. If it
// only seemed to hold one of the rarest, that one may well be in no text at all.
func (s *scorer) suffices(terms TermSet, match Match) bool {
	isTelling := terms&s.telling != 0 && match.Terms&s.telling&^terms == 0
	return s.Admits(terms) && (!match.Tool || isTelling || s.covers(terms, minToolCoverage))
}

func (s *scorer) coversNearby(c candidate) bool {
	terms := s.sessions[c.session].Matches[c.match].Terms
	before, after := s.neighbours(c)
	for i := range before {
		terms |= before[i] | after[i]
	}
	return s.covers(terms, minCoverage)
}
