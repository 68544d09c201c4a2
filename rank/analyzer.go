package rank

import (
	"encoding/binary"
	"hash/maphash"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// KeySize is the length of a key with the space after it.
const KeySize = 6

// AppendKey appends what an index lists a term under, and a space. A key is 35 bits
// of the term's hash, in five bytes outside ASCII. Keys of one length make an index
// faster to build, and two terms that share one only cost a wasted look at a text.
func AppendKey(list []byte, term string) []byte {
	key := xxhash.Sum64String(term)&(1<<40-1) | 0x8080808080 | ' '<<40
	return binary.LittleEndian.AppendUint64(list, key)[:len(list)+KeySize]
}

// Analyzer lists the terms of texts for an index. It remembers words, so reuse
// it. The zero value is ready; it is not safe for concurrent use.
type Analyzer struct {
	// words is a cache, in which a word has one of two neighbouring places. Indexing
	// waits mostly on memory, and a map would take five loads for this one.
	words []knownWord
	// long holds the keys that do not fit a knownWord.
	long   []byte
	seed   maphash.Seed
	missed int
	text   uint32 // counts the texts
}

// knownWord fills half a cache line.
type knownWord struct {
	hash uint64
	seen uint32 // the last text that held it
	size uint16
	keys [3 * KeySize]byte // or their offset in long
}

const (
	fewestWords, mostWords = 1 << 9, 1 << 19
	maxLong                = 16 << 20
)

// AppendKeys appends the keys of the terms in a text's parts. Most repeats are left out.
func (a *Analyzer) AppendKeys(list []byte, parts ...string) []byte {
	if a.words == nil || a.missed > len(a.words)/2 && len(a.words) < mostWords || len(a.long) > maxLong {
		*a = Analyzer{words: make([]knownWord, min(max(8*len(a.words), fewestWords), mostWords)), seed: maphash.MakeSeed()}
	}
	a.text++
	for _, part := range parts {
		list = a.appendNew(list, part)
	}
	return list
}

func (a *Analyzer) appendNew(list []byte, text string) []byte {
	var spans [96]Span
	var hashes, found [len(spans)]uint64
	mask := uint64(len(a.words) - 1)
	for words := nextWords(spans[:0], text, 0); len(words) > 0; words = nextWords(spans[:0], text, words[len(words)-1].End) {
		for i, word := range words {
			hashes[i] = maphash.String(a.seed, text[word.Start:word.End])
		}
		// In a loop of their own, the loads wait side by side.
		for i := range words {
			found[i] = a.words[hashes[i]&mask].hash
		}
		for i, word := range words {
			hash := hashes[i]
			known := &a.words[hash&mask]
			if other := &a.words[hash&mask^1]; found[i] != hash && known.hash != hash && (other.hash == hash || other.seen < known.seen) {
				known = other
			}
			if known.hash != hash {
				list = a.learn(list, text[word.Start:word.End], hash, known)
			} else if known.seen != a.text {
				known.seen, list = a.text, a.appendKnown(list, known)
			}
		}
	}
	return list
}

func (a *Analyzer) appendKnown(list []byte, word *knownWord) []byte {
	if int(word.size) > len(word.keys) {
		return append(list, a.long[binary.LittleEndian.Uint32(word.keys[:]):][:word.size]...)
	}
	// A copy of a fixed size needs no branch.
	list = slices.Grow(list, len(word.keys))
	*(*[len(word.keys)]byte)(list[len(list):cap(list)]) = word.keys
	return list[:len(list)+int(word.size)]
}

func (a *Analyzer) learn(list []byte, word string, hash uint64, place *knownWord) []byte {
	a.missed++
	from := len(list)
	for _, t := range tokens(word) {
		list = AppendKey(list, t.term)
	}
	keys := list[from:]
	if len(word) > maxWord || len(a.long) > maxLong {
		return list
	}
	if place.hash, place.seen, place.size = hash, a.text, uint16(len(keys)); len(keys) <= len(place.keys) {
		copy(place.keys[:], keys)
	} else {
		binary.LittleEndian.PutUint32(place.keys[:], uint32(len(a.long)))
		a.long = append(a.long, keys...)
	}
	return list
}
