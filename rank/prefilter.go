package rank

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// prefilter finds the few words of a text that may be a query's terms, so that the
// rest need not be split or stemmed. It looks for all needles at once, by shift-or:
// byte i of a state has a bit for each bucket of needles, which is clear if the
// text so far ends with the first i+1 bytes of one.
type prefilter struct {
	// masks[i] is shifted for a byte that i others follow, so that four make one step.
	masks   *[4][256]uint64
	buckets [unusualBucket][]string
	// leadsTo holds the terms that a word with one of a bucket's needles is sought for.
	leadsTo  [unusualBucket]TermSet
	nonASCII bool // a term is not ASCII
}

const (
	// reach is how many bytes of a needle the state compares.
	reach = 5
	// unusualBucket looks for what can hide a needle: accents, and \u escapes.
	unusualBucket = 7
	block         = 16
)

// A needle is how a term's spellings can begin.
type needle struct {
	text    string
	leadsTo TermSet
}

// needlesOf returns strings of which every spelling of a term starts with one.
func (q *Query) needlesOf(term int) []string {
	var all []string
	if isASCII(q.terms[term]) {
		all = beginnings(q.terms[term])
	}
	for _, v := range q.variants {
		if v.term == term {
			all = append(all, v.text)
		}
	}
	slices.Sort(all)
	var shortest []string
	for _, text := range all {
		if len(shortest) == 0 || !strings.HasPrefix(text, shortest[len(shortest)-1]) {
			shortest = append(shortest, text)
		}
	}
	return shortest
}

func newPrefilter(q *Query) prefilter {
	f := prefilter{masks: new([4][256]uint64)}
	var short, long []needle
	for i, term := range q.terms {
		f.nonASCII = f.nonASCII || !isASCII(term)
		for _, text := range q.needlesOf(i) {
			n := needle{text, 1<<i | q.partOf[i]}
			if len(text) < reach-1 {
				short = append(short, n)
			} else {
				long = append(long, n)
			}
		}
	}
	// A short needle would let through much of what a long one in its bucket stops.
	split := min(len(short), max(unusualBucket/2, unusualBucket-len(long)))
	var p pattern
	for i, n := range short {
		f.add(n, i%split, &p)
	}
	for i, n := range long {
		f.add(n, split+i%(unusualBucket-split), &p)
	}
	for place := range reach - 2 {
		p.anyByte |= bitOf(unusualBucket, place)
	}
	for c, passes := range p.byByte {
		if c == '\\' || f.mayBeInLetter(byte(c)) {
			passes |= bitOf(unusualBucket, reach-2)
		}
		if c == 'u' || !utf8.RuneStart(byte(c)) {
			passes |= bitOf(unusualBucket, reach-1)
		}
		for following := range f.masks {
			f.masks[following][c] = (1<<(8*reach) - 1) &^ (passes | p.anyByte) << (8 * following)
		}
	}
	return f
}

// pattern holds the places in buckets that a byte fits.
type pattern struct {
	byByte  [256]uint64
	anyByte uint64
}

func bitOf(bucket, place int) uint64 { return 1 << (8*place + bucket) }

func (f *prefilter) add(n needle, bucket int, p *pattern) {
	f.buckets[bucket] = append(f.buckets[bucket], n.text)
	f.leadsTo[bucket] |= n.leadsTo
	for place := range reach {
		if at := place - reach + min(len(n.text), reach); at < 0 {
			p.anyByte |= bitOf(bucket, place)
		} else {
			p.byByte[n.text[at]] |= bitOf(bucket, place)
			p.byByte[n.text[at]&^0x20] |= bitOf(bucket, place)
		}
	}
}

// mayBeInLetter passes a byte, other than the last, of every letter that matters.
// Dashes, arrows and box drawing start with 0xe2 and a byte below 0xb0, and most
// Chinese characters with 0xe4 to 0xe9.
func (f *prefilter) mayBeInLetter(c byte) bool {
	return c >= 0xb0 && c != 0xe2 && (f.nonASCII || c < 0xe4 || c > 0xe9)
}

