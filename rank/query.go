// Package rank decides which passages of a conversation answer a query. It does
// no I/O.
//
// Parse a query first. Strings ranks a few short texts, such as titles. For
// conversations, note which terms each passage holds, with Query.TermsIn or from
// an index of Analyzer.AppendTerms, and give those matches to Query.Rank, which
// loads only the most promising. Query.Excerpt cuts a result down for display.
package rank

import (
	"errors"
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// MaxQuery is the longest query, in bytes.
const MaxQuery = 64 << 10

// maxTerms is how many terms of a query count.
const maxTerms = 64

// ErrEmpty reports a query that is blank.
var ErrEmpty = errors.New("the query is empty. Give a few words, a question or a \"quoted phrase\"")

// TermSet holds terms of one query: bit i stands for Terms()[i].
type TermSet uint64

func (s TermSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint64(s); rest != 0 && yield(bits.TrailingZeros64(rest)); rest &= rest - 1 {
		}
	}
}

// Query is a parsed query. It is not safe for concurrent use.
type Query struct {
	terms []string
	// subject holds the terms that say what is asked about. The rest only add to a score.
	subject TermSet
	// quoted holds the terms of phrases, which every hit has.
	quoted TermSet
	// guessed holds character pairs from a long run, many of which are no words.
	guessed TermSet
	// implies lists for each term those that come with it: "github" is also "git" and "hub".
	implies []TermSet
	// partOf lists for each term the identifiers that it is a part of.
	partOf  [maxTerms]TermSet
	phrases []string
	// verbatim is the whole of a query of several words, flattened.
	verbatim string
	periods  []period

	sieve sieve
	known map[string][]occurrence // by word
}

// Parse reads words, a question or "quoted phrases". No character is a syntax
// error. Dates such as "yesterday" are taken relative to now, in its time zone.
func Parse(text string, now time.Time) (*Query, error) {
	if len(text) > MaxQuery {
		return nil, fmt.Errorf("the query is %d bytes long, and the limit is %d KiB. Keep its most telling words", len(text), MaxQuery>>10)
	}
	text = strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(text, "\ufeff", ""), " "))
	if strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"“”`, r) }) == "" {
		return nil, ErrEmpty
	}
	q := &Query{known: map[string][]occurrence{}}
	loose := q.takePhrases(text)
	var dates []Span
	q.periods, dates = findPeriods(loose, now)
	q.addWords(loose, dates)
	if q.subject == 0 {
		q.subject = q.EveryTerm()
	}
	if len(q.terms) == 0 {
		q.subject = q.addAll(loose)
	}
	if flat := flatten(text); strings.Count(flat, " ") >= 3 {
		q.verbatim = flat
	}
	q.sieve = newSieve(q.terms, q.partOf[:])
	return q, nil
}

// Literal returns the query for text as one phrase, whatever characters it holds.
func Literal(text string) *Query {
	q := &Query{known: map[string][]occurrence{}, phrases: []string{flatten(text)}}
	q.quoted = q.addPhrase(text)
	q.subject, q.sieve = q.quoted, newSieve(q.terms, q.partOf[:])
	return q
}

// Terms returns what to look up in an index, by KeyOf. A query of punctuation has none.
func (q *Query) Terms() []string { return q.terms }

// Implied returns the terms that a passage holds if an index lists it under Terms()[i].
func (q *Query) Implied(i int) TermSet { return q.implies[i] }

// Admits reports whether a passage with these terms can be a hit.
func (q *Query) Admits(terms TermSet) bool {
	return terms&q.subject != 0 && terms&q.quoted == q.quoted
}

// EveryTerm returns the set of all Terms.
func (q *Query) EveryTerm() TermSet { return 1<<len(q.terms) - 1 }

// takePhrases returns the text outside quotes. A quote that is never closed is punctuation.
func (q *Query) takePhrases(text string) string {
	pieces := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(text), `"`)
	var loose []string
	for i, piece := range pieces {
		if i%2 == 0 || i == len(pieces)-1 {
			loose = append(loose, piece)
		} else if phrase := flatten(piece); phrase != "" && len(q.phrases) < maxTerms && !slices.Contains(q.phrases, phrase) {
			q.phrases = append(q.phrases, phrase)
			q.quoted |= q.addPhrase(piece)
		}
	}
	q.subject = q.quoted
	return strings.Join(loose, " ")
}

func (q *Query) addPhrase(phrase string) TermSet {
	var added TermSet
	for start, end := nextWord(phrase, 0); start < end; start, end = nextWord(phrase, end) {
		if word := phrase[start:end]; !isAmong(stopWords, fold(word)) {
			added |= q.addWhole(word)
		}
	}
	if added == 0 {
		return q.addAll(phrase)
	}
	return added
}

// addAll adds every word, stop words too.
func (q *Query) addAll(text string) (added TermSet) {
	for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
		added |= q.addWhole(text[start:end])
	}
	return added
}

// addWhole adds a word without its parts, which depend on letter case.
func (q *Query) addWhole(word string) (added TermSet) {
	found := tokens(word)
	var pieces TermSet
	if !isUnspaced(word) {
		found = found[max(len(found)-1, 0):]
		for piece := range strings.SplitSeq(word, "_") {
			if piece != word && len(word) <= maxWord {
				pieces |= q.addWhole(piece)
			}
		}
	}
	for _, t := range found {
		if len(found) == 1 || utf8.RuneCountInString(t.term) == 2 {
			added |= q.add(t.term)
		}
	}
	q.noteParts(pieces, added)
	return added
}

// noteParts lets the sieve find snake_case, in which only the parts stand as they are.
func (q *Query) noteParts(parts, whole TermSet) {
	for part := range parts.all() {
		q.partOf[part] |= whole
	}
}

func (q *Query) addWords(text string, dates []Span) {
	for start, end := nextWord(text, 0); start < end && len(q.terms) < maxTerms; start, end = nextWord(text, end) {
		word := text[start:end]
		for len(dates) > 0 && dates[0].End <= start {
			dates = dates[1:]
		}
		switch folded := fold(word); {
		case isAmong(stopWords, folded):
		case isAmong(framingWords, folded), len(dates) > 0 && dates[0].Start <= start:
			q.addWhole(word)
		case isUnspaced(word):
			pairs := q.addWhole(word)
			q.subject |= pairs
			if utf8.RuneCountInString(word) > 4 {
				q.guessed |= pairs
			}
		default:
			q.subject |= q.addIdentifier(word)
		}
	}
}

// addIdentifier returns the word's parts. The whole is a further term, so that
// the identifier itself outranks its parts strewn about.
func (q *Query) addIdentifier(word string) (added TermSet) {
	found := tokens(word)
	if len(found) < 2 {
		return q.addWhole(word)
	}
	whole, pieces := found[len(found)-1], found[:len(found)-1]
	for _, piece := range pieces {
		if !isAmong(stopWords, fold(word[piece.Start:piece.End])) {
			added |= q.add(piece.term)
		}
	}
	if added == 0 {
		return q.addWhole(word)
	}
	for i := range q.add(whole.term).all() {
		q.implies[i] |= added
		q.noteParts(added, 1<<i)
	}
	return added
}

func (q *Query) add(term string) TermSet {
	i := slices.Index(q.terms, term)
	if i < 0 {
		if i = len(q.terms); i == maxTerms || term == "" {
			return 0
		}
		q.terms, q.implies = append(q.terms, term), append(q.implies, 1<<i)
	}
	return 1 << i
}
