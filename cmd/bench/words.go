package main

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"session-absorb/absorb/provider"
)

// words are the three queries that searches are timed with.
type words struct{ rare, middling, common string }

// wordCounts says how often each word occurs in a sample of the store's prose.
type wordCounts map[string]int

func (counts *wordCounts) sample(p provider.Provider, refs []provider.Ref) error {
	const sessions, largest = 40, 2e6
	if *counts == nil {
		*counts = wordCounts{}
	}
	refs = slices.DeleteFunc(slices.Clone(refs), func(ref provider.Ref) bool { return ref.Size > largest })
	for _, ref := range refs[:min(len(refs), sessions)] {
		s, err := p.Read(ref)
		if err != nil {
			return err
		}
		for _, turn := range s.Turns {
			for _, word := range plainWords(turn.Text) {
				(*counts)[word]++
			}
		}
		if err := s.Close(); err != nil {
			return err
		}
	}
	return nil
}

// plainWords leaves out names, paths and the short words that a search may skip.
func plainWords(text string) []string {
	return slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		return len(word) < 5 || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) })
	})
}

// fill chooses the queries that no flag gave: the two commonest words, two that
// are about a thirtieth as common, and the rarest.
func (w *words) fill(counts wordCounts) error {
	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	if len(ranked) < 4 {
		return errors.New("the store has too little prose to search. Give a larger one")
	}
	middle, _ := slices.BinarySearchFunc(ranked[:len(ranked)-2], counts[ranked[0]]/30, func(word string, count int) int { return cmp.Compare(count, counts[word]) })
	w.common = cmp.Or(w.common, strings.Join(ranked[:2], " "))
	w.middling = cmp.Or(w.middling, strings.Join(ranked[middle:middle+2], " "))
	w.rare = cmp.Or(w.rare, ranked[len(ranked)-1])
	return nil
}
