package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"session-absorb/absorb/session"
)

var (
	sent  = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
	one   = session.Key{Source: "claude", ID: "one"}
	other = session.Key{Source: "codex", ID: "other"}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, dir string) *Store {
	s := must(Open(dir))
	t.Cleanup(s.Close)
	return s
}

func TestAStoreThatCannotBeReadIsLeftAsItIs(t *testing.T) {
	good := must(os.ReadFile("testdata/store-v1.db"))
	newer := bytes.Clone(good)
	newer[63] = 99 // the last byte of user_version
	for want, content := range map[string][]byte{"is damaged": bytes.Repeat([]byte("junk"), 2000),
		"newer session-absorb": newer} {
		path := filepath.Join(t.TempDir(), "store.db")
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(filepath.Dir(path)); err == nil || !strings.Contains(err.Error(), want) ||
			!bytes.Equal(must(os.ReadFile(path)), content) {
			t.Errorf("got %v, want %q and no change", err, want)
		}
	}
}

func TestOpeningANewStoreAtOnceGivesDistinctAliases(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	var group sync.WaitGroup
	for i := range 32 {
		group.Go(func() {
			s := must(Open(dir))
			defer s.Close()
			if s.Warning != "" {
				t.Error(s.Warning)
			}
			must(s.Assign(Record{Key: session.Key{ID: fmt.Sprint(i)}, Cwd: "shop"}, Record{Key: one, Cwd: "shop"}))
		})
	}
	group.Wait()
	if all := must(open(t, dir).All()); len(all) != 33 || all[32].Alias != "SHOP33" {
		t.Errorf("%+v", all)
	}
	if runtime.GOOS != "windows" && (must(os.Stat(dir)).Mode().Perm() != 0o700 ||
		must(os.Stat(filepath.Join(dir, "store.db"))).Mode().Perm() != 0o600) {
		t.Error("the store is not private")
	}
}

func TestTheCounterStepsOverAChosenCode(t *testing.T) {
	s := open(t, t.TempDir())
	must(s.Name(Record{Key: one, Alias: "shop01"}))
	if aliases := must(s.Assign(Record{Key: other, Cwd: "shop"})); aliases[0] != "SHOP02" {
		t.Error(aliases)
	}
}

func TestOnlyAHandoffThatNeedsAnAckWaitsForEver(t *testing.T) {
	s := open(t, t.TempDir())
	must(s.AddHandoff(Handoff{CreatedAt: sent}, ""))
	kept := must(s.AddHandoff(Handoff{CreatedAt: sent, RequireAck: true}, ""))
	if open := must(s.OpenHandoffs(sent.Add(Lifetime-time.Second), one)); len(open) != 2 {
		t.Errorf("%+v", open)
	}
	if open := must(s.OpenHandoffs(sent.Add(Lifetime), one)); len(open) != 1 || open[0].ID != kept ||
		len(must(s.Handoffs())) != 2 {
		t.Errorf("%+v", open)
	}
}

func TestADryRunCreatesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	s := must(OpenReadOnly(dir))
	defer s.Close()
	_, err := s.Assign(Record{Key: one})
	if _, missing := os.Stat(dir); !errors.Is(err, ErrReadOnly) || missing == nil || len(must(s.All())) != 0 {
		t.Error(err, missing)
	}
}

func TestLetters(t *testing.T) {
	for folder, want := range map[string]string{"/a/trade-mirror-sync": "TMS", "/a/tallybird/": "TALL",
		`C:\src\école`: "ECOL", "/项目": "S", "a.b_c d-e": "ABCD", "": "S"} {
		if got := Letters(folder); got != want {
			t.Errorf("%q: got %q, want %q", folder, got, want)
		}
	}
}

func TestAnyZeroedPageIsNoticedAndLeftAsItIs(t *testing.T) {
	const pageSize = 4096
	dir := t.TempDir()
	s := must(Open(dir))
	must(s.Assign(Record{Key: one, Cwd: "shop"}))
	must(s.AddHandoff(Handoff{CreatedAt: sent}, strings.Repeat("The brief. ", 1000)))
	s.Close()
	whole := must(os.ReadFile(s.Path))
	for start := 0; start < len(whole); start += pageSize {
		content := bytes.Clone(whole)
		clear(content[start : start+pageSize])
		must(0, os.WriteFile(s.Path, content, 0o600))
		must(0, os.Chtimes(s.Path, sent, sent)) // the clock may not have ticked since the last write
		for _, open := range []func(string) (*Store, error){Open, OpenReadOnly} {
			if _, err := open(dir); err == nil || !strings.Contains(err.Error(), "is damaged") {
				t.Errorf("page %d: got %v", start/pageSize, err)
			}
		}
		if !bytes.Equal(must(os.ReadFile(s.Path)), content) {
			t.Errorf("page %d: the store was written to", start/pageSize)
		}
	}
}

func TestAnEmptiedStoreWarnsOnce(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	if s.Warning != "" {
		t.Errorf("a new store warns: %s", s.Warning)
	}
	s.Close()
	must(0, os.Truncate(s.Path, 0))
	if warning := open(t, dir).Warning; !strings.Contains(warning, "was empty") {
		t.Errorf("got %q", warning)
	}
	if warning := open(t, dir).Warning; warning != "" {
		t.Errorf("it warns again: %s", warning)
	}
}

func announcedIDs(s *Store, targets ...Target) []int64 {
	var ids []int64
	for _, h := range must(s.Announced(targets, sent, 10)) {
		ids = append(ids, h.ID)
	}
	return ids
}

func TestANewerHandoffIsAnnouncedInPlaceOfAnOlder(t *testing.T) {
	s := open(t, t.TempDir())
	anyCLI := Target{Cwd: "/shop"}
	codex := Target{Cwd: "/shop", CLI: "codex"}
	gemini := Target{Cwd: "/shop", CLI: "gemini"}
	for _, target := range []Target{anyCLI, anyCLI, codex, gemini} {
		must(s.AddHandoff(Handoff{CreatedAt: sent, Source: one.Source, SessionID: one.ID, Target: target}, "", one))
	}
	expect := func(want ...int64) {
		t.Helper()
		if got := announcedIDs(s, anyCLI, codex, gemini); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	expect(4, 3)
	must(0, s.Withdraw(3, sent))
	expect(4, 2)
	must(s.Acknowledge(2, Ack{At: sent}))
	must(0, s.Withdraw(2, sent))
	expect(4)
}

func TestTargetFoldersAreThoseBelowAPrefix(t *testing.T) {
	s := open(t, t.TempDir())
	for _, folder := range []string{"/a", "/shop", "/shop/界", "/shop/api", "/shop/api", "/z"} {
		must(s.AddHandoff(Handoff{CreatedAt: sent, Target: Target{Cwd: folder}}, ""))
	}
	if got := fmt.Sprint(must(s.TargetFolders("/shop"))); got != "[/shop /shop/api /shop/界]" {
		t.Error(got)
	}
}

func TestATabRemembersItsOwnSession(t *testing.T) {
	s := open(t, t.TempDir())
	must(s.StartInTab(one, "1"))
	if previous := must(s.StartInTab(session.Key{Source: one.Source, ID: "beside"}, "2")); previous.ID != "" {
		t.Errorf("a new tab ran %v", previous)
	}
	if previous := must(s.StartInTab(session.Key{Source: one.Source, ID: "next"}, "1")); previous != one {
		t.Errorf("got %v", previous)
	}
}
