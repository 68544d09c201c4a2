package rank

import "hash/maphash"

// Analyzer lists the terms of texts for an index. It remembers words, so reuse
// it. The zero value is ready; it is not safe for concurrent use.
type Analyzer struct {
	// words is a cache, in which a word has one of two neighbouring places. Indexing
	// waits mostly on memory, and a map would take five loads for this one.
	words  []knownWord
	seed   maphash.Seed
	missed int
	text   uint32 // counts the texts
}

// knownWord fills one cache line.
type knownWord struct {
	hash  uint64
	seen  uint32 // the last text that held it
	size  uint8
	terms [51]byte
}

const fewestWords, mostWords = 1 << 10, 1 << 18

// AppendTerms appends the terms of text to list, with a space after each. Most
// repeats are left out. Terms hold no ASCII but lower-case letters and digits.
func (a *Analyzer) AppendTerms(list []byte, text string) []byte {
	if a.words == nil || a.missed > len(a.words) && len(a.words) < mostWords {
		*a = Analyzer{words: make([]knownWord, max(4*len(a.words), fewestWords)), seed: maphash.MakeSeed()}
	}
	a.text++
	var batch [32]struct {
		Span
		hash, found uint64
	}
	mask := uint64(len(a.words) - 1)
	for start, end := nextWord(text, 0); start < end; {
		count := 0
		for ; count < len(batch) && start < end; start, end = nextWord(text, end) {
			batch[count].Span, batch[count].hash = Span{start, end}, maphash.String(a.seed, text[start:end])
			count++
		}
		// In a loop of their own, the loads wait side by side.
		for i := range count {
			batch[i].found = a.words[batch[i].hash&mask].hash
		}
		for _, word := range batch[:count] {
			known := &a.words[word.hash&mask]
			if other := &a.words[word.hash&mask^1]; word.found != word.hash && known.hash != word.hash && (other.hash == word.hash || other.seen < known.seen) {
				known = other
			}
			if known.hash != word.hash {
				list = a.learn(list, text[word.Start:word.End], word.hash, known)
			} else if known.seen != a.text {
				known.seen, list = a.text, append(list, known.terms[:known.size]...)
			}
		}
	}
	return list
}

func (a *Analyzer) learn(list []byte, word string, hash uint64, place *knownWord) []byte {
	a.missed++
	from := len(list)
	for _, t := range tokens(word) {
		list = append(append(list, t.term...), ' ')
	}
	if terms := list[from:]; len(terms) <= len(place.terms) {
		place.hash, place.seen, place.size = hash, a.text, uint8(copy(place.terms[:], terms))
	}
	return list
}
