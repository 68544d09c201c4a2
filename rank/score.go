package rank

import (
	"math"
	"slices"
	"strings"
)

// BM25's parameters. A long turn is mostly a thorough one, so length counts for
// less than the usual 0.75.
const (
	saturation   = 1.2
	lengthWeight = 0.4
	// Lengths are compared with these, in bytes, so that no text is measured in advance.
	usualSaid = 400
	usualTool = 2000
	// Below this share of the usual length, a text gains nothing by being short: it says little.
	shortest = 0.5
)

const (
	// sessionWeight is what the session's own score adds, beside the turn's.
	sessionWeight = 0.4
	// proximityWeight is what a term gains by standing next to another.
	proximityWeight = 0.3
	// dateWeight is what a turn gains by falling in a period that the query names.
	dateWeight = 1.0
	// laterWeight is what a session's last turn gains over its first.
	laterWeight = 0.05
	// askingWeight is the worth of a short turn that ends in a question, beside one that answers.
	askingWeight = 0.8
	// verbatimWeight is the worth of a text that holds a long query word for word, as with a pasted error.
	verbatimWeight = 1.8
)

// neighbourCredit is the worth of a term that stands one, two or three turns
// away. A reply leans on what came before it more than on what follows.
var neighbourCredit = [...]struct{ before, after float64 }{{0.7, 0.5}, {0.4, 0.3}, {0.2, 0.15}}

var kindWeight = [...]float64{Statement: 1, Narration: 0.9, Recap: 0.6, Delegated: 0.7, ToolCall: 0.5}

// scorer holds what one query's terms are worth in one set of sessions.
type scorer struct {
	*Query
	sessions []Session
	weight   []float64 // of each term
	// rarest holds the subject's rarest terms, and rarestAbsent is set if no passage holds them.
	rarest       TermSet
	rarestAbsent bool
	// sessionScores has 0 for a session that does not cover the subject.
	sessionScores []float64
	recency       []int64
}

// candidate is a match that may be loaded, with an estimate of its score.
type candidate struct {
	session, match int32
	estimate       float64
}

func rarity(holders, total int) float64 {
	return math.Log(1 + (float64(max(total-holders, 0))+0.5)/(float64(holders)+0.5))
}

// saturate is BM25's worth of a count in a text of a length relative to the usual.
func saturate(count, length float64) float64 {
	return count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*length))
}

func newScorer(q *Query, sessions []Session, total int) *scorer {
	s := &scorer{
		Query:         q,
		sessions:      sessions,
		weight:        make([]float64, len(q.terms)),
		sessionScores: make([]float64, len(sessions)),
		recency:       make([]int64, len(sessions)),
	}
	holders := make([]int, len(q.terms))
	listed := 0
	for i, session := range sessions {
		listed += session.Passages
		s.recency[i] = session.Last.UnixMilli()
		for _, match := range session.Matches {
			for term := range match.Terms.all() {
				holders[term]++
			}
		}
	}
	// In a handful of passages every word looks common, so assume a few more.
	total += listed + 10
	for term := range s.weight {
		s.weight[term] = rarity(max(holders[term], 1), total)
	}
	s.rarest, s.rarestAbsent = q.rarestTerms(holders)
	for i, session := range sessions {
		s.sessionScores[i] = s.scoreSession(session, float64(session.Passages*len(sessions))/float64(max(listed, 1)))
	}
	return s
}

// scoreSession is BM25 with the session as one text.
func (s *scorer) scoreSession(session Session, length float64) (score float64) {
	var counts [maxTerms]float64
	var present TermSet
	for _, match := range session.Matches {
		present |= match.Terms
		for term := range match.Terms.all() {
			if match.Tool {
				counts[term] += kindWeight[ToolCall]
			} else {
				counts[term]++
			}
		}
	}
	if !s.covers(present, minCoverage) {
		return 0
	}
	for term := range present.all() {
		score += s.weight[term] * saturate(counts[term], length)
	}
	return score
}

func (s *scorer) sum(terms TermSet) (total float64) {
	for term := range terms.all() {
		total += s.weight[term]
	}
	return total
}

