package rank

import (
	"strings"
	"unicode"
	"unicode/utf8"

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
	case r < 0xc0, r >= 0x2000 && r < 0x2c00, r >= 0xfe00 && r < 0xfe10: // punctuation, symbols, emoji selectors
		return separator
	case !unicode.In(r, unicode.L, unicode.M, unicode.Nd):
		return separator
	case r < 0xe00:
		return spaced
	case r >= 0x3000 && r < 0x3100, r >= 0xff66 && r < 0xffa0: // kana
		return unspaced
	case unicode.In(r, unicode.Han, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	}
	return spaced
}

// nextWord finds the first word at or after from. Without one, start is len(text).
func nextWord(text string, from int) (start, end int) {
	for from < len(text) {
		r := rune(text[from])
		size := 1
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

// isSnakeCase reports the token for the whole of a word whose parts underscores divide.
func (t token) isSnakeCase(word string) bool { return strings.Contains(word[t.Start:t.End], "_") }

// tokens takes a word apart. An identifier gives its parts and then the whole,
// so getUserByID and get_user_by_id give the same terms.
func tokens(word string) []token {
	found := spellings(word)
	for i := range found {
		found[i].term = stem(found[i].term)
	}
	return found
}

// spellings is tokens before stemming.
func spellings(word string) []token {
	if isUnspaced(word) {
		return characterTokens(word)
	}
	if len(word) > maxWord {
		return []token{{fold(strings.ToValidUTF8(word[:maxWord/2], "")), Span{0, len(word)}}}
	}
	spans := parts(word)
	found := make([]token, 0, len(spans)+1)
	for _, part := range spans {
		found = append(found, token{fold(word[part.Start:part.End]), part})
	}
	if len(found) > 1 {
		found = append(found, token{fold(word), Span{0, len(word)}})
	}
	return found
}

// parts splits at underscores and at changes of letter case.
func parts(word string) []Span {
	var spans []Span
	start := 0
	previous := '_'
	for at, r := range word {
		if r == '_' || unicode.IsUpper(r) && startsPart(previous, word[at+utf8.RuneLen(r):]) {
			if at > start {
				spans = append(spans, Span{start, at})
			}
			start = at
			if r == '_' {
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
