package rank

import (
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// sieve finds the few words of a text that may be a query's terms, so that the
// rest need not be split or stemmed. It samples a gram of up to three bytes every
// few bytes, closely enough that one falls inside each needle.
type sieve struct {
	step     int
	gramMask uint32
	stepMask uint32 // the high bits of the bytes that one step covers
	table    *[1 << sieveBits]uint16
	buckets  [][]probe
	foreign  bool // a term is not ASCII
}

const sieveBits = 13

// probe says that a gram lies at offset in needle.
type probe struct {
	needle string
	offset int
}

func newSieve(terms []string) sieve {
	s := sieve{table: new([1 << sieveBits]uint16), buckets: make([][]probe, 1)}
	var needles []string
	shortest := 6
	for _, term := range terms {
		if !isASCII(term) {
			s.foreign = true
			continue
		}
		for _, needle := range beginnings(term) {
			needles, shortest = append(needles, needle), min(shortest, len(needle))
		}
	}
	gram := min(shortest, 3)
	s.step = shortest - gram + 1
	s.gramMask, s.stepMask = 1<<(8*gram)-1, 0x80808080>>(32-8*s.step)
	for _, needle := range needles {
		for offset := range s.step {
			slot := &s.table[slotOf(load(needle, offset), s.gramMask)]
			if *slot == 0 {
				*slot, s.buckets = uint16(len(s.buckets)), append(s.buckets, nil)
			}
			s.buckets[*slot] = append(s.buckets[*slot], probe{needle, offset})
		}
	}
	return s
}

func slotOf(bytes, gramMask uint32) uint32 {
	return (bytes | 0x20202020) & gramMask * 0x9e3779b1 >> (32 - sieveBits)
}

// load reads four bytes, with zeros past the end.
func load(text string, at int) uint32 {
	var b [4]byte
	copy(b[:], text[at:])
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
}

// skip passes the samples that show nothing. Most of a search is spent here.
func (s *sieve) skip(text string, at int) int {
	table, step, gramMask, stepMask := s.table, s.step, s.gramMask, s.stepMask
	for ; at >= 0 && at < len(text)-3; at += step {
		b := text[at : at+4]
		bytes := uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
		if uint32(table[slotOf(bytes, gramMask)])|bytes&stepMask != 0 {
			break
		}
	}
	return at
}

// next finds the first word from an offset on that holds a needle or a letter
// outside ASCII. Without one, start is len(text).
func (s *sieve) next(text string, from int) (start, end int) {
	for at := s.skip(text, from); at < len(text); at = s.skip(text, at+s.step) {
		bytes := load(text, at)
		for _, p := range s.buckets[s.table[slotOf(bytes, s.gramMask)]] {
			if begin := at - p.offset; begin >= from && hasNeedle(text[begin:], p.needle) {
				return wordStart(text, begin, spaced), wordEnd(text, begin, spaced)
			}
		}
		for i := at; bytes&s.stepMask != 0 && i < min(at+s.step, len(text)); i++ {
			if text[i] < 0xc0 {
				continue
			}
			r, _ := utf8.DecodeRuneInString(text[i:])
			if kind := scriptOf(r); kind == spaced || kind == unspaced && s.foreign {
				return wordStart(text, i, kind), wordEnd(text, i, kind)
			}
		}
	}
	return len(text), len(text)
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

// occurrence is a place where a text holds terms.
type occurrence struct {
	Span
	terms TermSet
}

// maxKnown bounds the words that are remembered, by a query or an analyzer.
const maxKnown = 150_000

// inWord returns a word's occurrences, with offsets into the word.
func (q *Query) inWord(word string) []occurrence {
	found, ok := q.known[word]
	if ok || word == "" {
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
	for start, end := q.sieve.next(text, 0); start < end; start, end = q.sieve.next(text, end) {
		for _, o := range q.inWord(text[start:end]) {
			found = append(found, occurrence{Span{start + o.Start, start + o.End}, o.terms})
		}
	}
	return found
}

// TermsIn returns the terms that text holds.
func (q *Query) TermsIn(text string) TermSet { return q.termsIn(text, false) }

// TermsInJSON returns the terms that JSON may hold, without decoding it.
func (q *Query) TermsInJSON(raw []byte) TermSet {
	text := unsafe.String(unsafe.SliceData(raw), len(raw)) // nothing keeps it
	terms := q.termsIn(text, true)
	if terms != q.EveryTerm() && hasEscapedLetters(raw, !q.sieve.foreign) {
		terms |= q.termsIn(unescape(text), true)
	}
	return terms
}

func (q *Query) termsIn(text string, escaped bool) (terms TermSet) {
	every := q.EveryTerm()
	for start, end := q.sieve.next(text, 0); start < end; start, end = q.sieve.next(text, end) {
		word := text[start:end]
		for _, o := range q.inWord(word) {
			terms |= o.terms
		}
		if escaped && start > 0 {
			for _, o := range q.inWord(afterEscape(text[start-1], word)) {
				terms |= o.terms
			}
		}
		if terms == every {
			break
		}
	}
	return terms
}