// skip passes the blocks in which no needle ends. Most of a search's time is spent here.
// It returns the offset after the first other block, and a byte of bucket bits
// for each of that block's bytes, the first one highest.
func (f *prefilter) skip(text string, state, ignored uint64) (after int, ended [2]uint64, _ uint64) {
	const noneEnds uint64 = 0xffffffff << 32
	m := f.masks
	_ = m[0] // one nil check, outside the loop
	rest := text
	for ; len(rest) > block; rest = rest[block:] {
		a := m[3][rest[0]] | m[2][rest[1]] | m[1][rest[2]] | m[0][rest[3]]
		b := m[3][rest[4]] | m[2][rest[5]] | m[1][rest[6]] | m[0][rest[7]]
		c := m[3][rest[8]] | m[2][rest[9]] | m[1][rest[10]] | m[0][rest[11]]
		d := m[3][rest[12]] | m[2][rest[13]] | m[1][rest[14]] | m[0][rest[15]]
		a, b, c, state = state<<32|a, a<<32|b, b<<32|c, c<<32|d
		if a&b&c&state|ignored < noneEnds {
			ended[0] = ^(a&noneEnds | b>>32 | ignored)
			ended[1] = ^(c&noneEnds | state>>32 | ignored)
			return len(text) - len(rest) + block, ended, state
		}
	}
	return len(text) - len(rest), ended, state
}

// words yields, in order, the words that hold a needle or a letter outside ASCII,
// or that are the rest of a \u escape that hides one. It stops looking for the
// terms that the caller adds to known.
func (f *prefilter) words(text string, known *TermSet) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		m := f.masks
		state := m[3][0] | m[2][0] | m[1][0] | m[0][0]
		var padded [block + 1]byte
		var ignored uint64
		for at, end := 0, 0; at < len(text); {
			rest := text[at:]
			if len(rest) <= block {
				copy(padded[:], rest)
				rest = unsafe.String(&padded[0], len(padded))
			}
			var passed int
			var ended [2]uint64
			passed, ended, state = f.skip(rest, state, ignored)
			at += passed
			for half, found := range ended {
				for found != 0 {
					bit := bits.LeadingZeros64(found)
					found &^= 1 << (63 - bit)
					last := at - block + 8*half + bit/8
					if last < end || last >= len(text) {
						continue
					}
					begin, kind := f.confirm(text, last, 7-bit%8)
					if begin < end {
						continue
					}
					end = wordEnd(text, begin, kind)
					if !yield(wordStart(text, begin, kind), end) {
						return
					}
					ignored = f.exhausted(*known)
				}
			}
		}
	}
}

// exhausted marks, in every byte, the buckets that can add nothing to known.
func (f *prefilter) exhausted(known TermSet) (buckets uint64) {
	for bucket, terms := range f.leadsTo {
		if terms&^known == 0 {
			buckets |= 0x0101010101010101 << bucket
		}
	}
	return buckets
}

// confirm returns the start of what a bucket has found up to text[at], or -1.
func (f *prefilter) confirm(text string, at, bucket int) (begin int, kind script) {
	if bucket == unusualBucket {
		if hidesLetters(text[at-1:]) {
			return at, spaced
		}
		for begin = at; begin > max(at-utf8.UTFMax+1, 0) && !utf8.RuneStart(text[begin]); {
			begin--
		}
		r, _ := utf8.DecodeRuneInString(text[begin:])
		kind = scriptOf(r)
		if r >= utf8.RuneSelf && (kind == spaced || kind == unspaced && f.nonASCII) {
			return begin, kind
		}
		return -1, separator
	}
	for _, needle := range f.buckets[bucket] {
		begin = at + 1 - min(len(needle), reach)
		if begin >= 0 && hasNeedle(text[begin:], needle) && !isMidWord(text, begin) {
			return begin, spaced
		}
	}
	return -1, separator
}

// isMidWord reports a place where no term can start. One small letter before it
// is not enough, for that may end an escape.
func isMidWord(text string, at int) bool {
	return at >= 2 && text[at-2]-'a' < 26 && text[at-1]-'a' < 26 && text[at]-'a' < 26
}

func hasNeedle(text, needle string) bool {
	if len(text) < len(needle) {
		return false
	}
	for i := range len(needle) {
		if text[i]|0x20 != needle[i] || text[i] < '0' {
			return false
		}
	}
	return true
}