func (s *scorer) candidates() (said, tools []candidate) {
	for i, session := range s.sessions {
		if s.sessionScores[i] == 0 {
			continue
		}
		dateFactor := 1 + dateWeight*s.nearness(session.First, session.Last)
		for j, match := range session.Matches {
			if !s.suffices(match.Terms, match) {
				continue
			}
			c := candidate{session: int32(i), match: int32(j)}
			c.estimate = (s.sum(match.Terms) + s.context(c, match.Terms)) * dateFactor
			if match.Tool {
				tools = append(tools, c)
			} else {
				said = append(said, c)
			}
		}
	}
	// With a word that was never used, the others must at least stand together somewhere.
	if s.rarestAbsent && len(tools) == 0 && !slices.ContainsFunc(said, s.coversNearby) {
		return nil, nil
	}
	return said, tools
}

// neighbours returns the terms of the turns around what was said, the nearest first.
func (s *scorer) neighbours(c candidate) (before, after [len(neighbourCredit)]TermSet) {
	const reach = len(neighbourCredit)
	matches := s.sessions[c.session].Matches
	for _, other := range matches[max(0, int(c.match)-reach):min(len(matches), int(c.match)+reach+1)] {
		switch distance := int(other.Position - matches[c.match].Position); {
		case other.Tool:
		case distance < 0 && distance >= -reach:
			before[-distance-1] = other.Terms
		case distance > 0 && distance <= reach:
			after[distance-1] = other.Terms
		}
	}
	return before, after
}

// context is what a passage gains from its session, and from the terms that it
// lacks and nearby turns hold.
func (s *scorer) context(c candidate, own TermSet) float64 {
	score := sessionWeight * s.sessionScores[c.session]
	if s.sessions[c.session].Matches[c.match].Tool {
		return score
	}
	before, after := s.neighbours(c)
	for i, credit := range neighbourCredit {
		score += credit.before*s.sum(before[i]&^own) + credit.after*s.sum(after[i]&^own&^before[i])
		own |= before[i] | after[i]
	}
	return score
}

// score is 0 if the text turns out not to match.
func (s *scorer) score(c candidate, passage Passage) float64 {
	found := s.occurrences(passage.Text)
	var counts [maxTerms]float64
	var terms TermSet
	for _, o := range found {
		terms |= o.terms
		for term := range o.terms.all() {
			counts[term]++
		}
	}
	if !s.suffices(terms, s.sessions[c.session].Matches[c.match]) {
		return 0
	}
	verbatim := s.verbatim != "" && terms&s.subject == s.subject &&
		indexPhrase(flatten(passage.Text), s.verbatim, 0) >= 0
	length := float64(len(passage.Text)) / usualSaid
	if passage.Kind == ToolCall {
		length = float64(len(passage.Text)) / usualTool
	}
	score := s.context(c, terms) + proximityWeight*s.proximity(found)
	for term := range terms.all() {
		if verbatim && passage.Kind == ToolCall {
			counts[term] = 1 // or a log that repeats the query would outrank what was said of it
		}
		score += s.weight[term] * saturate(counts[term], max(length, shortest))
	}
	isQuestion := strings.HasSuffix(passage.Text, "?") || strings.HasSuffix(passage.Text, "？")
	if passage.Kind == Statement && length <= 1 && isQuestion {
		score *= askingWeight
	} else if verbatim {
		score *= verbatimWeight
	}
	score *= kindWeight[passage.Kind]
	score *= 1 + dateWeight*s.nearness(passage.Time, passage.Time)
	return score * (1 + laterWeight*s.lateness(c))
}

// proximity credits each term for its closest approach to another, up to the
// weight of the commoner of the two.
func (s *scorer) proximity(found []occurrence) (score float64) {
	const halfAt = 12 // bytes, or about two words
	var best [maxTerms]float64
	for i := 1; i < len(found); i++ {
		a := found[i-1]
		b := found[i]
		if a.terms&b.terms != 0 {
			continue
		}
		credit := min(s.sum(a.terms), s.sum(b.terms)) * halfAt / float64(halfAt+max(b.Start-a.End-1, 0))
		for term := range (a.terms | b.terms).all() {
			best[term] = max(best[term], min(credit, s.weight[term]))
		}
	}
	for _, credit := range best[:len(s.terms)] {
		score += credit
	}
	return score
}

// lateness runs from 0 for the first turn of a session that matches to 1 for the last.
func (s *scorer) lateness(c candidate) float64 {
	matches := s.sessions[c.session].Matches
	said, _ := slices.BinarySearchFunc(matches, true, func(m Match, _ bool) int {
		if m.Tool {
			return 0
		}
		return -1
	})
	if int(c.match) >= said {
		return 0
	}
	return float64(c.match) / float64(max(said-1, 1))
}
