package rank

import (
	"encoding/binary"
	"hash/maphash"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Key is what an index lists a term under: 35 bits of its hash. Keys of one length make
// an index faster to build, and two terms that share one only cost a wasted look at a text.
type Key uint64

// KeyOf returns a term's key.
func KeyOf(term string) Key { return Key(xxhash.Sum64String(term) & 0x7f7f7f7f7f) }

// Append appends the key as a word of five bytes outside ASCII, and a space.
func (k Key) Append(text []byte) []byte {
	return binary.LittleEndian.AppendUint64(text, uint64(k)|0x8080808080|' '<<40)[:len(text)+6]
}

// Analyzer lists the terms of texts for an index, by numbers that count up from 0.
// The zero value is ready; it is not safe for concurrent use.
type Analyzer struct {
	// Keys holds each number's key.
	Keys    []Key
	numbers map[Key]uint32
	// words lie in the order of first use, which keeps the common ones together. Indexing
	// waits mostly on memory, and a map would take five loads for these two.
	words []knownWord
	// places is an open hash table of indexes into words, whose first stands for none.
	places []uint32
	// long holds the numbers that do not fit a knownWord.
	long []uint32
	seed maphash.Seed
	text uint32 // counts the texts
}

// knownWord fills half a cache line.
type knownWord struct {
	hash    uint64
	seen    uint32 // the last text that held it
	count   uint32
	numbers [4]uint32 // or their offset in long
}

const (
	fewestWords, mostWords = 1 << 9, 1 << 18
	maxLong                = 2 << 20
	wordsAtOnce            = 96
)

// Number returns a term's number.
func (a *Analyzer) Number(term string) uint32 {
	key := KeyOf(term)
	number, known := a.numbers[key]
	if !known {
		if a.numbers == nil {
			a.numbers = map[Key]uint32{}
		}
		number, a.Keys = uint32(len(a.Keys)), append(a.Keys, key)
		a.numbers[key] = number
	}
	return number
}

// AppendTerms appends the numbers of the terms in a text's parts. Most repeats are left out.
func (a *Analyzer) AppendTerms(list []uint32, parts ...string) []uint32 {
	if a.words == nil {
		a.seed = maphash.MakeSeed()
	}
	a.text++
	for _, part := range parts {
		list = a.appendNew(list, part)
	}
	return list
}

func (a *Analyzer) appendNew(list []uint32, text string) []uint32 {
	var spans [wordsAtOnce]Span
	var hashes, found [wordsAtOnce]uint64
	var guesses [wordsAtOnce]uint32
	for words := nextWords(spans[:0], text, 0); len(words) > 0; words = nextWords(spans[:0], text, words[len(words)-1].End) {
		a.makeRoom()
		for i, word := range words {
			hashes[i] = maphash.String(a.seed, text[word.Start:word.End])
		}
		// In loops of their own, the loads wait side by side.
		for i := range words {
			guesses[i] = a.places[hashes[i]&uint64(len(a.places)-1)]
		}
		for i := range words {
			found[i] = a.words[guesses[i]].hash
		}
		for i, word := range words {
			index := guesses[i]
			if found[i] != hashes[i] {
				index = *a.place(hashes[i])
			}
			if known := &a.words[index]; index == 0 {
				list = a.learn(list, text[word.Start:word.End], hashes[i])
			} else if known.seen != a.text {
				known.seen, list = a.text, a.appendKnown(list, known)
			}
		}
	}
	return list
}

// place returns where a word's index is, or belongs.
func (a *Analyzer) place(hash uint64) *uint32 {
	for at := hash; ; at++ {
		if place := &a.places[at&uint64(len(a.places)-1)]; *place == 0 || a.words[*place].hash == hash {
			return place
		}
	}
}

// makeRoom for wordsAtOnce grows the tables of words or, at their limit, empties them.
func (a *Analyzer) makeRoom() {
	switch isFull := len(a.words)+wordsAtOnce > cap(a.words); {
	case isFull && cap(a.words) < mostWords:
		size := max(8*cap(a.words), fewestWords)
		a.words, a.places = append(make([]knownWord, 0, size), a.words...)[:max(len(a.words), 1)], make([]uint32, 2*size)
		for index := 1; index < len(a.words); index++ {
			*a.place(a.words[index].hash) = uint32(index)
		}
	case isFull || len(a.long) > maxLong:
		a.words, a.long = a.words[:1], a.long[:0]
		clear(a.places)
	}
}

func (a *Analyzer) appendKnown(list []uint32, word *knownWord) []uint32 {
	if int(word.count) > len(word.numbers) {
		return append(list, a.long[word.numbers[0]:][:word.count]...)
	}
	// A copy of a fixed size needs no branch.
	list = slices.Grow(list, len(word.numbers))
	*(*[len(word.numbers)]uint32)(list[len(list):cap(list)]) = word.numbers
	return list[:len(list)+int(word.count)]
}

func (a *Analyzer) learn(list []uint32, word string, hash uint64) []uint32 {
	from := len(list)
	for _, t := range tokens(word) {
		list = append(list, a.Number(t.term))
	}
	if len(word) > maxWord {
		return list
	}
	numbers := list[from:]
	known := knownWord{hash: hash, seen: a.text, count: uint32(len(numbers))}
	if len(numbers) <= len(known.numbers) {
		copy(known.numbers[:], numbers)
	} else {
		known.numbers[0], a.long = uint32(len(a.long)), append(a.long, numbers...)
	}
	*a.place(hash), a.words = uint32(len(a.words)), append(a.words, known)
	return list
}
