package rank

import (
	"slices"
	"strings"
	"unsafe"
)

// occurrence is a place where a text holds terms.
type occurrence struct {
	Span
	terms TermSet
}

// maxKnown bounds the words that a query remembers.
const maxKnown = 150_000

// inWord returns a word's occurrences, with offsets into the word.
func (q *Query) inWord(word string) []occurrence {
	if word == "" {
		return nil
	}
	found, ok := q.known[word]
	if ok {
		return found
	}
	for _, t := range spellings(word) {
		if q.sieve.startsWithNeedle(t.term) { // the rest are not worth stemming
			t.term = stem(t.term)
		}
		if i := slices.Index(q.terms, t.term); i >= 0 {
			found = append(found, occurrence{t.Span, q.implies[i]})
		}
	}
	if len(word) <= maxWord && len(q.known) < maxKnown {
		q.known[strings.Clone(word)] = found
	}
	return found
}

// occurrences lists where text holds terms, word by word.
func (q *Query) occurrences(text string) []occurrence {
	var found []occurrence
	for start, end := range q.sieve.words(text, new(TermSet)) {
		for _, o := range q.inWord(text[start:end]) {
			found = append(found, occurrence{Span{start + o.Start, start + o.End}, o.terms})
		}
	}
	return found
}

// TermsIn returns the terms that text holds.
func (q *Query) TermsIn(text string) (terms TermSet) {
	for start, end := range q.sieve.words(text, &terms) {
		if terms |= q.termsOf(text[start:end]); terms == q.EveryTerm() {
			break
		}
	}
	return terms
}

// TermsInJSON returns the terms that JSON may hold, without decoding it.
func (q *Query) TermsInJSON(raw []byte) TermSet {
	return q.termsInEscaped(unsafe.String(unsafe.SliceData(raw), len(raw)), true) // nothing keeps it
}

func (q *Query) termsInEscaped(text string, mayHideLetters bool) (terms TermSet) {
	unescaped := 0
	for start, end := range q.sieve.words(text, &terms) {
		word := text[start:end]
		if terms |= q.termsOf(word); start > 0 {
			terms |= q.termsOf(afterEscape(text[start-1], word))
		}
		if mayHideLetters && start > unescaped && isLetterEscape(text[start-1:]) {
			from := strings.LastIndexByte(text[:start], ' ') + 1
			around, _, _ := strings.Cut(text[from:], " ")
			terms, unescaped = terms|q.termsInEscaped(unescape(around), false), from+len(around)
		}
		if terms == q.EveryTerm() {
			break
		}
	}
	return terms
}

func (q *Query) termsOf(word string) (terms TermSet) {
	for _, o := range q.inWord(word) {
		terms |= o.terms
	}
	return terms
}
