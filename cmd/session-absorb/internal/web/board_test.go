package web

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/session"
	"session-absorb/cmd/session-absorb/internal/sample"
	"session-absorb/handoff"
)

func TestBoard(t *testing.T) {
	w := sampleWorld(t)
	b := get[board](w, "board")
	if len(b.Sessions) != 5 || len(b.CLIs) != len(w.lib.CLIs()) {
		t.Fatalf("%+v", b)
	}
	first := b.Sessions[0]
	project := filepath.ToSlash(first.Projects[0])
	if first.Name != "TALL02" || first.Condition != "hit a limit" || project != "~/src/tallybird" {
		t.Errorf("%+v", first)
	}
}

func TestEachKindOfChangeGivesANewBoard(t *testing.T) {
	for want, change := range map[string]func(*world, *talk){
		`"session_id":"second"`:    func(w *world, _ *talk) { w.talk("second").ask("Hello") },
		`"stop_note":"unfinished"`: func(_ *world, first *talk) { first.ask("And now?") },
		`"sessions":[]`:            func(w *world, first *talk) { w.check(os.Remove(first.file())) },
		`"condition":"working"`:    func(_ *world, first *talk) { first.setStatus("busy") },
		`"name":"TALL01"`: func(w *world, _ *talk) {
			other := t.TempDir()
			w.check(sample.Write(other, time.Now()))
			w.check(os.Rename(filepath.Join(other, ".codex"), filepath.Join(w.env.Home, ".codex")))
		},
		`"pending":["the rest"`: func(w *world, first *talk) { w.handOff(first.path(), "the rest") },
		`"name":"MINE"`: func(w *world, first *talk) {
			_, err := w.other.Rename(w.entry(first.path()), "MINE", "")
			w.check(err)
		},
	} {
		t.Run(want, func(t *testing.T) {
			w := emptyWorld(t)
			first := w.talk("first").chat(2)
			get[board](w, "board")
			before, body := w.do(http.MethodGet, "api/board", "")
			if strings.Contains(body, want) {
				t.Fatalf("there from the start: %s", body)
			}
			time.Sleep(20 * time.Millisecond) // a file's time moves in ticks
			change(w, first)
			w.watcher.expire()
			_, body = w.do(http.MethodGet, "api/board?after="+before.Header.Get("Board-Version"), "")
			if !strings.Contains(body, want) {
				t.Errorf("got %s", body)
			}
		})
	}
}

func TestAnUnchangedBoardKeepsItsVersion(t *testing.T) {
	w := sampleWorld(t)
	w.talk("open").chat(2).setStatus("idle")
	version := func() string {
		w.watcher.expire()
		response, _ := w.do(http.MethodGet, "api/board", "")
		return response.Header.Get("Board-Version")
	}
	if first, second := version(), version(); first == "" || first != second {
		t.Errorf("the version went from %q to %q", first, second)
	}
}

func TestAnUpdateHasOnlyTheRowsUpToTheLastThatChanged(t *testing.T) {
	boardWith := func(rows string) (b board) {
		for _, field := range strings.Fields(rows) {
			b.Sessions = append(b.Sessions, row{Key: session.Key{ID: field[:1]}, Revision: field[1:]})
		}
		return b
	}
	for _, c := range []struct {
		now, sent string
		isUpdate  bool
	}{
		{"a b c", "", true},
		{"c2 a b", "c2", true},
		{"d a b c", "d", true},
		{"a b2 c", "a b2", true},
		{"a c", "a c", false},
		{"a c b", "a c b", false},
	} {
		got := boardWith(c.now).since(boardWith("a b c"))
		if got.IsUpdate != c.isUpdate || fmt.Sprint(got.Sessions) != fmt.Sprint(boardWith(c.sent).Sessions) {
			t.Errorf("%s: %+v", c.now, got)
		}
	}
}

