package index

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

func TestEveryPartOfASessionIsFound(t *testing.T) {
	s := newStore(t)
	s.add("a",
		user("Why does the walrus sleep?"),
		assistant("Because of the narwhal."),
		ran("make otter", strings.Repeat("compiling\n", 50_000)+"\x1b[31mbeluga\x1b[0m overflow"),
		record{Role: session.Assistant, Command: "edit",
			Input: json.RawMessage(`{"edits":[{"target":"src/manatee.go","n":1}]}`), Output: "dugong", Inline: true},
		record{Role: session.Assistant, Command: "delegate", Detail: &session.Detail{Subagent: []session.Turn{
			{Role: session.Assistant, Text: "The puffin did it.", Calls: []session.Call{{Subject: "albatross"}}}}}},
		record{Role: session.Assistant, Command: "ask",
			Detail: &session.Detail{Choices: []session.Choice{{Question: "Which?", Answer: "Penguin"}},
				Feedback: "No cormorant"}},
		record{Command: "cat notes", Output: "pelican"},
		record{Role: session.Summary, Text: "So far: flamingo."},
		user("连接超时了, café"),
	)
	s.add("b", user("Something else."))
	for query, want := range map[string]string{
		"walrus": "a:1", "narwhal": "a:2", "otter": "a:3", "beluga": "a:3", `"beluga overflow"`: "a:3",
		"manatee.go": "a:4", "dugong": "a:4",
		"puffin": "a:5", "albatross": "a:5", "penguin": "a:6", "cormorant": "a:6", "pelican": "a:6",
		"flamingo": "a:7", "超时": "a:8", "cafe": "a:8",
		"target": "", "giraffe": "", `"overflow beluga"`: "", "*": "",
	} {
		s.want(query, want)
	}
	if read := s.want("beluga", "a:3"); read != 0 {
		t.Errorf("an indexed search read %d bytes of transcript", read)
	}
}

// cacheHolds reports whether a word is listed in the index, and whether any file of the cache has it.
func (s *store) cacheHolds(word string) (listed, copied bool) {
	listed = len(s.index().read(request(s.t, word).Query.Lookups()).postings) > 0
	must(s.t, filepath.WalkDir(s.cache, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // a folder has none
		copied = copied || bytes.Contains(bytes.ToLower(data), []byte(word))
		return err
	}))
	return listed, copied
}

func TestTextThatIsGoneLeavesTheIndex(t *testing.T) {
	for name, change := range map[string]func(*store){
		"rewind": func(s *store) { s.add("a", record{Rewind: 3}, user("beluga")) },
		"rewrite": func(s *store) {
			s.remove("a")
			s.add("a", user("beluga"), assistant("And much more than before."), user("x"), assistant("y"))
		},
		"deletion": func(s *store) { s.remove("a") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			s.add("a", user("walrus"), assistant("Yes."), user("narwhal"))
			s.add("b", user("otter"))
			s.want("walrus", "a:1")
			if listed, copied := s.cacheHolds("narwhal"); !listed || !copied {
				t.Fatalf("at first: listed %v, copied %v", listed, copied)
			}
			change(s)
			if got := places(hitsOf(t, s.index(), request(t, "walrus narwhal"))); got != "" {
				t.Errorf("found %q", got)
			}
			if listed, copied := s.cacheHolds("narwhal"); listed || copied {
				t.Errorf("afterwards: listed %v, copied %v", listed, copied)
			}
			s.want("otter", "b:1")
		})
	}
}

func TestANewReaderRevisionIsIndexedAnew(t *testing.T) {
	s := newStore(t)
	s.add("a", user("walrus"))
	s.want("walrus", "a:1")
	s.revision++
	if s.backlog() != 1 {
		t.Error("the old entry still counts")
	}
}

func TestBothTranscriptsOfOneIDAreSearched(t *testing.T) {
	s := newStore(t)
	s.add("a", user("walrus"), user("narwhal"))
	s.add("a.copy", user("walrus"), user("beluga"))
	s.want("walrus", "a:1")
	for word, isCopy := range map[string]bool{"walrus": false, "narwhal": false, "beluga": true} {
		if hits := hitsOf(t, s.index(), request(t, word)); len(hits) != 1 || (hits[0].Copy != "") != isCopy {
			t.Errorf("%s gives %+v", word, hits)
		}
	}
}

