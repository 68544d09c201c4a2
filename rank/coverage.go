package rank

import "math"

// Coverage tells a subject that was discussed from a few of its words that occur by chance.
const (
	// minCoverage is the share of the subject that a session must mention.
	minCoverage = 0.3
	// minToolCoverage is the share that a tool call must hold by itself, since
	// nearly any word stands somewhere in a session's tool output. The rarest word is enough.
	minToolCoverage = 0.5
	// guessedDiscount is how little a guessed term is missed, since it may be no word at all.
	guessedDiscount = 0.75
)

// rarestTerms returns the terms of the subject that the fewest passages hold, and whether none does.
func (q *Query) rarestTerms(holders []int) (rarest TermSet, absent bool) {
	fewest := math.MaxInt
	for term := range (q.subject &^ q.guessed).all() {
		if holders[term] < fewest {
			fewest = holders[term]
			rarest = 0
		}
		if holders[term] == fewest {
			rarest |= 1 << term
		}
	}
	return rarest, fewest == 0
}

// covers reports whether terms make up a share of the subject. Phrases always do.
func (s *scorer) covers(terms TermSet, share float64) bool {
	if s.quoted != 0 && s.Admits(terms) {
		return true
	}
	whole := s.sum(s.subject) - guessedDiscount*s.sum(s.guessed&^terms)
	return s.sum(terms&s.subject) >= share*whole
}

// suffices reports whether a match whose text has these terms can be a hit. If it
// only seemed to hold one of the rarest, that one may well be in no text at all.
func (s *scorer) suffices(terms TermSet, match Match) bool {
	hasRarest := terms&s.rarest != 0 && match.Terms&s.rarest&^terms == 0
	return s.Admits(terms) && (!match.Tool || hasRarest || s.covers(terms, minToolCoverage))
}

func (s *scorer) coversNearby(c candidate) bool {
	terms := s.sessions[c.session].Matches[c.match].Terms
	before, after := s.neighbours(c)
	for i := range before {
		terms |= before[i] | after[i]
	}
	return s.covers(terms, minCoverage)
}
