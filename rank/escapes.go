package rank

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/charmbracelet/x/ansi"
)

// escapeByte starts a terminal's colour code.
const escapeByte = 0x1b

// afterEscape returns the rest of a word that follows a backslash, as in \nword.
func afterEscape(word string) string {
	if word[0] == 'u' && len(word) > len("u0000") {
		return word[len("u0000"):]
	}
	return word[1:]
}

// hidesLetters reports text that starts with the \u escape of a colour code, or of anything but ASCII.
func hidesLetters(text string) bool {
	if len(text) < len(`\u0000`) || text[:2] != `\u` {
		return false
	}
	return text[2:4] != "00" || text[4] > '7' || strings.EqualFold(text[4:6], "1b")
}

// unescapeAround unescapes what lies between the spaces around an offset, and returns where that ends.
func unescapeAround(text string, at int) (unescaped string, end int) {
	from := strings.LastIndexByte(text[:at], ' ') + 1
	around, _, _ := strings.Cut(text[from:], " ")
	return unescape(around), from + len(around)
}

// unescape spells out the \u escapes in any fragment of JSON, also of JSON within a string,
// and drops colour codes.
func unescape(text string) string {
	var plain strings.Builder
	var highSurrogate rune
	for {
		before, after, found := strings.Cut(text, `\u`)
		if !found || len(after) < 4 {
			return withoutColours(plain.String() + text)
		}
		plain.WriteString(strings.TrimSuffix(before, `\`))
		code, err := strconv.ParseUint(after[:4], 16, 16)
		switch r := rune(code); {
		case err != nil:
			plain.WriteString(`\u`)
			text = after
			continue
		case !utf16.IsSurrogate(r):
			plain.WriteRune(r)
		case r < 0xdc00:
			highSurrogate = r
		default:
			plain.WriteRune(utf16.DecodeRune(highSurrogate, r))
		}
		text = after[4:]
	}
}

// withoutColours keeps the text with them too, since a code that never ends swallows the rest.
func withoutColours(text string) string {
	if strings.IndexByte(text, escapeByte) < 0 {
		return text
	}
	return ansi.Strip(text) + " " + text
}
