package rank

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// now is a Wednesday.
var now = time.Date(2026, time.June, 17, 15, 0, 0, 0, time.UTC)

func parse(t testing.TB, text string) *Query {
	t.Helper()
	q, err := Parse(text, now)
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return q
}

// talk is a session in which each passage is a turn of its own.
type talk struct {
	Session
	passages []Passage
}

func said(texts ...string) talk {
	var passages []Passage
	for _, text := range texts {
		passages = append(passages, Passage{Text: text})
	}
	return talk{passages: passages}
}

func of(passages ...Passage) talk { return talk{passages: passages} }

// search returns the results as "session:turn", both counted from 0.
func search(t testing.TB, query string, talks ...talk) []string {
	t.Helper()
	q := parse(t, query)
	sessions := make([]Session, len(talks))
	loadable := make([]map[Match]Passage, len(talks))
	for i, talk := range talks {
		s := &sessions[i]
		*s, loadable[i] = talk.Session, map[Match]Passage{}
		s.Passages, s.First, s.Last = len(talk.passages), talk.passages[0].Time,
			talk.passages[len(talk.passages)-1].Time
		for _, tool := range []bool{false, true} {
			var position int32
			for turn, p := range talk.passages {
				if (p.Kind == ToolCall) != tool {
					continue
				}
				if match := (Match{q.TermsIn(p.Text), position, tool}); match.Terms != 0 {
					p.Turn = turn
					s.Matches, loadable[i][match] = append(s.Matches, match), p
				}
				position++
			}
		}
	}
	var found []string
	for _, r := range q.Rank(sessions, 0, func(i int, m Match) (Passage, bool) { return loadable[i][m], true }, 10) {
		found = append(found, fmt.Sprintf("%d:%d", r.Session, r.Turn))
	}
	return found
}

