package index

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"session-absorb/absorb/catalog"
)

func (s *store) count(query string) (n int) {
	cache := catalog.Open(s.cache)
	defer cache.Close()
	must(s.t, cache.DB.QueryRow(query).Scan(&n))
	return n
}

func TestCrowdsListExactlyThePassagesThatHoldATerm(t *testing.T) {
	words := []string{"walrus", "narwhal", "otter"}
	rapid.Check(t, func(r *rapid.T) {
		s := newStore(t)
		said := map[string][]string{}
		for range rapid.IntRange(1, 4).Draw(r, "searches") {
			for range rapid.IntRange(1, 3).Draw(r, "changes") {
				id := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(r, "session")
				if len(said[id]) > 0 && rapid.Bool().Draw(r, "delete") {
					s.remove(id)
					said[id] = nil
					continue
				}
				kept := rapid.IntRange(0, len(said[id])).Draw(r, "kept")
				if kept < len(said[id]) {
					s.add(id, record{Rewind: len(said[id]) - kept})
				}
				word, times := rapid.SampledFrom(words).Draw(r, "word"), rapid.SampledFrom([]int{1, crowdSize - 1, crowdSize, 15 * crowdSize}).Draw(r, "times")
				s.add(id, slices.Repeat([]record{assistant(word + " " + word + "s")}, times)...)
				said[id] = append(said[id][:kept], slices.Repeat([]string{word}, times)...)
			}
			x := s.index()
			must(t, x.withSnapshot(t.Context(), func(view *snapshot) error {
				for _, word := range words {
					postings, err := view.postings(request(t, word).Query)
					must(t, err)
					for _, transcript := range x.Transcripts {
						var e entry
						view.current(transcript, &e)
						got := make([]bool, e.size())
						for _, match := range e.matches(postings) {
							got[match.Position] = true
						}
						if !slices.EqualFunc(got, said[transcript.ID], func(listed bool, text string) bool { return listed == (text == word) }) {
							r.Fatalf("%s is listed at %v of %v", word, got, said[transcript.ID])
						}
					}
				}
				return nil
			}))
		}
		must(t, os.RemoveAll(s.cache))
	})
}

func TestACrowdGoesWithTheLastPassageOfItsFlush(t *testing.T) {
	s := newStore(t)
	for _, id := range []string{"a", "b"} {
		s.add(id, slices.Repeat([]record{assistant("walrus")}, crowdSize)...)
	}
	for _, id := range []string{"a", "b"} {
		if s.want("otter", ""); s.count("SELECT count(*) FROM crowds") != 1 {
			t.Fatalf("before %s is deleted, there is not one crowd", id)
		}
		s.remove(id)
	}
	if s.want("walrus", ""); s.count("SELECT (SELECT count(*) FROM crowds) + (SELECT count(*) FROM terms)") != 0 {
		t.Error("a crowd or its row is left")
	}
}

func TestANewPassageDoesNotTakeADeletedOnesPlaceInACrowd(t *testing.T) {
	s := newStore(t)
	s.add("last written", slices.Repeat([]record{assistant("walrus")}, crowdSize)...)
	s.add("kept", user("otter"))
	s.want("otter", "kept:1")
	s.remove("last written")
	s.want("walrus", "")
	s.add("new", user("narwhal"))
	s.want("narwhal", "new:1")
	if id := s.count("SELECT max(id) FROM passages"); id != crowdSize+2 {
		t.Errorf("the new passage has the id %d", id)
	}
}

func TestADamagedCrowdIsRebuilt(t *testing.T) {
	for _, damage := range []string{"UPDATE crowds SET gaps = x'ff'", "UPDATE crowds SET gaps = zeroblob(9)", "DELETE FROM crowds", "INSERT INTO crowds VALUES (9223372036854775807, 1, x'01')"} {
		s := newStore(t)
		s.add("a", slices.Repeat([]record{assistant("walrus")}, crowdSize)...)
		s.want("otter", "")
		cache := catalog.Open(s.cache)
		_, err := cache.DB.Exec(damage)
		cache.Close()
		must(t, err)
		s.add("b", slices.Repeat([]record{assistant("walrus")}, crowdSize)...)
		if hits := hitsOf(t, s.index(), request(t, "walrus")); len(hits) != 2*crowdSize || s.backlog() != 0 {
			t.Errorf("after %q, %d turns are found", damage, len(hits))
		}
	}
}

func TestABuildLeavesNoSegmentsForASearchToMerge(t *testing.T) {
	s := newStore(t)
	for i := range 8 {
		s.add(fmt.Sprint(i), user(fmt.Sprint("walrus", i)))
		s.want(fmt.Sprint("walrus", i), fmt.Sprint(i, ":1"))
	}
	const segments = "SELECT count(DISTINCT segid) FROM terms_idx"
	before := s.count(segments)
	_, err := s.index().Build(t.Context(), BuildOptions{})
	if must(t, err); before != 8 || s.count(segments) != 1 {
		t.Errorf("of %d segments, %d are left", before, s.count(segments))
	}
	s.want("walrus3", "3:1")
}
