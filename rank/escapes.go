package rank

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// afterEscape returns what is left of a word that begins inside an escape, as in
// \nword or a terminal's [31mword, or "" if it does not.
func afterEscape(before byte, word string) string {
	switch {
	case before == '[' || before == ';':
		if final := strings.TrimLeft(word, "0123456789"); final != "" && strings.IndexByte("mKGJH", final[0]) >= 0 {
			return final[1:]
		}
	case before != '\\':
	case word[0] == 'u' && len(word) > len("u0000"):
		return word[len("u0000"):]
	default:
		return word[1:]
	}
	return ""
}

// isLetterEscape reports text that starts with a \u escape of anything but ASCII.
func isLetterEscape(text string) bool {
	return len(text) >= len(`\u0000`) && text[:2] == `\u` && (text[2:4] != "00" || text[4] > '7')
}

// unescape spells out the \u escapes in any fragment of JSON, also of JSON within a string.
func unescape(text string) string {
	var plain strings.Builder
	var high rune
	for {
		before, after, found := strings.Cut(text, `\u`)
		if !found || len(after) < 4 {
			return plain.String() + text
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
			high = r
		default:
			plain.WriteRune(utf16.DecodeRune(high, r))
		}
		text = after[4:]
	}
}
