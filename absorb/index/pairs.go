package index

import "math/bits"

// pairFilter is a Bloom filter of the pairs of consecutive words in each passage of a session.
// A phrase of common words has its words in a great many passages. The filter rules out nearly
// all that lack the phrase without their being read, and never one that has it.
type pairFilter []byte

// newPairFilter gives each byte of text a bit, which is about eight for each pair.
func newPairFilter(textBytes int) pairFilter { return make(pairFilter, textBytes/8+8) }

// positions returns the bits that stand for a pair in a passage.
func (f pairFilter) positions(pair uint64, passage int) (positions [3]uint64) {
	const golden = 0x9e3779b97f4a7c15 // multiplying by it mixes the bits
	hash := pair + uint64(passage)*golden
	for i := range positions {
		hash = (hash ^ hash>>32) * golden
		positions[i], _ = bits.Mul64(hash, uint64(len(f))*8)
	}
	return positions
}

func (f pairFilter) add(pairs []uint64, passage int) {
	for _, pair := range pairs {
		for _, bit := range f.positions(pair, passage) {
			f[bit/8] |= 1 << (bit % 8)
		}
	}
}

func (f pairFilter) mayHold(pairs []uint64, passage int) bool {
	for _, pair := range pairs {
		for _, bit := range f.positions(pair, passage) {
			if f[bit/8]&(1<<(bit%8)) == 0 {
				return false
			}
		}
	}
	return true
}
