package jsonl

import "strings"

// An Arena packs the many short strings that a session keeps into a few blocks,
// which takes less memory and spares the collector most of its work. Each string
// keeps its whole block alive. The zero value is ready, and must not be copied.
type Arena struct{ block strings.Builder }

// Keep copies text, as valid UTF-8.
func (a *Arena) Keep(text []byte) string {
	const first, most = 2 << 10, 128 << 10
	if size := a.block.Cap(); len(text) > size-a.block.Len() {
		if size = min(max(2*size, first), most); len(text) > size/8 {
			return Valid(string(text))
		}
		a.block.Reset()
		a.block.Grow(size)
	}
	start := a.block.Len()
	a.block.Write(text)
	return Valid(a.block.String()[start:])
}
