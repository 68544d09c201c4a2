package rank

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Key is what an index lists a term under: 40 bits of hashes, so that it stores no word.
type Key uint64

// Bucket is a hash of the term's first bytes, which its stems in all languages share.
func (k Key) Bucket() uint8 { return uint8(k >> 32) }

// Hash tells apart the terms of a bucket.
func (k Key) Hash() uint32 { return uint32(k) }

// KeyOf returns a term's key.
func KeyOf(term string) Key { return qualifiedKey(term, "") }

// qualifiedKey keeps apart terms that are spelled alike, such as stems of two languages.
func qualifiedKey(term, qualifier string) Key {
	bucket := uint8(xxhash.Sum64String(term[:min(len(term), minStem)]))
	hash := uint32(xxhash.Sum64String(qualifier + ":" + term))
	return Key(bucket)<<32 | Key(hash)
}

// snakeCase qualifies the whole of an identifier with underscores.
const snakeCase = "_"

// maxCachedWords bounds the words whose analysis is remembered.
const maxCachedWords = 150_000

// Analyzer lists the terms of texts for an index. The zero value is ready. It is
// not safe for concurrent use.
type Analyzer struct {
	// cache saves stemming a word each time that it occurs.
	cache map[languageSet]map[string]analyzedWord
	size  int
}

type analyzedWord struct {
	keys []Key
	hash uint64 // for pairs; 0 for a script without spaces
}

// Analysis is what an index records of a text. Both lists may hold repeats.
type Analysis struct {
	Keys []Key
	// Pairs has a hash for each two words in a row. See Query.Pairs.
	Pairs []uint64
}

// Analyze overwrites result with the analysis of text.
func (a *Analyzer) Analyze(text string, result *Analysis) {
	result.Keys = result.Keys[:0]
	result.Pairs = result.Pairs[:0]
	languages := languagesOf(text)
	cache := a.cacheFor(languages)
	var previous uint64
	for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
		word := text[start:end]
		analyzed, cached := cache[word]
		if !cached {
			analyzed = analyzeWord(word, languages)
			if len(word) <= maxWord && a.size < maxCachedWords {
				cache[strings.Clone(word)] = analyzed
				a.size++
			}
		}
		result.Keys = append(result.Keys, analyzed.keys...)
		if previous != 0 && analyzed.hash != 0 {
			result.Pairs = append(result.Pairs, pairHash(previous, analyzed.hash))
		}
		previous = analyzed.hash
	}
}

func (a *Analyzer) cacheFor(languages languageSet) map[string]analyzedWord {
	if a.cache == nil || a.size >= maxCachedWords {
		a.cache = map[languageSet]map[string]analyzedWord{}
		a.size = 0
	}
	if a.cache[languages] == nil {
		a.cache[languages] = map[string]analyzedWord{}
	}
	return a.cache[languages]
}

func analyzeWord(word string, languages languageSet) analyzedWord {
	analyzed := analyzedWord{hash: wordHash(word)}
	for _, t := range tokens(word) {
		if t.isSnakeCase(word) {
			analyzed.keys = append(analyzed.keys, qualifiedKey(t.term, snakeCase))
			continue
		}
		analyzed.keys = append(analyzed.keys, KeyOf(t.term))
		for _, s := range foreignStems(word[t.Start:t.End], languages) {
			analyzed.keys = append(analyzed.keys, s.key())
		}
	}
	return analyzed
}

func wordHash(word string) uint64 {
	if isUnspaced(word) {
		return 0 // a phrase may start or end anywhere in it
	}
	return xxhash.Sum64String(fold(word))
}

func pairHash(first, second uint64) uint64 { return first*31 + second }

// Lookup is a key to look up in an index, and the terms that the passages listed under it hold.
type Lookup struct {
	Key   Key
	Terms TermSet
}

// Lookups returns the keys from which an index gives the same terms as TermsIn.
func (q *Query) Lookups() []Lookup {
	var lookups []Lookup
	for i, term := range q.terms {
		lookups = append(lookups, Lookup{KeyOf(term), q.implies[i]})
		if q.compounds.has(i) {
			lookups = append(lookups, Lookup{qualifiedKey(term, snakeCase), q.implies[i]})
		}
	}
	for _, variant := range q.variants {
		lookups = append(lookups, Lookup{variant.key(), q.implies[variant.term]})
	}
	return lookups
}

// Pairs returns the hashes that the Analysis of a text has if it holds the query's phrases.
// With them an index rules out most texts that only have a phrase's words.
func (q *Query) Pairs() []uint64 {
	var pairs []uint64
	var analyzer Analyzer
	for _, phrase := range q.typedPhrases {
		var analysis Analysis
		analyzer.Analyze(phrase, &analysis)
		pairs = append(pairs, analysis.Pairs...)
	}
	return pairs
}
