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

// maxKnown bounds the words that are remembered, by a query.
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
	for _, t := range tokens(word) {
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
func (q *Query) TermsIn(text string) TermSet {
	terms, _ := q.termsIn(text, false)
	return terms
}

// TermsInJSON returns the terms that JSON may hold, without decoding it.
func (q *Query) TermsInJSON(raw []byte) TermSet {
	text := unsafe.String(unsafe.SliceData(raw), len(raw)) // nothing keeps it
	terms, hasEscapedLetter := q.termsIn(text, true)
	if hasEscapedLetter && terms != q.EveryTerm() {
		hidden, _ := q.termsIn(unescape(text), true)
		terms |= hidden
	}
	return terms
}

func (q *Query) termsIn(text string, escaped bool) (terms TermSet, hasEscapedLetter bool) {
	every := q.EveryTerm()
	for start, end := range q.sieve.words(text, &terms) {
		word := text[start:end]
		for _, o := range q.inWord(word) {
			terms |= o.terms
		}
		if escaped && start > 0 {
			hasEscapedLetter = hasEscapedLetter || isLetterEscape(text[start-1:])
			for _, o := range q.inWord(afterEscape(text[start-1], word)) {
				terms |= o.terms
			}
		}
		if terms == every {
			break
		}
	}
	return terms, hasEscapedLetter
}
