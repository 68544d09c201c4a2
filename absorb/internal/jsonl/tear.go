package jsonl

import (
	"bytes"

	"github.com/go-faster/jx"
)

// MayBeUnfinished reports a last line without a line break, which its CLI may still be writing.
func (f *File) MayBeUnfinished(l Line) bool {
	// A Line is trimmed, so spaces may lie between the last one and the end of the file.
	const maxTrailingSpace = 4 << 10
	end := l.Offset + int64(len(l.Data))
	if f.size-end > maxTrailingSpace {
		return false
	}
	rest := f.Bytes(nil, end, int(f.size-end))
	return !bytes.Contains(rest, []byte("\n"))
}

// AfterTear returns the whole record at the end of a line that does not parse. A CLI that
// was killed in the middle of a record appends its next one to the same line. The result
// has no Data if there is none.
//
// The record is found by matching the last brace, and must start with the line's own first
// key. That tells it from an object inside the torn one.
func (l Line) AfterTear() Line {
	start := openingBrace(l.Data)
	if start <= 0 || !jx.Valid(l.Data[start:]) {
		return Line{}
	}
	firstKey, _, _ := bytes.Cut(l.Data[:start], []byte(":"))
	if !bytes.HasPrefix(l.Data[start:], bytes.Trim(firstKey, "\x00")) {
		return Line{}
	}
	return Line{l.Data[start:], l.Offset + int64(start)}
}

// openingBrace returns the place of the brace that the last byte closes, or -1.
func openingBrace(data []byte) int {
	if !bytes.HasSuffix(data, []byte("}")) {
		return -1
	}
	depth := 0
	inString := false
	for i := len(data) - 1; i >= 0; i-- {
		switch {
		case data[i] == '"' && !IsEscaped(data, i):
			inString = !inString
		case inString:
		case data[i] == '}':
			depth++
		case data[i] == '{':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}
