package digest

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/rank"
	"session-absorb/rank/sentence"
)

// What a word of the question is worth to a sentence that lacks it, by where it stands.
const (
	creditContext = 0.6 // in its message, or in the prompt that this is the final reply to
	creditNearby  = 0.4 // in the message before or after
)

// How a sentence's match is adjusted.
const (
	needPower   = 0.25
	lengthPower = -0.15
	// The worth of the user's own question, of running commentary, and of a cause when asked why.
	askingWorth, commentaryWorth, causeWorth = 0.6, 0.7, 1.3
)

// Sizes in bytes.
const (
	// usualAnswers share a room of that many times answerSize. More answers get more room.
	usualAnswers, answerSize = 10, 370
	longestAnswer            = 1200
	// wholeAnswer is the length up to which a message is quoted whole.
	wholeAnswer = 250
	// answerHeading is about what it takes to say whose words follow.
	answerHeading = 30
)

// closeReading is how many bytes of a very long session are split into sentences and scored.
const closeReading = 56 << 10

// Answer is the sentences of one turn that bear on a question.
type Answer struct {
	Quote
	// Request is the start of the prompt that it is the final reply to, if that matched.
	Request string
	// Delegated marks the words of a subagent or another agent.
	Delegated bool
	Score     float64
	// Terms are those of the question that it and its request hold.
	Terms rank.TermSet
}

// inquiry is a question put to a session's remarks.
type inquiry struct {
	query *rank.Query
	// weights are those of the query's terms.
	weights []float64
	// isLoose marks a question of several words, whose answer may well use none of them.
	isLoose bool
	asksWhy bool
}

// Answers returns up to limit turns that answer a question, best first, or none if its subject
// was never spoken of. It also returns the terms that were said at all. It does not look at tool calls.
func Answers(
	s *session.Session, question string, query *rank.Query, limit int, options Options,
) (answers []Answer, heard rank.TermSet) {
	remarks := remarksOf(s)
	numberRemarks(remarks)
	for i := range remarks {
		remarks[i].WithCode = true
		remarks[i].terms = query.TermsIn(remarks[i].Text) | query.TermsIn(remarks[i].Note)
		heard |= remarks[i].terms
	}
	in, discussed := newInquiry(query, remarks)
	if !discussed {
		return nil, heard
	}
	in.asksWhy = sentence.AsksWhy(question)
	remarks = in.worthReading(remarks)
	a := newAccount(remarks, quoter{options.Masker})
	a.Score(options.Weights)
	for i := range a.remarks { // a secret must not be found by guessing it
		if r := &a.remarks[i]; r.terms != 0 {
			r.terms = query.TermsIn(r.Text) | query.TermsIn(r.Note)
		}
	}

	var matches []match
	for m := range a.remarks {
		matches = in.appendMatches(matches, a, m)
	}
	slices.SortStableFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.score, a.score), b.sentence-a.sentence)
	})
	return in.answers(a, matches, limit), heard
}

// newInquiry weighs the terms by their rarity, and reports whether enough of the subject occurs.
func newInquiry(query *rank.Query, remarks []remark) (in inquiry, discussed bool) {
	in = inquiry{query: query, weights: make([]float64, len(query.Terms()))}
	subject, known := 0, 0
	for term := range in.weights {
		holders := 0
		for i := range remarks {
			holders += int(remarks[i].terms >> term & 1)
		}
		in.weights[term] = math.Log(1 + float64(len(remarks)+1)/float64(holders+1))
		if !query.Admits(1 << term) {
			in.weights[term] /= 3 // it only frames the question
			continue
		}
		subject++
		known += min(holders, 1)
	}
	in.isLoose = subject >= 3
	return in, known >= 2 || known == 1 && subject <= 2
}

func (in inquiry) sum(terms rank.TermSet) float64 {
	total := 0.0
	for rest := uint64(terms); rest != 0; rest &= rest - 1 {
		total += in.weights[bits.TrailingZeros64(rest)]
	}
	return total
}

// worthReading keeps the remarks that match best, each with its request and neighbours.
// Of most sessions that is all of them.
func (in inquiry) worthReading(remarks []remark) []remark {
	order := make([]int, len(remarks))
	matches := make([]float64, len(remarks))
	for i := range remarks {
		order[i] = i
		matches[i] = in.sum(remarks[i].terms | requestTerms(remarks, i))
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(matches[b], matches[a]), b-a) })
	wanted := make([]bool, len(remarks))
	room := closeReading
	for _, best := range order {
		for _, i := range []int{best, requestOf(remarks, best), best - 1, best + 1} {
			if room > 0 && i >= 0 && i < len(remarks) && !wanted[i] {
				wanted[i] = true
				room -= min(len(remarks[i].Text), longestReply/2)
			}
		}
	}
	var kept []remark
	for i := range remarks {
		if wanted[i] {
			kept = append(kept, remarks[i])
		}
	}
	return kept
}

