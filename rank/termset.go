package rank

import (
	"iter"
	"math/bits"
)

// TermSet holds terms of one query: bit i stands for Terms()[i].
type TermSet uint64

// Count returns how many terms the set holds.
func (s TermSet) Count() int { return bits.OnesCount64(uint64(s)) }

func (s TermSet) has(term int) bool { return s&(1<<term) != 0 }

func (s TermSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint64(s); rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}
