package rank

import "math/bits"

// nextWords fills spans with some of the words at or after from, or none if there
// are none. It takes ASCII 64 bytes at a time, with no branch that depends on a byte.
func nextWords(spans []Span, text string, from int) []Span {
	const stride = 64
	for len(spans)+stride/2 <= cap(spans) {
		reached := from
		if len(text)-from >= stride {
			inWord, plain := classify(text[from : from+stride])
			starts, ends := inWord&^(inWord<<1), ^inWord&(inWord<<1)&plain
			for ; ends != 0; starts, ends = starts&(starts-1), ends&(ends-1) {
				reached = from + bits.TrailingZeros64(ends)
				spans = append(spans, Span{from + bits.TrailingZeros64(starts), reached})
			}
		}
		if reached == from {
			start, end := nextWord(text, from)
			if start == end {
				break
			}
			spans, reached = append(spans, Span{start, end}), end
		}
		from = reached
	}
	return spans
}

// classify marks which of 64 bytes are ASCII letters, digits or "_", and which
// come before the first byte outside ASCII.
func classify(text string) (inWord, plain uint64) {
	const ones, highs, gather = 0x0101010101010101, 0x8080808080808080, 0x0002040810204081
	within := func(x, low, high uint64) uint64 { return (x + ones*(0x80-low)) &^ (x + ones*(0x7f-high)) }
	var foreign uint64
	for at := 56; at >= 0; at -= 8 {
		b := text[at : at+8]
		x := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		foreign = foreign<<8 | x&highs*gather>>56
		x &^= highs
		inWord = inWord<<8 | (within(x|ones*0x20, 'a', 'z')|within(x, '0', '9')|within(x, '_', '_'))&highs*gather>>56
	}
	return inWord, foreign&-foreign - 1
}
