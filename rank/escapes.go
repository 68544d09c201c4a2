package rank

import (
	"encoding/binary"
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

// hasEscapedLetters reports a \u escape of anything but ASCII. With trust, it stops
// at the first byte outside ASCII, since that shows a writer who does not escape.
func hasEscapedLetters(raw []byte, trust bool) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for at := 0; at < len(raw); at += 8 {
		// Backslashes are everywhere, so look for the pair, eight places at once.
		if at+9 <= len(raw) {
			here, next := binary.LittleEndian.Uint64(raw[at:]), binary.LittleEndian.Uint64(raw[at+1:])
			if trust && here&highs != 0 {
				return false
			}
			if differs := (here ^ ones*'\\') | (next ^ ones*'u'); (differs-ones)&^differs&highs == 0 {
				continue
			}
		}
		for i := at; i < at+8 && i+6 <= len(raw); i++ {
			if raw[i] == '\\' && raw[i+1] == 'u' && (raw[i+2] != '0' || raw[i+3] != '0' || raw[i+4] > '7') {
				return true
			}
		}
	}
	return false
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
