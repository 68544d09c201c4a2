package rank

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// afterEscape drops the rest of an escape from a word that follows a backslash,
// as in \nword.
func afterEscape(word string) string {
	if word[0] == 'u' && len(word) > len("u0000") {
		return word[len("u0000"):]
	}
	return word[1:]
}

// unescape spells out the \u escapes in any fragment of JSON.
func unescape(text string) string {
	var plain strings.Builder
	var high rune
	for {
		before, after, found := strings.Cut(text, `\u`)
		plain.WriteString(before)
		if !found || len(after) < 4 {
			return plain.String()
		}
		code, err := strconv.ParseUint(after[:4], 16, 16)
		switch r := rune(code); {
		case err != nil:
			plain.WriteString(`\u`)
			text = after
			continue
		case !utf16.IsSurrogate(r):
			plain.WriteRune(r)
		case r < 0xdc00:
			high = r
		default:
			plain.WriteRune(utf16.DecodeRune(high, r))
		}
		text = after[4:]
	}
}