func requestTerms(remarks []remark, m int) rank.TermSet {
	if request := requestOf(remarks, m); request >= 0 {
		return remarks[request].terms
	}
	return 0
}

// match is a sentence with its score for a question.
type match struct {
	sentence int
	score    float64
}

// appendMatches scores the sentences of a remark, if it or its request is on the subject.
func (in inquiry) appendMatches(matches []match, a *account, m int) []match {
	r := &a.remarks[m]
	request := requestTerms(a.remarks, m)
	start, end := a.Range(m)
	var nearby rank.TermSet
	for i := max(m-1, 0); i < min(m+2, len(a.remarks)); i++ {
		if a.remarks[i].MessagesSince == r.MessagesSince+m-i {
			nearby |= a.remarks[i].terms
		}
	}
	if !in.query.Admits(r.terms|request) && (!in.isLoose || !in.query.Admits(nearby)) {
		return matches
	}
	for i := start; i < end; i++ {
		s := &a.Sentences[i]
		var own rank.TermSet
		if r.terms != 0 {
			own = in.query.TermsIn(s.Text)
		}
		context := (r.terms | request) &^ own
		score := in.sum(own) + creditContext*in.sum(context) + creditNearby*in.sum(nearby&^context&^own)
		score *= math.Pow(s.Need, needPower) * math.Pow(float64(len(s.Text)+20), lengthPower)
		if s.IsQuestion() && r.Speaker == sentence.User {
			score *= askingWorth
		}
		if in.asksWhy && s.IsFinding() {
			score *= causeWorth
		}
		if r.kind == reply && !r.Closing && s.IsCommentary() {
			score *= commentaryWorth
		}
		matches = append(matches, match{i, score})
	}
	return matches
}

// answers quotes the best sentences, under their turns, while there is room.
func (in inquiry) answers(a *account, matches []match, limit int) []Answer {
	var answers []Answer
	kept := map[int]bool{}
	sizes := map[int]int{} // by remark
	room := max(limit, usualAnswers) * answerSize
	keep := func(i int, score float64) {
		s := &a.Sentences[i]
		isNew := sizes[s.Message] == 0
		isFull := isNew && len(answers) == limit || sizes[s.Message] > longestAnswer
		if kept[i] || isFull || room <= 0 {
			return
		}
		if isNew {
			answers = append(answers, Answer{Quote: Quote{remark: s.Message}, Score: score})
			room -= answerHeading + len(in.requestLine(a, s.Message))
		}
		kept[i] = true
		sizes[s.Message] += len(s.Text)
		room -= len(s.Text)
	}
	for _, best := range matches {
		s := &a.Sentences[best.sentence]
		if s.IsHeading() {
			continue
		}
		if a.remarks[s.Message].kind == prompt && sizes[s.Message] == 0 && room > 0 && len(answers) < limit {
			// A prompt brings the reply that ended it, and a question comes after that reply, if at all.
			isReply := func(other match) bool {
				return requestOf(a.remarks, a.Sentences[other.sentence].Message) == s.Message
			}
			reply := slices.IndexFunc(matches, isReply)
			if reply >= 0 && s.IsQuestion() {
				keep(matches[reply].sentence, best.score)
				continue
			}
			keep(best.sentence, best.score)
			if reply >= 0 {
				keep(matches[reply].sentence, best.score)
			}
		}
		keep(best.sentence, best.score)
		if kept[best.sentence] && s.Lead >= 0 {
			keep(s.Lead, best.score)
		}
	}
	for i := range answers {
		answer := &answers[i]
		r := &a.remarks[answer.remark]
		answer.Quote = a.quote(answer.remark, 2*longestAnswer, func(i int) bool {
			return kept[i] || len(r.Text) <= wholeAnswer
		})
		answer.Delegated = r.kind == report
		answer.Terms = r.terms | requestTerms(a.remarks, answer.remark)
		if sizes[requestOf(a.remarks, answer.remark)] == 0 {
			answer.Request = in.requestLine(a, answer.remark)
		}
	}
	return answers
}

// requestLine returns the start of the prompt that a remark replies to, if that matches and is no log.
func (in inquiry) requestLine(a *account, m int) string {
	request := requestOf(a.remarks, m)
	if request < 0 || !in.query.Admits(a.remarks[request].terms) {
		return ""
	}
	if start, end := a.Range(request); start == end || a.Sentences[start].IsPasted() {
		return ""
	}
	return termtext.Line(a.remarks[request].Text, shortQuote/2)
}
