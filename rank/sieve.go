package rank

import (
	"math/bits"
	"slices"
	"unicode/utf8"
)

// sieve finds the few words of a text that may be a query's terms, so that the
// rest need not be split or stemmed. It looks for all needles at once, by shift-or:
// byte i of a state has a bit for each bucket of needles, which is clear if the
// text so far ends with the first i+1 bytes of one.
type sieve struct {
	// masks[i] is shifted for a byte that i others follow, so that four make one step.
	masks   *[4][256]uint64
	buckets [unusualBucket][]string
	foreign bool // a term is not ASCII
}

const (
	// reach is how many bytes of a needle the state compares.
	reach = 5
	// unusualBucket looks for what can hide a needle: accents, and \u escapes.
	unusualBucket = 7
	block         = 16
)

func newSieve(terms []string) sieve {
	s := sieve{masks: new([4][256]uint64)}
	var needles []string
	for _, term := range terms {
		if isASCII(term) {
			needles = append(needles, beginnings(term)...)
		} else {
			s.foreign = true
		}
	}
	// A short needle lets through much of what its bucket's others would stop.
	slices.SortFunc(needles, func(a, b string) int { return len(a) - len(b) })
	var passes [256]uint64
	var always uint64
	bit := func(bucket, place int) uint64 { return 1 << (8*place + bucket) }
	for i, needle := range needles {
		bucket := i * unusualBucket / len(needles)
		s.buckets[bucket] = append(s.buckets[bucket], needle)
		for place := range reach {
			if at := place - reach + min(len(needle), reach); at < 0 {
				always |= bit(bucket, place)
			} else {
				passes[needle[at]] |= bit(bucket, place)
				passes[needle[at]&^0x20] |= bit(bucket, place)
			}
		}
	}
	for place := range reach - 2 {
		always |= bit(unusualBucket, place)
	}
	for c := range passes {
		if c == '\\' || s.mayBeInLetter(byte(c)) {
			passes[c] |= bit(unusualBucket, reach-2)
		}
		if c == 'u' || !utf8.RuneStart(byte(c)) {
			passes[c] |= bit(unusualBucket, reach-1)
		}
		for following := range s.masks {
			s.masks[following][c] = (1<<(8*reach) - 1) &^ (passes[c] | always) << (8 * following)
		}
	}
	return s
}

// mayBeInLetter passes a byte, other than the last, of every letter that matters.
// Dashes, arrows and box drawing start with 0xe2 and a byte below 0xb0, and most
// Chinese characters with 0xe4 to 0xe9.
func (s *sieve) mayBeInLetter(c byte) bool {
	return c >= 0xb0 && c != 0xe2 && (s.foreign || c < 0xe4 || c > 0xe9)
}

// skip passes the blocks in which no needle ends. Most of a search is spent here.
func (s *sieve) skip(text string, at int, state uint64) (int, uint64) {
	const noneEnds uint64 = 0xffffffff << 32
	m, rest := s.masks, text[at:]
	_ = m[0]
	for ; len(rest) > block; rest = rest[block:] {
		a := m[3][rest[0]] | m[2][rest[1]] | m[1][rest[2]] | m[0][rest[3]]
		b := m[3][rest[4]] | m[2][rest[5]] | m[1][rest[6]] | m[0][rest[7]]
		c := m[3][rest[8]] | m[2][rest[9]] | m[1][rest[10]] | m[0][rest[11]]
		d := m[3][rest[12]] | m[2][rest[13]] | m[1][rest[14]] | m[0][rest[15]]
		if (state<<32|a)&(a<<32|b)&(b<<32|c)&(c<<32|d) < noneEnds {
			break
		}
		state = d
	}
	return len(text) - len(rest), state
}

// next finds the first word from an offset on that holds a needle or a letter
// outside ASCII, or that is the rest of such a letter's \u escape. Without one,
// start is len(text).
func (s *sieve) next(text string, from int) (start, end int) {
	m := s.masks
	state := m[3][0] | m[2][0] | m[1][0] | m[0][0]
	for at := from; at < len(text); {
		at, state = s.skip(text, at, state)
		for stop := min(at+block, len(text)); at < stop; at++ {
			state = state<<8 | m[0][text[at]]
			for ended := ^uint8(state >> (8 * (reach - 1))); ended != 0; ended &= ended - 1 {
				if begin, kind := s.confirm(text, at, bits.TrailingZeros8(ended)); begin >= from {
					return wordStart(text, begin, kind), wordEnd(text, begin, kind)
				}
			}
		}
	}
	return len(text), len(text)
}

// confirm returns the start of what a bucket has found up to text[at], or -1.
func (s *sieve) confirm(text string, at, bucket int) (begin int, kind script) {
	if bucket == unusualBucket {
		if isLetterEscape(text[at-1:]) {
			return at, spaced
		}
		for begin = at; begin > max(at-utf8.UTFMax+1, 0) && !utf8.RuneStart(text[begin]); {
			begin--
		}
		r, _ := utf8.DecodeRuneInString(text[begin:])
		if kind = scriptOf(r); r >= utf8.RuneSelf && (kind == spaced || kind == unspaced && s.foreign) {
			return begin, kind
		}
		return -1, separator
	}
	for _, needle := range s.buckets[bucket] {
		if begin = at + 1 - min(len(needle), reach); begin >= 0 && hasNeedle(text[begin:], needle) && !isMidWord(text, begin) {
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
