package redact

import (
	"iter"
	"strconv"
	"sync"
	"unicode/utf8"
	"unsafe"
)

// unescape returns the text that the rules read: without colour codes, and with
// \n, \t, \/ and \u00e9 as the characters that they stand for. Escaped quotes stay,
// since they say which quote closes a string.
// The result is valid until buffer is used again.
func unescape(s string, buffer *[]byte) string {
	out := (*buffer)[:0]
	copied := 0
	for escape, meaning := range escapes(s) {
		out = append(out, s[copied:escape.start]...)
		out = append(out, meaning...)
		copied = escape.end
	}
	if copied == 0 {
		return s
	}
	out = append(out, s[copied:]...)
	*buffer = out
	return unsafe.String(unsafe.SliceData(out), len(out))
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// sourceSpans maps ordered spans of unescape(s) back to s. Colour codes at the
// edge of a span stay outside it.
func sourceSpans(s string, spans []span) []span {
	source := make([]span, len(spans))
	var starts, ends, shift int
	mapUpTo := func(position int) {
		for ; starts < len(spans) && spans[starts].start < position; starts++ {
			source[starts].start = spans[starts].start + shift
		}
		for ; ends < len(spans) && spans[ends].end <= position; ends++ {
			source[ends].end = spans[ends].end + shift
		}
	}
	for escape, meaning := range escapes(s) {
		position := escape.start - shift
		mapUpTo(position)
		for ; starts < len(spans) && spans[starts].start < position+len(meaning); starts++ {
			source[starts].start = escape.start
		}
		shift += escape.end - escape.start - len(meaning)
	}
	mapUpTo(len(s))
	return source
}

// escapes yields each escape in s, and the text that it stands for.
func escapes(s string) iter.Seq2[span, string] {
	return func(yield func(span, string) bool) {
		backslash := -1
		control := -1
		for i := 0; ; {
			if backslash < i {
				backslash = indexFrom(s, i, '\\')
			}
			if control < i {
				control = indexFrom(s, i, '\x1b')
			}
			start := min(backslash, control)
			if start == len(s) {
				return
			}
			end, meaning := escapeAt(s, start)
			if end > start && !yield(span{start, end}, meaning) {
				return
			}
			i = max(end, start+1)
		}
	}
}

// escapeAt returns start itself if no escape starts there.
func escapeAt(s string, start int) (end int, meaning string) {
	if s[start] == '\x1b' {
		return max(start, colourEnd(s, start+1)), ""
	}
	i := start + 1
	for i < start+maxBackslashes && byteAt(s, i) == '\\' {
		i++
	}
	switch byteAt(s, i) {
	case 'n':
		return i + 1, "\n"
	case 'r':
		return i + 1, "\r"
	case 't':
		return i + 1, "\t"
	case '/':
		return i + 1, "/"
	}
	// A terminal's escape character, as JSON, C and shells spell it.
	if bracket := alnum.skip(s, i, len("u001b")); byteAt(s, bracket) == '[' {
		if equalsAny(s[i:bracket], "u001b", "x1b", "033", "e") {
			return max(start, colourEnd(s, bracket)), ""
		}
	}
	if byteAt(s, i) == 'u' && alnum.skip(s, i+1, 4) == i+5 {
		code, err := strconv.ParseUint(s[i+1:i+5], 16, 16)
		if err == nil && utf8.ValidRune(rune(code)) {
			return i + 5, string(rune(code))
		}
	}
	return start, ""
}

// colourEnd returns the end of the "[1;32m" or "[K" at i, or 0.
func colourEnd(s string, i int) int {
	if byteAt(s, i) != '[' {
		return 0
	}
	end := i + 1
	for end < i+48 && (digit.at(s, end) || byteAt(s, end) == ';') {
		end++
	}
	if !isOneOf(s, end, "mK") {
		return 0
	}
	return end + 1
}