func TestSharedFiles(t *testing.T) {
	w := emptyWorld(t)
	want := func(when string, want ...string) {
		t.Helper()
		var got []string
		for _, thread := range get[[]absorb.ThreadStatus](w, "status") {
			for _, file := range thread.Shared {
				got = append(got, fmt.Sprint(thread.Session.ID, " ", filepath.Base(file.Path), " ", len(file.Sessions)))
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s: %q, want %q", when, got, want)
		}
	}
	parent := w.talk("parent").ask("Fix it").edit("cart.go", "a", "b")
	fork := parent.fork("fork")
	other := w.talk("other").ask("Taxes").edit("tax.go", "a", "b")
	want("with only a copied edit")

	parent.ask("More").edit("cart.go", "b", "c")
	want("once the parent has gone on")

	fork.ask("Otherwise").reply("Well.").edit("cart.go", "b", "d").ask("Taxes too").edit("tax.go", "a", "c")
	want("once both have", "fork cart.go 1", "fork tax.go 1", "other tax.go 1", "parent cart.go 1")

	w.check(os.Remove(fork.file()))
	for _, to := range []string{"claude", "codex", "gemini"} {
		w.transfer(other.path(), to)
		want("after a transfer to " + to)
	}
}

func TestAForkOfAnUnlistedSessionIsNotNamedForItsEdits(t *testing.T) {
	w := emptyWorld(t)
	parent := w.talk("parent")
	parent.at = parent.at.AddDate(0, 0, -9)
	fork := parent.ask("Fix it").edit("cart.go", "a", "b").fork("fork")
	fork.at = time.Now().Add(-time.Hour)
	fork.chat(2)
	w.talk("other").ask("Round it").edit("cart.go", "b", "c")
	threads := w.other.Status(absorb.StatusOptions{Limit: 2}).Threads
	if len(threads) != 2 || len(threads[0].Shared)+len(threads[1].Shared) > 0 {
		t.Errorf("%+v", threads)
	}
	w.check(os.Remove(parent.file()))
	if threads := w.other.Status(absorb.StatusOptions{}).Threads; len(threads[0].Shared) != 1 {
		t.Errorf("without the parent: %+v", threads)
	}
}

func TestTheStatusIsThatOfTheCommandAfterEachChange(t *testing.T) {
	w := sampleWorld(t)
	live := w.talk("live").ask("Paint the shed")
	for _, change := range []func(){
		func() {},
		func() { live.setStatus("busy") },
		func() { live.edit("shed.txt", "red", "green") },
		func() { w.transfer(invoices, "codex") },
	} {
		change()
		got := quote(get[[]absorb.ThreadStatus](w, "status"))
		if want := quote(w.other.Status(absorb.StatusOptions{}).Threads); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAck(t *testing.T) {
	w := sampleWorld(t)
	w.handOff(invoices, "the retry test")
	if brief := get[handoff.Brief](w, "handoffs/1"); !strings.Contains(brief.Text, "the retry test") {
		t.Errorf("brief: %s", brief.Text)
	}
	get[board](w, "board")
	for _, step := range [][2]string{{"on it", `"first":true`}, {"me too", `"first":false`}} {
		if _, body := w.do(http.MethodPost, "api/handoffs/1/ack", `{"note":"`+step[0]+`"}`); !strings.Contains(body, step[1]) {
			t.Errorf("%s: %s", step[0], body)
		}
	}
	if item, _, err := handoff.Read(w.other, 1); err != nil || item.Ack == nil || item.Ack.Note != "on it" {
		t.Errorf("%+v, %v", item, err)
	}
	if _, body := w.do(http.MethodGet, "api/board", ""); !strings.Contains(body, `"status":"acknowledged"`) {
		t.Errorf("the board lags: %s", body)
	}
}

func TestADamagedStoreCostsOnlyTheInbox(t *testing.T) {
	w := emptyWorld(t)
	w.stop()
	w.lib.Close()
	w.talk("first").chat(2)
	w.check(os.WriteFile(filepath.Join(w.env.DataDir(), "store.db"), []byte(strings.Repeat("not a database ", 100)), 0o600))
	b, _ := boardOf(w.other, w.other.Catalog.List(catalog.Filter{}))
	if len(b.Sessions) != 1 || !strings.Contains(b.InboxError, "store.db") {
		t.Errorf("%+v", b)
	}
}
