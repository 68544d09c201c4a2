package index

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
)

func TestEveryPartOfASessionIsFound(t *testing.T) {
	s := newStore(t)
	s.add("a",
		user("Why does the walrus sleep?"),
		assistant("Because of the narwhal."),
		ran("make otter", strings.Repeat("compiling\n", 50_000)+"\x1b[31mbeluga\x1b[0m overflow"),
		record{Role: session.Assistant, Command: "edit", Input: json.RawMessage(`{"edits":[{"target":"src/manatee.go","n":1}]}`), Output: "dugong", Inline: true},
		record{Role: session.Assistant, Command: "delegate", Detail: &session.Detail{Subagent: []session.Turn{
			{Role: session.Assistant, Text: "The puffin did it.", Calls: []session.Call{{Subject: "albatross"}}}}}},
		record{Role: session.Assistant, Command: "ask", Detail: &session.Detail{Choices: []session.Choice{{Question: "Which?", Answer: "Penguin"}}, Feedback: "No cormorant"}},
		record{Command: "cat notes", Output: "pelican"},
		record{Role: session.Summary, Text: "So far: flamingo."},
		user("连接超时了, café"),
	)
	s.add("b", user("Something else."))
	for query, want := range map[string]string{
		"walrus": "a:1", "narwhal": "a:2", "otter": "a:3", "beluga": "a:3", `"beluga overflow"`: "a:3", "manatee.go": "a:4", "dugong": "a:4",
		"puffin": "a:5", "albatross": "a:5", "penguin": "a:6", "cormorant": "a:6", "pelican": "a:6", "flamingo": "a:7", "超时": "a:8", "cafe": "a:8",
		"target": "", "giraffe": "", `"overflow beluga"`: "", "*": "",
	} {
		s.want(query, want)
	}
	if read := s.want("beluga", "a:3"); read != 0 {
		t.Errorf("an indexed search read %d bytes of transcript", read)
	}
}

func TestAGrownTranscriptCostsWhatWasAdded(t *testing.T) {
	s := newStore(t)
	s.add("a", user("walrus"), ran("make", strings.Repeat("filler ", 20_000)), user("narwhal"))
	s.want("walrus", "a:1")
	s.add("a", assistant("beluga"), user("otter"))
	if read := s.want("beluga", "a:4"); read == 0 || read > 200 {
		t.Errorf("read %d bytes for two short turns", read)
	}
	s.want("walrus", "a:1")
	s.want("narwhal", "a:3")
}

// stored counts the index's passages with a word, in their terms and in their text.
func (s *store) stored(word string) (listed, copied int) {
	cache := catalog.Open(s.cache)
	defer cache.Close()
	view, err := openSnapshot(s.t.Context(), cache.DB)
	must(s.t, err)
	defer view.close()
	holders, err := view.postings(request(s.t, word).Query)
	must(s.t, err)
	rows, err := view.tx.Query("SELECT content FROM passages")
	must(s.t, err)
	defer rows.Close()
	for rows.Next() {
		var data string
		must(s.t, rows.Scan(&data))
		c, _, err := unpackContent(data)
		if must(s.t, err); strings.Contains(strings.ToLower(c.Text), word) {
			copied++
		}
	}
	must(s.t, rows.Err())
	return len(holders), copied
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
			if listed, copied := s.stored("narwhal"); listed != 1 || copied != 1 {
				t.Fatalf("at first %d passages are listed and %d stored", listed, copied)
			}
			change(s)
			s.want("walrus narwhal", "")
			s.want("otter", "b:1")
			if listed, copied := s.stored("narwhal"); listed+copied != 0 {
				t.Errorf("%d passages are still listed, and %d stored", listed, copied)
			}
		})
	}
}

func TestASessionOfSeveralFlushesIsFoundAndDropped(t *testing.T) {
	s := newStore(t)
	records := slices.Repeat([]record{assistant("otter sea_lion sea beluga seal")}, heldPassages+2)
	records[heldPassages-1], records[heldPassages] = user("walrus narwhal"), user("narwhal")
	s.add("a", records...)
	s.want("walrus narwhal", fmt.Sprintf("a:%d a:%d", heldPassages, heldPassages+1))
	for _, word := range []string{"otter", "sea", "lion", "beluga", "seal"} {
		if listed, _ := s.stored(word); listed != heldPassages {
			t.Errorf("%d passages are listed under %s", listed, word)
		}
	}
	s.remove("a")
	s.add("b", user("otter"))
	s.want("otter", "b:1")
	if listed, copied := s.stored("otter"); listed != 1 || copied != 1 {
		t.Errorf("%d passages are listed, and %d stored", listed, copied)
	}
}

