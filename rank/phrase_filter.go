package rank

import (
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// phraseFilter tells from undecoded JSON that a phrase is absent. It looks for one of the
// phrase's words, and compares the words around it.
//
// A passage may be joined from several strings, and a reader may drop a heading or a tag.
// So the comparison passes as soon as it reaches a seam: a place where that can have happened.
type phraseFilter struct {
	anchor string
	finder *Query // of the anchor
	// before and after are the words on each side of the anchor, the nearest first.
	before, after []string
}

// seamMarks are the characters beside which a reader may cut.
const seamMarks = "\n\r\t<>:'`"

// PhraseFilter returns a test that fails only for JSON or plain text from which no passage
// with the query's phrases can be read. It returns nil if it could rule nothing out.
// The test is not safe for concurrent use.
func (q *Query) PhraseFilter() func(raw []byte) bool {
	for _, phrase := range q.phrases {
		if words := longestPlainRun(phrase); len(words) > 1 {
			return newPhraseFilter(words).passes
		}
	}
	return nil
}

// longestPlainRun finds, in a flattened phrase, ASCII words with only a space between them.
func longestPlainRun(phrase string) []string {
	var run, longest []string
	for word := range strings.SplitSeq(phrase, " ") {
		if len(word) > maxWord || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			run = nil
			continue
		}
		run = append(run, word)
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

func newPhraseFilter(words []string) phraseFilter {
	// A word with neighbours on both sides rules out most, and a long word is found least often.
	at := 1
	for i := 2; i < len(words)-1; i++ {
		if len(words[i]) > len(words[at]) {
			at = i
		}
	}
	before := slices.Clone(words[:at])
	slices.Reverse(before)
	return phraseFilter{anchor: words[at], finder: Literal(words[at]), before: before, after: words[at+1:]}
}

func (f phraseFilter) passes(raw []byte) bool {
	text := unsafe.String(unsafe.SliceData(raw), len(raw)) // nothing keeps it
	if strings.IndexByte(text, escapeByte) >= 0 {
		return true // colour codes may lie within a word
	}
	unescapedTo := 0
	for start, end := range f.finder.prefilter.words(text, new(TermSet)) {
		if start > unescapedTo && hidesLetters(text[start-1:]) {
			var around string
			around, unescapedTo = unescapeAround(text, start)
			if f.finder.termsInEscaped(around, false) != 0 {
				return true
			}
		}
		if !fitsAfter(text[end:], f.after) {
			continue
		}
		word := text[start:end]
		if start > 0 && text[start-1] == '\\' {
			if fold(word) == f.anchor || fold(afterEscape(word)) == f.anchor {
				return true
			}
		} else if fitsBefore(text[:start], f.before) && fold(word) == f.anchor {
			return true
		}
	}
	return false
}

// fitsAfter reports whether text starts with words, or with a part of them and then a seam.
func fitsAfter(text string, words []string) bool {
	for _, word := range words {
		text = strings.TrimLeft(text, " ")
		same := 0
		for same < min(len(word), len(text)) && text[same]|0x20 == word[same] {
			same++
		}
		text = text[same:]
		if same < len(word) {
			return startsWithSeam(text)
		}
	}
	return true
}

// fitsBefore is fitsAfter, backward from the end of text.
func fitsBefore(text string, words []string) bool {
	for _, word := range words {
		text = strings.TrimRight(text, " ")
		same := 0
		for same < min(len(word), len(text)) && text[len(text)-1-same]|0x20 == word[len(word)-1-same] {
			same++
		}
		text = text[:len(text)-same]
		if endsWithEscape(text) {
			return true
		}
		if same < len(word) {
			return endsWithSeam(text)
		}
	}
	return true
}

// startsWithSeam takes a quote for one only if it may close a JSON string.
func startsWithSeam(text string) bool {
	if rest, isQuote := strings.CutPrefix(strings.TrimLeft(text, `\`), `"`); isQuote {
		rest = strings.TrimLeft(rest, " ")
		return rest == "" || strings.ContainsAny(rest[:1], ",:]}\"\\\r\n")
	}
	return text == "" || text[0] == '\\' || isSeamByte(text[0])
}

// endsWithSeam takes a quote for one only if it may open a JSON string.
func endsWithSeam(text string) bool {
	if rest, isQuote := strings.CutSuffix(text, `"`); isQuote {
		rest = strings.TrimRight(rest, `\ `)
		return rest == "" || endsWithEscape(rest) || strings.ContainsAny(rest[len(rest)-1:], ",:[{\"\t\r\n")
	}
	return text == "" || isSeamByte(text[len(text)-1])
}

// endsWithEscape reports text that may end in or inside an escape or a colour code, other than a quote's.
func endsWithEscape(text string) bool {
	const longest = len(`\u001b[1;38;2;255;255;255;48;2;255;255;255m`)
	end := text[max(0, len(text)-longest):]
	at := strings.LastIndexByte(end, '\\')
	if at < 0 {
		return false
	}
	escape := end[at+1:]
	return len(escape) <= 1 && escape != `"` || strings.HasPrefix(escape, "u") && !strings.Contains(escape, " ")
}

// isSeamByte also passes what is outside ASCII, which may be an accent or a space.
func isSeamByte(c byte) bool { return c >= utf8.RuneSelf || strings.IndexByte(seamMarks, c) >= 0 }
