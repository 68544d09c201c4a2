package rank

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// maxWord is the longest word that is taken apart. A longer one is encoded
// data, and is known by its start alone.
const maxWord = 128

// script tells what kind of word a character belongs to.
type script uint8

const (
	separator script = iota
	spaced           // letters, digits and "_"
	unspaced         // written without spaces between words
)

func isWordByte(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' }

func scriptOf(r rune) script {
	switch {
	case r < utf8.RuneSelf && isWordByte(byte(r)):
		return spaced
	case r < 0xc0, r >= 0x2000 && r < 0x2c00, r >= 0xfe00 && r < 0xfe10, !unicode.In(r, unicode.L, unicode.M, unicode.Nd):
		return separator
	case r >= 0x3000 && r < 0x3100, r >= 0xff66 && r < 0xffa0,
		r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	}
	return spaced
}

// nextWord finds the first word at or after from. Without one, start is len(text).
func nextWord(text string, from int) (start, end int) {
	for from < len(text) {
		r, size := rune(text[from]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[from:])
		} else if !isWordByte(text[from]) {
			from++
			continue
		}
		if kind := scriptOf(r); kind != separator {
			return from, wordEnd(text, from+size, kind)
		}
		from += size
	}
	return len(text), len(text)
}

// nextWords fills spans with some of the words at or after from, or none if there
// are none. It takes ASCII 64 bytes at a time, with no branch that depends on a byte.
func nextWords(spans []Span, text string, from int) []Span {
	const stride = 64
	for len(spans)+stride/2 <= cap(spans) {
		reached := from
		if len(text)-from >= stride {
			inWord, plain := classify(text[from : from+stride])
			starts, ends := inWord&^(inWord<<1), ^inWord&(inWord<<1)&plain
			for ; ends != 0; starts, ends = starts&(starts-1), ends&(ends-1) {
				reached = from + bits.TrailingZeros64(ends)
				spans = append(spans, Span{from + bits.TrailingZeros64(starts), reached})
			}
		}
		if reached == from {
			start, end := nextWord(text, from)
			if start == end {
				break
			}
			spans, reached = append(spans, Span{start, end}), end
		}
		from = reached
	}
	return spans
}

// classify marks which of 64 bytes are ASCII letters, digits or "_", and which
// come before the first byte outside ASCII.
func classify(text string) (inWord, plain uint64) {
	const ones, highs, gather = 0x0101010101010101, 0x8080808080808080, 0x0002040810204081
	within := func(x, low, high uint64) uint64 { return (x + ones*(0x80-low)) &^ (x + ones*(0x7f-high)) }
	var foreign uint64
	for at := 56; at >= 0; at -= 8 {
		b := text[at : at+8]
		x := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		foreign = foreign<<8 | x&highs*gather>>56
		x &^= highs
		inWord = inWord<<8 | (within(x|ones*0x20, 'a', 'z')|within(x, '0', '9')|within(x, '_', '_'))&highs*gather>>56
	}
	return inWord, foreign&-foreign - 1
}

func wordEnd(text string, at int, kind script) int {
	for at < len(text) {
		if c := text[at]; c < utf8.RuneSelf {
			if kind != spaced || !isWordByte(c) {
				break
			}
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if scriptOf(r) != kind {
			break
		}
		at += size
	}
	return at
}

func wordStart(text string, at int, kind script) int {
	for at > 0 {
		r, size := utf8.DecodeLastRuneInString(text[:at])
		if scriptOf(r) != kind {
			break
		}
		at -= size
	}
	return at
}

func isUnspaced(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return scriptOf(r) == unspaced
}

// token is a term and the part of a word that it stands for.
type token struct {
	term string
	Span
}

// tokens takes a word apart. An identifier gives its parts and then the whole,
// so getUserByID and get_user_by_id give the same terms.
func tokens(word string) []token {
	if isUnspaced(word) {
		return characterTokens(word)
	}
	if len(word) > maxWord {
		return []token{{fold(strings.ToValidUTF8(word[:maxWord/2], "")), Span{0, len(word)}}}
	}
	var found []token
	for _, part := range parts(word) {
		found = append(found, token{stem(fold(word[part.Start:part.End])), part})
	}
	if len(found) > 1 {
		found = append(found, token{stem(fold(word)), Span{0, len(word)}})
	}
	return found
}

// parts splits at underscores and at changes of letter case.
func parts(word string) []Span {
	var spans []Span
	start, previous := 0, '_'
	for at, r := range word {
		if r == '_' || unicode.IsUpper(r) && startsPart(previous, word[at+utf8.RuneLen(r):]) {
			if at > start {
				spans = append(spans, Span{start, at})
			}
			if start = at; r == '_' {
				start++
			}
		}
		previous = r
	}
	if start < len(word) {
		spans = append(spans, Span{start, len(word)})
	}
	return spans
}

// startsPart decides for a capital: it does in userID and HTTPServer, but not in
// URLs or 0x1F.
func startsPart(previous rune, rest string) bool {
	if unicode.IsLower(previous) {
		return true
	}
	next, size := utf8.DecodeRuneInString(rest)
	second, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(next) && (next != 's' || unicode.IsLower(second))
}

// characterTokens gives every character and every pair of neighbours, since
// nothing marks where the words are.
func characterTokens(run string) []token {
	composed := norm.NFKC.String(run)
	found := make([]token, 0, len(composed))
	add := func(start, end int) {
		span := Span{start, end}
		if len(composed) != len(run) {
			span = Span{0, len(run)}
		}
		found = append(found, token{composed[start:end], span})
	}
	previous := -1
	for at, r := range composed {
		if previous >= 0 {
			add(previous, at+utf8.RuneLen(r))
		}
		add(at, at+utf8.RuneLen(r))
		previous = at
	}
	return found
}

// fold drops letter case, accents and underscores.
func fold(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
		return word
	}
	var folded strings.Builder
	folded.Grow(len(word))
	for _, r := range norm.NFKD.String(word) {
		switch r = unicode.ToLower(r); {
		case r == '_', r >= 0x300 && r < 0x370, scriptOf(r) == separator:
		case r < utf8.RuneSelf:
			folded.WriteByte(byte(r))
		default:
			folded.WriteString(plainLetter(r))
		}
	}
	return folded.String()
}

// plainLetter spells the letters that Unicode does not take apart.
func plainLetter(r rune) string {
	for _, pair := range [...]string{"ßss", "æae", "œoe", "øo", "łl", "đd", "ıi", "ςσ"} {
		if letter, size := utf8.DecodeRuneInString(pair); letter == r {
			return pair[size:]
		}
	}
	return string(r)
}

// stem reduces a folded English word to what its inflections share.
func stem(word string) string {
	if len(word) < 3 || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	if base, ok := lexicon().base[word]; ok {
		word = base
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