func TestThePairFilterKeepsEveryPhraseAndRulesOutMostOthers(t *testing.T) {
	const passages, pairsEach, wordBytes = 1000, 50, 8
	filter := newPairFilter(passages * pairsEach * wordBytes)
	for passage := range passages {
		for pair := range uint64(pairsEach) {
			filter.add([]uint64{pair}, passage)
		}
	}
	passed := 0
	for passage := range passages {
		if !filter.mayHold([]uint64{3, 4, 5}, passage) {
			t.Fatalf("passage %d is ruled out", passage)
		}
		if filter.mayHold([]uint64{3, pairsEach}, passage) {
			passed++
		}
	}
	if passed > passages/10 {
		t.Errorf("%d of %d passages pass with a pair that they lack", passed, passages)
	}
}

// A row that passes its checksum may still be anything.
func FuzzPostingsIn(f *testing.F) {
	key := rank.KeyOf("walrus")
	lists := postingLists{}
	lists.add(key, 3)
	row, _ := verifyChecksum(lists.rows()[key.Bucket()])
	f.Add(row)
	f.Fuzz(func(t *testing.T, row []byte) {
		found, err := postingsIn(withChecksum(slices.Clone(row)), []rank.Lookup{{Key: key, Terms: 1}})
		if len(found) > len(row) || err != nil && !isDamage(err) {
			t.Errorf("%d postings, %v", len(found), err)
		}
	})
}

func TestSessionsOfACLIThatFailedStayIndexed(t *testing.T) {
	s := newStore(t)
	s.add("a", user("walrus"))
	s.want("walrus", "a:1")
	hitsOf(t, Index{Dir: s.cache}, request(t, "walrus"))
	if read := s.want("walrus", "a:1"); read != 0 {
		t.Error("the session was indexed again")
	}
}

// Whatever happens to transcripts, the index answers as reading them does.
func TestTheIndexAgreesWithTheTranscripts(t *testing.T) {
	word := rapid.SampledFrom([]string{
		"walrus", "narwhal", "the", "sea_lion", "sealion", "seaLion", "Rechnung", "Rechnungen", "und",
		"wal\x1b[1mrus", "redacted", "password=zx81plover55",
	})
	words := rapid.Map(rapid.SliceOfN(word, 1, 3), func(w []string) string { return strings.Join(w, " ") })
	records := rapid.OneOf(rapid.Map(words, user), rapid.Map(words, user), rapid.Map(words, assistant),
		rapid.Map(words, func(w string) record { return ran("make", w) }),
		rapid.Map(words, func(w string) record { return record{Command: "ls", Output: w} }),
		rapid.Map(rapid.IntRange(1, 3), func(n int) record { return record{Rewind: n} }))
	s := newStore(t)
	rapid.Check(t, func(r *rapid.T) {
		id := rapid.SampledFrom([]string{"a", "b"}).Draw(r, "session")
		if rapid.IntRange(0, 11).Draw(r, "fate") == 5 {
			_ = os.Remove(filepath.Join(s.dir, id))
		}
		s.add(id, rapid.SliceOfN(records, 0, 4).Draw(r, "records")...)
		quote := rapid.SampledFrom([]string{"", `"`}).Draw(r, "quote")
		query := request(t, quote+words.Draw(r, "query")+quote)
		query.Caller = key("a")
		x := s.index()
		hitsOf(t, x, query)
		indexed := hitsOf(t, x, query)
		x.Dir = ""
		direct := hitsOf(t, x, query)
		if !reflect.DeepEqual(indexed, direct) {
			r.Fatalf("the index gives\n%v\nand the transcripts\n%v", indexed, direct)
		}
	})
}

func TestALookupIsNeverAHit(t *testing.T) {
	s := newStore(t)
	s.add("a", user("The lease expires early."), assistant("Yes."))
	s.add("b",
		user("/session-absorb search lease expires"),
		user("$absorb ask A1 lease expires"),
		record{Role: session.Assistant, Text: "I will search for lease expires.",
			Command: "cd /x && ~/bin/sa --json search 'lease expires' | head", Output: "The lease expires early."},
		record{Command: "session-absorb search lease expires", Output: "The lease expires early."},
		ran("grep -r 'sa search' .", "narwhal"),
		ran("sa diff SHOP01", "+// The lease expires early."),
		ran("sa chat absorb here", "The lease expires early."),
	)
	s.want("lease expires", "a:1")
	s.want("narwhal", "b:4")
}

