package jsonl

import "strings"

// NextValue finds the value or key that follows an offset in an object or an array. At the
// closing bracket, start equals end. It checks nothing and decodes nothing, and passes over
// a string by looking only for its quotes: most of a transcript is strings that are not wanted.
// What is cut off ends with the text.
func NextValue(json string, from int) (start, end int) {
	start = from
	for start < len(json) && (json[start] <= ' ' || json[start] == ',' || json[start] == ':') {
		start++
	}
	depth := 0
	for i := start; i < len(json); i++ {
		switch json[i] {
		case '"':
			i = closingQuote(json, i)
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return start, i
			}
			depth--
		case ',', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return start, i
			}
		default:
			continue
		}
		if depth == 0 {
			return start, min(i+1, len(json))
		}
	}
	return start, len(json)
}

func closingQuote(json string, opening int) int {
	for at := opening; ; {
		distance := strings.IndexByte(json[at+1:], '"')
		if distance < 0 {
			return len(json)
		}
		at += distance + 1
		if !IsEscaped(json, at) {
			return at
		}
	}
}
