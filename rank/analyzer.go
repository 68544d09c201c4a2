package rank

import "strings"

// Analyzer lists the terms of texts for an index. It remembers words, so reuse
// it. The zero value is ready; it is not safe for concurrent use.
type Analyzer struct {
	words map[string]analysis
	ids   map[string]int32
	lists []int32 // the term ids of each word, end to end
	terms []string
	seen  []uint32 // for each term, the last text that held it
	text  uint32
}

// analysis is a range of Analyzer.lists.
type analysis struct{ from, to int32 }

// AppendTerms appends each distinct term of text to list, with a space after it.
// Terms hold no ASCII but lower-case letters and digits.
func (a *Analyzer) AppendTerms(list []byte, text string) []byte {
	a.text++
	for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
		known, ok := a.words[text[start:end]]
		if !ok {
			known = a.learn(text[start:end])
		}
		for _, id := range a.lists[known.from:known.to] {
			if a.seen[id] != a.text {
				a.seen[id] = a.text
				list = append(append(list, a.terms[id]...), ' ')
			}
		}
	}
	return list
}

func (a *Analyzer) learn(word string) analysis {
	if a.words == nil || len(a.words) > maxKnown || len(a.lists) > 8*maxKnown {
		*a = Analyzer{words: map[string]analysis{}, ids: map[string]int32{}, text: 1}
	}
	from := len(a.lists)
	for _, t := range tokens(word) {
		id, ok := a.ids[t.term]
		if !ok {
			term := strings.Clone(t.term)
			id = int32(len(a.terms))
			a.ids[term], a.terms, a.seen = id, append(a.terms, term), append(a.seen, 0)
		}
		a.lists = append(a.lists, id)
	}
	known := analysis{int32(from), int32(len(a.lists))}
	if len(word) <= maxWord {
		a.words[strings.Clone(word)] = known
	}
	return known
}