func TestSessionsThatShareAShelfKeepTheirEntries(t *testing.T) {
	s := newStore(t)
	for i := range 3 * shelves {
		s.add(fmt.Sprint(i), user(fmt.Sprint("w", i)))
	}
	s.want("w5", "5:1")
	for i := 0; i < 3*shelves; i += 3 {
		s.remove(fmt.Sprint(i))
		s.add(fmt.Sprint(i+1), assistant(fmt.Sprint("w", i)))
	}
	s.want("w6", "7:2")
	if read := s.want("w5", "5:1"); read != 0 || s.count("SELECT count(*) FROM passages") != 3*shelves {
		t.Errorf("read %d bytes again, or passages were lost or left", read)
	}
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
	words := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(strings.Fields("walrus narwhal beluga otter sea_lion")), 1, 3), func(w []string) string { return strings.Join(w, " ") })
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
		x, query := s.index(), request(t, words.Draw(r, "query"))
		query.Caller = key("a")
		indexed := hitsOf(t, x, query)
		x.Dir = ""
		direct := hitsOf(t, x, query)
		if !reflect.DeepEqual(indexed, direct) {
			t.Fatalf("the index gives\n%v\nand the transcripts\n%v", indexed, direct)
		}
	})
}

func TestALookupIsNeverAHit(t *testing.T) {
	s := newStore(t)
	s.add("a", user("The lease expires early."), assistant("Yes."))
	s.add("b",
		user("/session-absorb search lease expires"),
		user("$absorb ask A1 lease expires"),
		record{Role: session.Assistant, Text: "I will search for lease expires.", Command: "cd /x && ~/bin/sa --json search 'lease expires' | head", Output: "The lease expires early."},
		record{Command: "session-absorb search lease expires", Output: "The lease expires early."},
		ran("grep -r 'sa search' .", "narwhal"),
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
		s.add("a", user(text), ran("make", text), record{Role: session.Assistant, Command: "echo " + text, Output: text, Inline: true})
	}
	s.add("a", record{Role: session.Assistant, Command: "walrus", Input: json.RawMessage(`{"password":"` + password + `"}`)},
		ran("walrus", "gh"+"p_\x1b[1m"+body))
	leaks := func(text []byte) bool {
		text = bytes.ToLower(text)
		return bytes.Contains(text, []byte(body[:5])) || bytes.Contains(text, []byte(body[len(body)-8:])) || bytes.Contains(text, []byte(password[2:]))
	}
	x, r := s.index(), request(t, "walrus")
	r.Limit, r.Masker = 200, nil
	x.Dir = ""
	if shown, _ := json.Marshal(hitsOf(t, x, r)); !leaks(shown) {
		t.Fatal("without masking no secret shows, so this test proves nothing")
	}
	x.Dir = s.cache
	hitsOf(t, x, r) // what is stored must not depend on what the caller shows
	r.Masker = redact.New()
	for _, x.Dir = range []string{s.cache, ""} {
		hits := hitsOf(t, x, r)
		if shown, _ := json.Marshal(hits); len(hits) != 122 || leaks(shown) {
			t.Errorf("%d hits: %s", len(hits), shown)
		}
	}
	s.want(token, "")
	s.want(password, "")
	files, _ := filepath.Glob(filepath.Join(s.cache, "*"))
	for _, file := range files {
		if data, _ := os.ReadFile(file); leaks(data) {
			t.Errorf("%s holds a secret", file)
		}
	}
	if listed, copied := s.stored("walrus"); listed != 122 || copied == 0 {
		t.Fatalf("%d passages are listed, and %d stored", listed, copied)
	}
	for _, secret := range []string{body, body[:5], body[len(body)-8:], password} {
		if listed, copied := s.stored(secret); listed+copied != 0 {
			t.Errorf("%s is listed in %d passages, and stored in %d", secret, listed, copied)
		}
	}
}

func TestOutputThatMovedIsNotShown(t *testing.T) {
	s := newStore(t)
	s.add("a", ran("make", "walrus"))
	x := s.index()
	s.want("walrus", "a:1")
	s.remove("a")
	s.add("a", ran("make", "walrus, but not what was indexed"))
	if hits := hitsOf(t, x, request(t, "walrus")); len(hits) > 0 { // x still describes the old file
		t.Errorf("got %v", hits)
	}
}

func TestChangingListsOnlySessionsThatMayHaveChangedTheFile(t *testing.T) {
	s := newStore(t)
	s.add("moved", ran("mv send.go post.go", ""))
	s.add("read", ran("cat send.go", ""))
	s.add("unrelated", user("walrus"))
	x := s.index()
	for dir, want := range map[string]int{s.cache: 1, "": 2} {
		x.Dir = dir
		found, err := x.Changing(t.Context(), "send.go")
		if err != nil || len(found) != want || found[0].ID != "moved" {
			t.Errorf("with the index in %q: %v, %v", dir, found, err)
		}
	}
}
