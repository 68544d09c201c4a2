package rank

import (
	"iter"
	"slices"
	"strings"
	"unsafe"
)

// occurrence is a place where a text holds terms.
type occurrence struct {
	Span
	terms TermSet
}

// wordMatch is an occurrence within a word, with offsets into the word.
type wordMatch struct {
	occurrence
	// languages are those of the texts in which it counts, or 0 for any text.
	languages languageSet
}

func (q *Query) matchesIn(word string) []wordMatch {
	found, cached := q.cache[word]
	if cached || word == "" {
		return found
	}
	for _, t := range spellings(word) {
		found = q.appendMatches(found, word, t)
	}
	if len(word) <= maxWord && len(q.cache) < maxCachedWords {
		q.cache[strings.Clone(word)] = found
	}
	return found
}

// appendMatches takes a token of word that is not stemmed yet.
func (q *Query) appendMatches(found []wordMatch, word string, t token) []wordMatch {
	term := slices.Index(q.terms, stem(t.term))
	// The prefilter finds snake_case only by its parts, so it counts only for a query that has them.
	if term >= 0 && (!t.isSnakeCase(word) || q.compounds.has(term)) {
		found = append(found, wordMatch{occurrence: occurrence{t.Span, q.implies[term]}})
	}
	if t.isSnakeCase(word) {
		return found
	}
	for _, v := range q.variants {
		if v.term == term || !strings.HasPrefix(t.term, v.text) {
			continue
		}
		if !slices.Contains(foreignStems(word[t.Start:t.End], 1<<v.language), v.foreignStem) {
			continue
		}
		match := occurrence{t.Span, q.implies[v.term]}
		if last := len(found) - 1; last >= 0 && found[last].occurrence == match {
			found[last].languages |= v.countsIn()
		} else {
			found = append(found, wordMatch{match, v.countsIn()})
		}
	}
	return found
}

// eachOccurrence yields where text holds terms. It may skip those that the caller adds to ignored.
func (q *Query) eachOccurrence(text string, ignored *TermSet) iter.Seq[occurrence] {
	return func(yield func(occurrence) bool) {
		var languages languageSet
		detected := false
		for start, end := range q.prefilter.words(text, ignored) {
			for _, match := range q.matchesIn(text[start:end]) {
				if match.languages != 0 && !detected {
					languages = languagesOf(text)
					detected = true
				}
				if match.languages != 0 && match.languages&languages == 0 {
					continue
				}
				if !yield(occurrence{Span{start + match.Start, start + match.End}, match.terms}) {
					return
				}
			}
		}
	}
}

// occurrences lists where text holds terms, word by word.
func (q *Query) occurrences(text string) []occurrence {
	return slices.Collect(q.eachOccurrence(text, new(TermSet)))
}

// TermsIn returns the terms that text holds.
func (q *Query) TermsIn(text string) TermSet {
	var terms TermSet
	for o := range q.eachOccurrence(text, &terms) {
		terms |= o.terms
		if terms == q.EveryTerm() {
			break
		}
	}
	return terms
}

// TermsInJSON returns the terms that JSON or plain text may hold, without decoding it.
// They include all that TermsIn finds in any part of it.
func (q *Query) TermsInJSON(raw []byte) TermSet {
	text := unsafe.String(unsafe.SliceData(raw), len(raw)) // nothing keeps it
	if strings.IndexByte(text, escapeByte) >= 0 {
		return q.EveryTerm() // colour codes may lie within a word
	}
	return q.termsInEscaped(text, true)
}

func (q *Query) termsInEscaped(text string, mayHideLetters bool) TermSet {
	var terms TermSet
	unescapedTo := 0
	for start, end := range q.prefilter.words(text, &terms) {
		word := text[start:end]
		terms |= q.possibleTerms(word)
		if start > 0 && text[start-1] == '\\' {
			terms |= q.possibleTerms(afterEscape(word))
		}
		if mayHideLetters && start > unescapedTo && hidesLetters(text[start-1:]) {
			var around string
			around, unescapedTo = unescapeAround(text, start)
			terms |= q.termsInEscaped(around, false)
		}
		if terms == q.EveryTerm() {
			break
		}
	}
	return terms
}

// possibleTerms returns the terms that a word has in a text of any language.
func (q *Query) possibleTerms(word string) TermSet {
	var terms TermSet
	for _, match := range q.matchesIn(word) {
		terms |= match.terms
	}
	return terms
}
