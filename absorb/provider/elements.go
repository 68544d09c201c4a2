package provider

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/internal/jsonl"
)

// Elements yields the elements of an array in a file that is one JSON object, as Records does
// lines. Unlike Document, it holds only a piece of the file in memory. It keeps to the Window.
func (r *Reader) Elements(path, key string) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		file := r.Open(path)
		if file == nil {
			return
		}
		c := cursor{file: file}
		damaged := 0
		found := c.enterArray(key)
		size := r.windowSize(file)
		if found && size > 0 && r.Window.Last && c.skipToElementAfter(file.Size()-size) {
			r.Partial = true
		}
		for found {
			element := c.next()
			if element.json == "" {
				break
			}
			if !gjson.Valid(element.json) {
				damaged++
			} else if !yield(element) {
				return
			}
			if size > 0 && !r.Window.Last && c.offset >= size {
				r.Partial = true
				return
			}
		}
		if found && c.enter(']') {
			r.WarnDamaged(path, damaged)
		} else {
			r.warnTorn(path)
		}
	}
}

const pieceSize = 256 << 10

// A cursor moves through a JSON file, of which it holds one piece.
type cursor struct {
	file   *jsonl.File
	piece  string
	offset int64 // of piece
	buffer []byte
}

// enterArray moves from the start of the file to the first element of a top-level array.
func (c *cursor) enterArray(key string) bool {
	c.extend()
	if strings.HasPrefix(c.piece, "\ufeff") {
		c.skip(len("\ufeff"))
	}
	if !c.enter('{') {
		return false
	}
	for name := c.next(); name.json != ""; name = c.next() {
		if name.name() == key {
			return c.enter('[')
		}
		c.next()
	}
	return false
}

// enter passes a bracket, if that is what comes next.
func (c *cursor) enter(bracket byte) bool {
	for {
		rest := strings.TrimLeft(c.piece, " \t\r\n:")
		c.skip(len(c.piece) - len(rest))
		if rest != "" {
			c.skip(1)
			return rest[0] == bracket
		}
		if !c.extend() {
			return false
		}
	}
}

// skipToElementAfter moves from the start of an array to the first element after an offset, or to the
// end of the file. That takes an indented file, where such elements start lines as the first does.
func (c *cursor) skipToElementAfter(offset int64) bool {
	space, _, _ := strings.Cut(c.piece, "{")
	lineStart := space[max(strings.LastIndex(space, "\n"), 0):]
	isIndented := strings.HasPrefix(lineStart, "\n ") && strings.TrimSpace(space) == ""
	if !isIndented || offset <= c.offset {
		return false
	}
	c.offset = offset
	c.piece = string(c.file.Bytes(nil, offset, int(c.file.Size()-offset)))
	skipped, _, _ := strings.Cut(c.piece, lineStart+"{")
	c.skip(len(skipped))
	return true
}

// next returns the following key or value. There is none at a closing bracket, or if it is cut off.
func (c *cursor) next() Value {
	for {
		start, end := jsonl.NextValue(c.piece, 0)
		if end < len(c.piece) {
			value := Value{c.piece[start:end], c.file, c.offset + int64(start)}
			c.skip(end)
			return value
		}
		if !c.extend() {
			return Value{}
		}
	}
}

func (c *cursor) skip(size int) {
	c.piece = c.piece[size:]
	c.offset += int64(size)
}

// extend at least doubles the piece, and reports whether it could grow.
func (c *cursor) extend() bool {
	had := len(c.piece)
	size := min(int64(max(2*had, pieceSize)), jsonl.MaxRecord, c.file.Size()-c.offset)
	if size <= int64(had) {
		return false
	}
	c.buffer = c.file.Bytes(c.buffer, c.offset, int(size))
	c.piece = string(c.buffer)
	return len(c.piece) > had
}
