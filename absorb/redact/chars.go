package redact

import "strings"

// A class is a set of ASCII characters.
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
	stop // ends any unquoted value: quotes, backslash, control and non-ASCII bytes
	symbol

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

// startsWord reports whether a word may start at i. Escapes (\n, %3D, \u003d and
// a terminal's colour codes) end in a letter or digit, yet are not part of it.
func startsWord(s string, i int) bool {
	if !alnum.at(s, i-1) || byteAt(s, i-2) == '\\' || byteAt(s, i-3) == '%' {
		return true
	}
	if byteAt(s, i-6) == '\\' && s[i-5] == 'u' {
		return true
	}
	before := byteAt(s, digit.skipBack(s, i-1, 3)-1)
	return s[i-1] == 'm' && (before == '[' || before == ';')
}

// hasPrefixFold matches a lower-case prefix in any letter case.
func hasPrefixFold(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if c := s[i]; c != prefix[i] && (classes[c] != upper || c|0x20 != prefix[i]) {
			return false
		}
	}
	return true
}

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

// quoteAt returns the quote that starts at i, with the backslashes that escape it.
func quoteAt(s string, i int) string {
	end := i
	for end < i+7 && byteAt(s, end) == '\\' {
		end++
	}
	if c := byteAt(s, end); c == '"' || c == '\'' || c == '`' {
		return s[i : end+1]
	}
	return ""
}

// lineBefore returns the end of the line that leads up to i.
func lineBefore(s string, i int) string {
	line := s[max(0, i-lookahead):i]
	return line[strings.LastIndexByte(line, '\n')+1:]
}
