// Package rank decides which passages of a conversation answer a query. It does
// no I/O.
//
// Parse a query first. Strings ranks a few short texts, such as titles. For
// conversations, note which terms each passage holds, with Query.TermsIn or from
// an index of Analyzer.Analyze, and give those matches to Query.Rank, which
// loads only the most promising. Query.Excerpt cuts a result down for display.
package rank

import (
	"errors"
	"fmt"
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
	partOf [maxTerms]TermSet
	// compounds holds those identifiers.
	compounds TermSet
	variants  []variant
	// phrases are flattened, and typedPhrases are not.
	phrases      []string
	typedPhrases []string
	// verbatim is the whole of a query of several words, flattened.
	verbatim string
	periods  []period

	prefilter prefilter
	cache     map[string][]wordMatch // by word
}

// variant is the stem that the word behind a term has in another language.
type variant struct {
	foreignStem
	term int
}

// Parse reads words, a question or "quoted phrases". No character is a syntax
// error. Dates such as "yesterday" are taken relative to now, in its time zone.
func Parse(text string, now time.Time) (*Query, error) {
	if len(text) > MaxQuery {
		return nil, fmt.Errorf("the query is %d bytes long, and the limit is %d KiB. Keep its most telling words",
			len(text), MaxQuery>>10)
	}
	text = strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(text, "\ufeff", ""), " "))
	isFiller := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"“”`, r) }
	if strings.TrimFunc(text, isFiller) == "" {
		return nil, ErrEmpty
	}
	q := &Query{cache: map[string][]wordMatch{}}
	unquoted := q.takePhrases(text)
	var dates []Span
	q.periods, dates = findPeriods(unquoted, now)
	q.addWords(unquoted, dates)
	if q.subject == 0 {
		q.subject = q.EveryTerm()
	}
	if len(q.terms) == 0 {
		q.subject = q.addAll(unquoted)
	}
	if flat := flatten(text); strings.Count(flat, " ") >= 3 {
		q.verbatim = flat
	}
	q.prefilter = newPrefilter(q)
	return q, nil
}

// Literal returns the query for text as one phrase, whatever characters it holds.
func Literal(text string) *Query {
	q := &Query{cache: map[string][]wordMatch{}}
	q.addPhrase(text)
	q.prefilter = newPrefilter(q)
	return q
}

// Clone returns a copy for another goroutine.
func (q *Query) Clone() *Query {
	clone := *q
	clone.cache = map[string][]wordMatch{}
	return &clone
}

// Terms returns the query's stemmed words. A query of punctuation has none.
func (q *Query) Terms() []string { return q.terms }

// Admits reports whether a passage with these terms can be a hit.
func (q *Query) Admits(terms TermSet) bool {
	return terms&q.subject != 0 && terms&q.quoted == q.quoted
}

// EveryTerm returns the set of all Terms.
func (q *Query) EveryTerm() TermSet { return 1<<len(q.terms) - 1 }

// takePhrases returns the text outside quotes. A quote that is never closed is punctuation.
func (q *Query) takePhrases(text string) string {
	pieces := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(text), `"`)
	var unquoted []string
	for i, piece := range pieces {
		if i%2 == 0 || i == len(pieces)-1 {
			unquoted = append(unquoted, piece)
		} else {
			q.addPhrase(piece)
		}
	}
	return strings.Join(unquoted, " ")
}

func (q *Query) addPhrase(phrase string) {
	flat := flatten(phrase)
	if flat == "" || len(q.phrases) == maxTerms || slices.Contains(q.phrases, flat) {
		return
	}
	q.phrases = append(q.phrases, flat)
	q.typedPhrases = append(q.typedPhrases, phrase)
	var added TermSet
	for start, end := nextWord(phrase, 0); start < end; start, end = nextWord(phrase, end) {
		if word := phrase[start:end]; !isAmong(stopWords, fold(word)) {
			added |= q.addWhole(word)
		}
	}
	if added == 0 {
		added = q.addAll(phrase)
	}
	q.quoted |= added
	q.subject |= added
}

// addAll adds every word, stop words too.
func (q *Query) addAll(text string) TermSet {
	var added TermSet
	for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
		added |= q.addWhole(text[start:end])
	}
	return added
}

// addWhole adds a word without the parts that only letter case marks.
func (q *Query) addWhole(word string) TermSet {
	found := tokens(word)
	var parts, added TermSet
	if !isUnspaced(word) {
		found = found[max(len(found)-1, 0):]
		for part := range strings.SplitSeq(word, "_") {
			if part != word && len(word) <= maxWord {
				parts |= q.addWhole(part)
			}
		}
	}
	for _, t := range found {
		if len(found) == 1 || utf8.RuneCountInString(t.term) == 2 {
			added |= q.add(t.term)
		}
	}
	q.noteParts(parts, added)
	return added
}

// noteParts lets the prefilter find snake_case, in which only the parts stand as they are.
func (q *Query) noteParts(parts, whole TermSet) {
	for part := range parts.all() {
		q.partOf[part] |= whole
		q.compounds |= whole
	}
}

func (q *Query) addWords(text string, dates []Span) {
	languages := queryLanguages(text)
	for start, end := nextWord(text, 0); start < end && len(q.terms) < maxTerms; start, end = nextWord(text, end) {
		for len(dates) > 0 && dates[0].End <= start {
			dates = dates[1:]
		}
		word := text[start:end]
		folded := fold(word)
		inDate := len(dates) > 0 && dates[0].Start <= start
		switch {
		case isAmong(stopWords, folded), isStopWordOf(languages, folded):
		case isAmong(framingWords, folded), inDate:
			q.addWhole(word)
		case isUnspaced(word):
			q.addUnspaced(word)
		default:
			q.subject |= q.addIdentifier(word)
		}
	}
}

func (q *Query) addUnspaced(run string) {
	const longestWord = 4 // characters
	for piece := range strings.FieldsSeq(withoutParticles(run)) {
		pairs := q.addWhole(piece)
		q.subject |= pairs
		length := utf8.RuneCountInString(piece)
		if length > longestWord || length == 1 && piece != run {
			q.guessed |= pairs
		}
	}
}

// addIdentifier returns the word's parts. The whole is a further term, so that
// the identifier itself outranks its parts strewn about.
func (q *Query) addIdentifier(word string) TermSet {
	found := tokens(word)
	if len(found) < 2 {
		added := q.addWhole(word)
		q.addVariants(word, added)
		return added
	}
	var added TermSet
	for _, part := range found[:len(found)-1] {
		if !isAmong(stopWords, fold(word[part.Start:part.End])) {
			added |= q.add(part.term)
		}
	}
	if added == 0 {
		return q.addWhole(word)
	}
	whole := q.add(found[len(found)-1].term)
	for term := range whole.all() {
		q.implies[term] |= added
	}
	q.noteParts(added, whole)
	return added
}

func (q *Query) addVariants(word string, terms TermSet) {
	for term := range terms.all() {
		for _, s := range foreignStems(word, allLanguages) {
			if v := (variant{s, term}); !slices.Contains(q.variants, v) {
				q.variants = append(q.variants, v)
			}
		}
	}
}

func (q *Query) add(term string) TermSet {
	if i := slices.Index(q.terms, term); i >= 0 {
		return 1 << i
	}
	if len(q.terms) == maxTerms || term == "" {
		return 0
	}
	added := TermSet(1) << len(q.terms)
	q.terms = append(q.terms, term)
	q.implies = append(q.implies, added)
	return added
}
