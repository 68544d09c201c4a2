package redact

import (
	"strings"
	"unicode/utf8"
)

// A class is a set of bytes.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	underscore
	dash
	dot
	base64Mark // + / =
	blank
	stop // ends any unquoted value: quotes, backslash and control bytes
	symbol
	nonASCII

	letter    = lower | upper
	alnum     = letter | digit
	word      = alnum | underscore
	urlSafe   = word | dash
	base64    = alnum | base64Mark
	printable = urlSafe | dot | base64Mark | symbol
)

var classes = func() (table [256]class) {
	for i := range table {
		switch c := byte(i); {
		case 'a' <= c && c <= 'z':
			table[i] = lower
		case 'A' <= c && c <= 'Z':
			table[i] = upper
		case '0' <= c && c <= '9':
			table[i] = digit
		case c == '_':
			table[i] = underscore
		case c == '-':
			table[i] = dash
		case c == '.':
			table[i] = dot
		case c == '+', c == '/', c == '=':
			table[i] = base64Mark
		case c == ' ', c == '\t':
			table[i] = blank
		case c >= utf8.RuneSelf:
			table[i] = nonASCII
		case c < ' ', c > '~', c == '"', c == '\'', c == '`', c == '\\':
			table[i] = stop
		default:
			table[i] = symbol
		}
	}
	return table
}()

// byteAt returns s[i], or 0 outside s.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func (c class) at(s string, i int) bool { return classes[byteAt(s, i)]&c != 0 }

// skip returns where the run of c that starts at i ends, within limit bytes.
func (c class) skip(s string, i, limit int) int {
	for end := min(len(s), i+limit); i < end && classes[s[i]]&c != 0; {
		i++
	}
	return i
}

// skipBack returns where the run of c that ends at i starts, within limit bytes.
func (c class) skipBack(s string, i, limit int) int {
	for start := max(0, i-limit); i > start && classes[s[i-1]]&c != 0; {
		i--
	}
	return i
}

func (c class) covers(s string) bool { return c.skip(s, 0, len(s)) == len(s) }

// classesOf returns the classes that occur in s.
func classesOf(s string) (seen class) {
	for i := range len(s) {
		seen |= classes[s[i]]
	}
	return seen
}

func countOf(s string, c class) (count int) {
	for i := range len(s) {
		if c.at(s, i) {
			count++
		}
	}
	return count
}

// isOneOf reports whether s has one of the given bytes at i.
func isOneOf(s string, i int, bytes string) bool {
	return 0 <= i && i < len(s) && strings.IndexByte(bytes, s[i]) >= 0
}

// indexFrom returns the index of the next c, or len(s).
func indexFrom(s string, from int, c byte) int {
	if offset := strings.IndexByte(s[from:], c); offset >= 0 {
		return from + offset
	}
	return len(s)
}

// startsWord reports whether a word may start at i. An escape such as %3D ends in a
// letter or digit, yet is not part of it.
func startsWord(s string, i int) bool {
	return !alnum.at(s, i-1) || byteAt(s, i-2) == '\\' || byteAt(s, i-3) == '%'
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(s) >= len(prefix) && s[0] == prefix[0] && s[:len(prefix)] == prefix {
			return true
		}
	}
	return false
}

// hasPrefixFold ignores the case of ASCII letters.
func hasPrefixFold(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if c := s[i]; c != prefix[i] && (classes[c]&letter == 0 || c^0x20 != prefix[i]) {
			return false
		}
	}
	return true
}

// endsWithAny, containsAny and equalsAny ignore the case of ASCII letters too.
func endsWithAny(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if len(s) >= len(suffix) && hasPrefixFold(s[len(s)-len(suffix):], suffix) {
			return true
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		for i := range len(s) - len(part) + 1 {
			if s[i]|0x20 == part[0]|0x20 && hasPrefixFold(s[i:], part) {
				return true
			}
		}
	}
	return false
}

func equalsAny(s string, words ...string) bool {
	for _, w := range words {
		if len(s) == len(w) && hasPrefixFold(s, w) {
			return true
		}
	}
	return false
}

// maxBackslashes is how many precede a quote that was escaped three times.
const maxBackslashes = 7

// quoteAt returns the quote that starts at i, with the backslashes that escape it.
func quoteAt(s string, i int) string {
	end := i
	for end < i+maxBackslashes && byteAt(s, end) == '\\' {
		end++
	}
	if c := byteAt(s, end); c == '"' || c == '\'' || c == '`' {
		return s[i : end+1]
	}
	return ""
}
