package rank

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/tamil"
	"golang.org/x/text/unicode/norm"
)

// fold drops letter case, accents and underscores.
func fold(word string) string {
	if isASCII(word) && !strings.ContainsFunc(word, func(r rune) bool { return !isWordByte(byte(r)) }) {
		return strings.ReplaceAll(strings.ToLower(word), "_", "")
	}
	const breve = '\u0306'
	var folded []byte
	for _, r := range norm.NFKD.String(word) {
		r = unicode.ToLower(r)
		switch {
		case r == breve && bytes.HasSuffix(folded, []byte("и")):
			// й is a letter of its own, by which the stemmer knows many endings.
			folded = append(folded[:len(folded)-len("и")], "й"...)
		case r == '_', r >= 0x300 && r < 0x370, scriptOf(r) == separator:
		case r < utf8.RuneSelf:
			folded = append(folded, byte(r))
		default:
			folded = append(folded, plainLetter(r)...)
		}
	}
	return string(folded)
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

// stem reduces a folded word to what its inflections share. Its script tells the language, and
// Latin letters are taken for English; foreignStems has their other languages.
func stem(word string) string {
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case len(word) < 3:
		return word
	case isLowerLatin(word):
		return runStemmer(english.Stem, cmp.Or(irregularBases()[word], word))
	case first < utf8.RuneSelf:
		return word
	case unicode.Is(unicode.Cyrillic, first):
		return cmp.Or(runStemmer(russian.Stem, word), word)
	case unicode.Is(unicode.Arabic, first):
		return cmp.Or(runStemmer(arabic.Stem, norm.NFC.String(word)), word)
	case unicode.Is(unicode.Tamil, first):
		return cmp.Or(runStemmer(tamil.Stem, norm.NFC.String(word)), word)
	}
	return word
}

func isLowerLatin(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