func wantOrder(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

const chatter = "Thanks, carry on."

func TestSpellingsFindEachOther(t *testing.T) {
	for _, spellings := range [][]string{
		{"getUserByID", "get_user_by_id", "GetUserById", "GET_USER_BY_ID", "user id", "get-user-by-id"},
		{"/srv/app/worker/send.go", "send.go", `worker\send.go`},
		{"ERR_CONNECTION_RESET", "connection reset", "errConnectionReset"},
		{"error[E0502]", "E0502", "e0502:"},
		{"HTTPServer", "http server"},
		{"expires", "expired", "EXPIRING"},
		{"wrote", "written", "writing"},
		{"café", "cafe", "CAFÉ", "cafe\u0301"},
		{"Straße", "STRASSE"},
		{"Ошибка", "ошибка"},
		{"ｔｉｍｅｏｕｔ", "timeout"},
	} {
		for _, query := range spellings {
			for _, text := range spellings {
				got := search(t, query, said(chatter, "Look at "+text+" next.", chatter))
				if !slices.Equal(got, []string{"0:1"}) {
					t.Errorf("%q in %q gives %v", query, text, got)
				}
			}
		}
	}
}

func TestAnIdentifierOutranksItsParts(t *testing.T) {
	wantOrder(t, search(t, "retryLimit", said("Set retry_limit higher."), said("Set retry limit higher.")), "0:0",
		"1:0")
	wantOrder(t, search(t, "retryLimit", said("Set retry limit higher."), said("Set retry_limit higher.")), "1:0",
		"0:0")
}

func TestWhatWasSaidOutranksToolOutput(t *testing.T) {
	wantOrder(t, search(t, "lease expires", of(
		Passage{Text: "The lease expires because the clock of the worker drifts."},
		Passage{Kind: ToolCall, Text: strings.Repeat("warn: lease expires\n", 40)},
	)), "0:0", "0:1")
}

func TestWhatWasSaidOutranksEvenAVerbatimEcho(t *testing.T) {
	wantOrder(t, search(t, "lease expires clock drift", of(
		Passage{Text: "The lease expires because of clock drift."},
		Passage{Kind: ToolCall, Text: strings.Repeat("lease expires clock drift\n", 40)},
	)), "0:0", "0:1")
}

func TestMoreWordsDoNotLoseTheOnlyCallWithTheRarest(t *testing.T) {
	got := search(t, "browser blocks chime autoplay", of(
		Passage{Text: "Open the browser."}, Passage{Text: "It blocks the chime."},
		Passage{Text: "No chime in the browser, and it blocks."},
		Passage{Kind: ToolCall, Text: "catch (e) { /* autoplay */ }"},
	))
	if !slices.Contains(got, "0:3") {
		t.Errorf("got %v, without the call", got)
	}
}

func TestEquallyRareWordsCountInAnyOrder(t *testing.T) {
	calls := of(Passage{Kind: ToolCall, Text: "walrus"}, Passage{Kind: ToolCall, Text: "zeppelin"},
		Passage{Kind: ToolCall, Text: "marzipan"})
	for _, query := range []string{"walrus zeppelin marzipan", "marzipan walrus zeppelin"} {
		wantOrder(t, search(t, query, calls), "0:2", "0:1", "0:0")
	}
}

func TestCommonWordsFarApartDoNotStandInForOneNeverUsed(t *testing.T) {
	apart := said("The state is saved.", chatter, chatter, chatter, "Take the lock first.")
	wantOrder(t, search(t, "terraform workspace state lock", apart))
	wantOrder(t, search(t, "terraform workspace state lock", said(chatter, "The state lock is held.")), "0:1")
}

func TestAnErrorOnlyInToolOutputIsFound(t *testing.T) {
	got := search(t, "ECONNRESET while reading upstream", of(
		Passage{Text: "I am reading the logs."},
		Passage{Kind: ToolCall, Text: strings.Repeat("ok 200\n", 500) + "ECONNRESET while reading upstream"},
	))
	wantOrder(t, got, "0:1", "0:0")
}

func TestALaterConclusionOutranksAnEarlierTheory(t *testing.T) {
	// The theory is the shorter, which alone would put it first.
	wantOrder(t, search(t, "why does the lease expire",
		said("The lease expires from load, maybe.", chatter, chatter, chatter,
			"The lease expires because the worker's clock drifts.")), "0:4", "0:0")
	wantOrder(t, search(t, "lease expires", of(
		Passage{Text: "So the lease expires by clock drift."},
		Passage{Kind: Narration, Text: "Let me see if the lease expires."},
	)), "0:0", "0:1")
}

func TestAnOriginalOutranksItsSummary(t *testing.T) {
	wantOrder(t, search(t, "lease clock drift", of(
		Passage{Text: "The lease expires because of clock drift on the worker."},
		Passage{Kind: Recap, Text: "Lease: clock drift. The lease bug is clock drift."},
	)), "0:0", "0:1")
}

func TestACopiedTurnAppearsOnce(t *testing.T) {
	turn := Passage{Text: "The lease expires early.", TurnID: 7, Time: now.Add(-time.Hour)}
	later := Passage{Text: chatter, Time: now}
	t.Run("by its id", func(t *testing.T) {
		wantOrder(t, search(t, "lease", of(turn, later), of(turn)), "1:0")
	})
	t.Run("by its family", func(t *testing.T) {
		fork, original := said(turn.Text), said(turn.Text)
		fork.Family, fork.Fork, original.Family = "a", true, "a"
		wantOrder(t, search(t, "lease", fork, original), "1:0")
	})
	t.Run("but not the same words said again", func(t *testing.T) {
		wantOrder(t, search(t, "lease", of(turn), of(Passage{Text: turn.Text, TurnID: 8, Time: now})), "1:0", "0:0")
	})
}

func TestANamedTimeFavoursItsTurns(t *testing.T) {
	days := []string{"2026-06-17", "2026-06-16", "2026-06-14", "2026-06-10", "2026-05-20", "2026-03-08", "2024-11-02"}
	var talks []talk
	for _, day := range days {
		at, _ := time.Parse(time.DateOnly, day)
		talks = append(talks, of(Passage{Text: "The deploy failed.", Time: at.Add(9 * time.Hour)}))
	}
	for when, want := range map[string]int{
		"": 0, "today": 0, "yesterday": 1, "last night": 1, "3 days ago": 2, "on Sunday": 2, "last week": 2,
		"seven days ago": 3,
		"last month":     4, "in May": 4, "in March": 5, "on March 8th": 5, "8 March 2026": 5, "2026-03-08": 5,
		"in 2024": 6, "two years ago": 6,
		"may": 0, "march": 0,
	} {
		got := search(t, "deploy failed "+when, talks...)
		if len(got) != len(days) || got[0] != fmt.Sprintf("%d:0", want) {
			t.Errorf("%q gives %v, want all, with %s first", when, got, days[want])
		}
	}
}

func TestTextWithoutSpacesMatches(t *testing.T) {
	session := said("我们修复了数据库连接超时的问题", "認証トークンの期限が切れました",
		"데이터베이스 연결이 끊어졌습니다", "修改config文件")
	for query, want := range map[string]string{
		"连接": "0:0", "数据库连接为什么超时": "0:0", `"连接超时"`: "0:0", "库": "0:0",
		"トークン": "0:1", "ﾄｰｸﾝ": "0:1", "期限切れ": "0:1", "연결": "0:2", "config": "0:3",
	} {
		if got := search(t, query, session); !slices.Equal(got, []string{want}) {
			t.Errorf("%q gives %v, want %s", query, got, want)
		}
	}
	wantOrder(t, search(t, "天气", session))
}

func TestASubjectNeverDiscussedFindsNothing(t *testing.T) {
	session := said("What did we decide about the cache?", "We decided to fix the error in the cache.",
		"Another error: why?")
	for _, query := range []string{"kubernetes", "what did we decide about kubernetes?",
		"kubernetes ingress certificate error", `"cache error"`, "?!", "yesterday kubernetes"} {
		if got := search(t, query, session); len(got) > 0 {
			t.Errorf("%q gives %v", query, got)
		}
	}
}

func TestAReplyIsCreditedWithItsQuestion(t *testing.T) {
	got := search(t, "staging port", said("The port of the proxy is 80.", chatter, chatter, chatter,
		"And on staging?", "There the port is 8443, as before.",
		chatter, chatter, chatter, "The port is open."))
	if slices.Index(got, "0:5") > min(slices.Index(got, "0:0"), slices.Index(got, "0:9")) || len(got) != 4 {
		t.Errorf("got %v, want 0:5 before the other turns about a port", got)
	}
}

func TestAnAnswerOutranksItsQuestion(t *testing.T) {
	wantOrder(t, search(t, "why does the lease expire",
		said("The lease expires as the clock of the worker drifts.", chatter, "Why does the lease expire?")), "0:0",
		"0:2")
}

func TestAPastedErrorFindsItsSource(t *testing.T) {
	wantOrder(t, search(t, "pattern ui: no matching files found", of(
		Passage{Kind: ToolCall, Text: "main.go:43: pattern ui: no matching files found"},
		Passage{Text: "The files of the ui are generated, and I found none matching."},
	)), "0:0", "0:1")
}

func TestAStrayWordInToolOutputIsNoHit(t *testing.T) {
	wantOrder(t, search(t, "kafka consumer offsets",
		of(Passage{Kind: ToolCall, Text: "node_modules/stream-consumers"})))
}

func TestTermsThatOnlyTheUndecodedTextHeldDoNotCount(t *testing.T) {
	q := parse(t, "kafka consumer offsets")
	sessions := []Session{{Passages: 1, Matches: []Match{{Terms: q.EveryTerm(), Tool: true}}}}
	got := q.Rank(sessions, 0, func(int, Match) (Passage, bool) {
		return Passage{Kind: ToolCall, Text: "consumer"},
			true
	}, 1)
	if len(got) > 0 {
		t.Errorf("got %v", got)
	}
}

func TestWordsTogetherOutrankWordsApart(t *testing.T) {
	together, apart := said("The disk quota is checked by the nightly job."),
		said("The disk is checked by the nightly job quota.")
	wantOrder(t, search(t, "disk quota", apart, together), "1:0", "0:0")
	wantOrder(t, search(t, "disk quota", together, apart), "0:0", "1:0")
}

func TestPhrasesMatchExactly(t *testing.T) {
	session := said("The Lease\n  expires soon.", "It expires, the lease.", "The lease expired.",
		"A release expires.", "to be or not to be", "if a != nil {")
	for query, want := range map[string][]string{
		`"lease expires"`: {"0:0"}, `“lease expires”`: {"0:0"}, `"lease expires" nowhere`: {"0:0"},
		`"lease" "soon"`: {"0:0"},
		`"not to be"`:    {"0:4"}, `"!= nil"`: {"0:5"}, `"== nil"`: nil, `"ease expires"`: nil, `"nil`: {"0:5"},
	} {
		if got := search(t, query, session); !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", query, got, want)
		}
	}
}

func TestStringsRanksTitles(t *testing.T) {
	got := parse(t, "the UI work").Strings([]string{"Fix the billing export", "Work on docs", "UI work for settings"})
	if len(got) != 2 || got[0].Index != 2 || got[1].Index != 1 {
		t.Errorf("got %v, want titles 2 and 1", got)
	}
}
