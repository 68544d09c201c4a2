package rank

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// flatten lowers letter case, drops accents and makes each run of white space
// one space. Phrases are compared in this form.
func flatten(text string) string {
	flat, _ := flattenMapped(text, false)
	return strings.TrimSpace(flat)
}

// flattenMapped can also give, for each byte of the result and for its end, the offset in text.
func flattenMapped(text string, mapped bool) (string, []int32) {
	flat := make([]byte, 0, len(text))
	var offsets []int32
	for at, r := range text {
		switch {
		case r > ' ' && r < utf8.RuneSelf:
			if 'A' <= r && r <= 'Z' {
				r += 'a' - 'A'
			}
			flat = append(flat, byte(r))
		case unicode.IsSpace(r):
			if len(flat) == 0 || flat[len(flat)-1] != ' ' {
				flat = append(flat, ' ')
			}
		case r == '’':
			flat = append(flat, '\'')
		case scriptOf(r) == spaced:
			flat = append(flat, fold(string(r))...)
		default:
			flat = norm.NFKD.AppendString(flat, string(r))
		}
		for mapped && len(offsets) < len(flat) {
			offsets = append(offsets, int32(at))
		}
	}
	return string(flat), append(offsets, int32(len(text)))
}

// HasPhrases reports whether text holds every quoted phrase.
func (q *Query) HasPhrases(text string) bool {
	if len(q.phrases) == 0 {
		return true
	}
	flat := flatten(text)
	for _, phrase := range q.phrases {
		if indexPhrase(flat, phrase, 0) < 0 {
			return false
		}
	}
	return true
}

// phraseSpans lists where text holds quoted phrases.
func (q *Query) phraseSpans(text string) []Span {
	if len(q.phrases) == 0 {
		return nil
	}
	flat, offsets := flattenMapped(text, true)
	var spans []Span
	for _, phrase := range q.phrases {
		for at := indexPhrase(flat, phrase, 0); at >= 0; at = indexPhrase(flat, phrase, at+len(phrase)) {
			spans = append(spans, Span{int(offsets[at]), int(offsets[at+len(phrase)])})
		}
	}
	return spans
}

// indexPhrase finds a phrase that neither starts nor ends inside a word.
func indexPhrase(flat, phrase string, from int) int {
	for {
		i := strings.Index(flat[from:], phrase)
		if i < 0 {
			return -1
		}
		from += i
		if !insideWord(flat, from) && !insideWord(flat, from+len(phrase)) {
			return from
		}
		from++
	}
}

func insideWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return scriptOf(before) == spaced && scriptOf(after) == spaced
}