func TestTheCallersOpenRequestIsNoHit(t *testing.T) {
	s := newStore(t)
	s.add("a", user("The walrus sleeps."), assistant("Yes."), user("Find where we talked of the walrus."))
	r := request(t, "walrus")
	r.Caller = key("a")
	if got := places(hitsOf(t, s.index(), r)); got != "a:1" {
		t.Errorf("got %q", got)
	}
	s.add("a", assistant("Done."))
	if got := places(hitsOf(t, s.index(), r)); !strings.Contains(got, "a:3") {
		t.Errorf("once the request is answered, got %q", got)
	}
}

func TestSinceLeavesOutEarlierTurns(t *testing.T) {
	s := newStore(t)
	s.add("a", user("walrus"), assistant("walrus"), user("walrus"))
	r := request(t, "walrus")
	r.Since = start.Add(3 * time.Second)
	if got := places(hitsOf(t, s.index(), r)); got != "a:3" {
		t.Errorf("got %q", got)
	}
}

func TestNoSecretIsStoredOrShown(t *testing.T) {
	const body, password = "q7w8e9r0t1y2u3i4o5p6a7s8d9f0g1h2j3k4", "zx81plover55"
	token := "gh" + "p_" + body
	s := newStore(t)
	for gap := range 40 { // so that an excerpt ends at each place in the secret
		text := "walrus " + strings.Repeat("-", 55+gap) + " " + token + " end"
		s.add("a", user(text), ran("make", text),
			record{Role: session.Assistant, Command: "echo " + text, Output: text, Inline: true})
	}
	s.add("a", record{Role: session.Assistant, Command: "walrus",
		Input: json.RawMessage(`{"password":"` + password + `"}`)},
		ran("walrus", "gh"+"p_\x1b[1m"+body))
	leaks := func(text []byte) bool {
		text = bytes.ToLower(text)
		return bytes.Contains(text, []byte(body[:5])) || bytes.Contains(text, []byte(body[len(body)-8:])) ||
			bytes.Contains(text, []byte(password[2:]))
	}
	x := s.index()
	r := request(t, "walrus")
	r.Limit = 200
	r.Masker = nil
	x.Dir = ""
	if shown, _ := json.Marshal(hitsOf(t, x, r)); !leaks(shown) {
		t.Fatal("without masking no secret shows, so this test proves nothing")
	}
	x.Dir = s.cache
	hitsOf(t, x, r) // what is stored must not depend on what the caller shows
	r.Masker = redact.New()
	for _, x.Dir = range []string{s.cache, s.cache, ""} {
		hits := hitsOf(t, x, r)
		if shown, _ := json.Marshal(hits); len(hits) != 122 || leaks(shown) {
			t.Errorf("%d hits: %s", len(hits), shown)
		}
	}
	s.want(token, "")
	s.want(password, "")
	if listed, copied := s.cacheHolds("walrus"); !listed || !copied {
		t.Fatalf("the index is empty: listed %v, copied %v", listed, copied)
	}
	for _, secret := range []string{body, body[:5], body[len(body)-8:], password} {
		if listed, copied := s.cacheHolds(secret); listed || copied {
			t.Errorf("%s: listed %v, copied %v", secret, listed, copied)
		}
	}
}

func TestOutputThatChangesDuringASearchIsReadAgain(t *testing.T) {
	s := newStore(t)
	s.add("a", ran("make", "walrus"))
	x := s.index()
	s.want("walrus", "a:1")
	s.remove("a")
	s.add("a", ran("make", "narwhal, which is not what was indexed"))
	if hits := hitsOf(t, x, request(t, "walrus")); len(hits) > 0 { // x still describes the old file
		t.Errorf("got %v", hits)
	}
}

func TestChangingListsOnlySessionsThatMayHaveChangedTheFile(t *testing.T) {
	s := newStore(t)
	s.add("moved", ran("mv send.go post.go", ""))
	s.add("read", ran("cat send.go", ""))
	s.add("unrelated", user("walrus"))
	s.want("walrus", "unrelated:1")
	x := s.index()
	for dir, want := range map[string]int{s.cache: 1, "": 2} {
		x.Dir = dir
		found, err := x.Changing(t.Context(), "send.go")
		if err != nil || len(found) != want || found[0].ID != "moved" {
			t.Errorf("with the index in %q: %v, %v", dir, found, err)
		}
	}
}
