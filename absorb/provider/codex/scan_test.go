package codex_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/codex"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
	"session-absorb/absorb/sqlite"
)

func ids(refs []provider.Ref) (ids []string) {
	for _, ref := range refs {
		ids = append(ids, ref.ID)
	}
	slices.Sort(ids)
	return ids
}

func TestCodexHome(t *testing.T) {
	moved := newStore(t, "testdata/legacy-home")
	home := providertest.Home(t, "testdata/home")
	refs, err := codex.New(host.At(home, "CODEX_HOME="+moved.path()+string(filepath.Separator))).Scan()
	must(t, err)
	providertest.Equal(t, "sessions", len(refs), 4)
}

func TestCaller(t *testing.T) {
	id, inside := codex.New(host.At(t.TempDir(), "CODEX_SESSION_ID=root", "CODEX_THREAD_ID=child")).Caller()
	if id != "child" || !inside {
		t.Errorf("Caller = %q, %v", id, inside)
	}
}

func TestScanAndLocateAgreeOnTheCurrentFile(t *testing.T) {
	s := newStore(t)
	want := map[string]string{
		"rewound":  s.path("sessions/2025/04/02/rollout-2025-04-02T01-10-00-rewound_r2.jsonl"), // the clocks went back
		"expanded": s.rolloutPath("expanded"),
		"archived": s.path("archived_sessions/rollout-2025-03-01T10-00-00-archived.jsonl"),
		"flat":     s.path("sessions/rollout-2025-03-01T10-00-00-flat.jsonl"),
	}
	for _, path := range []string{
		s.rolloutPath("rewound"), s.path("sessions/2025/04/02/rollout-2025-04-02T01-50-00-rewound_r1.jsonl"),
		s.rolloutPath("expanded") + ".zst",
		s.rolloutPath("half-written") + "123", s.rolloutPath("--flag"), s.rolloutPath(""),
		s.path("sessions/2025/notes.jsonl"),
	} {
		s.put(path, "")
	}
	for _, path := range want {
		s.put(path, "")
	}
	refs, err := s.Scan()
	must(t, err)
	got := map[string]string{}
	for _, ref := range refs {
		got[ref.ID] = ref.Path
		located, _ := s.Locate(ref.ID)
		providertest.Equal(t, "Locate", located, ref)
	}
	providertest.Equal(t, "files", got, want)
}

func (s store) annotated(id string) (*session.Header, error) {
	s.t.Helper()
	header := s.header(id)
	return header, s.Annotate([]*session.Header{header})
}

func TestTitles(t *testing.T) {
	s := newStore(t, "testdata/home")
	db, err := sqlite.Open(s.path("state_5.sqlite"), time.Second)
	must(t, err)
	defer db.Close()
	_, err = db.Exec("UPDATE threads SET name = 'From the database' WHERE id = ?", discountID)
	must(t, err)
	s.put(s.path("state_4.sqlite"), "of an older Codex")

	header, err := s.annotated(discountID)
	must(t, err)
	providertest.Equal(t, "title", header.Title, "From the database")
	providertest.Equal(t, "named", header.Named, true)

	unnamed, err := s.annotated("01a2d387-876f-7ef3-8239-556c90b7852e")
	must(t, err)
	providertest.Equal(t, "named", unnamed.Named, false)

	// The lock is held until the test ends, so waiting for it would never succeed.
	db.SetMaxOpenConns(1)
	_, err = db.Exec("PRAGMA locking_mode = exclusive; BEGIN EXCLUSIVE")
	must(t, err)
	header, err = s.annotated(discountID)
	if !sqlite.IsBusy(err) || !strings.Contains(err.Error(), "state_5.sqlite") {
		t.Errorf("with a locked database the error is %v", err)
	}
	providertest.Equal(t, "title", header.Title, "Fix discount bug")
	refs, err := s.Scan()
	must(t, err)
	providertest.Equal(t, "sessions", len(refs), 10)
}

func TestDamagedTitleStores(t *testing.T) {
	s := newStore(t)
	s.write("a", meta("a", ""), typed("go"))
	s.put(s.path("state_5.sqlite"), strings.Repeat("not a database", 100))
	s.put(s.path("session_index.jsonl"),
		`{"id":"a","thread_name":"First"}`+"\njunk\n"+`{"thread_name":"Second\nline","id":"a"}`+"\n"+
			`{"id":"a","thread_name":"Cut`)
	header, err := s.annotated("a")
	if !sqlite.IsDamaged(err) {
		t.Errorf("the error is %v", err)
	}
	providertest.Equal(t, "title", header.Title, "Second line")
}

func TestLiveState(t *testing.T) {
	s := newStore(t)
	s.write("waiting", meta("waiting", ""), typed("go"), said("done"))
	s.write("working", meta("working", ""), typed("go"))
	s.write("killed", meta("killed", ""), typed("go"))
	for id, want := range map[string]session.State{
		"waiting": session.Active, "working": session.Working, "killed": session.Idle,
	} {
		path := s.path("thread-writer-locks", id+".lock")
		s.put(path, "")
		if want != session.Idle {
			lock := flock.New(path)
			must(t, lock.Lock())
			defer lock.Close()
		}
		header, err := s.annotated(id)
		must(t, err)
		providertest.Equal(t, id, header.State, want)
		_, err = os.Stat(path)
		must(t, err)
	}
}

// The ids are of the kind that holds a time: 1 January and 1 March 2025.
func TestLocateLooksAtEarlierDaysWhenItMust(t *testing.T) {
	const parent, fork, misfiled = "01941f29-7c00-7000-8000-000000000001", "01954f00-b000-7000-8000-000000000002",
		"01954f00-b000-7000-8000-000000000003"
	s := newStore(t)
	inJanuary := func(id string) string {
		return s.path("sessions/2025/01/01/rollout-2025-01-01T00-00-00-" + id + ".jsonl")
	}
	s.put(inJanuary(parent), meta(parent, "")+"\n"+typed("one")+"\n")
	s.put(inJanuary(misfiled), meta(misfiled, "")+"\n"+typed("two")+"\n")
	s.write(fork, meta(fork, basedOn(parent, 9)), typed("three"))
	refs, err := s.Scan()
	must(t, err)
	providertest.Equal(t, "sessions", len(refs), 3)
	for _, ref := range refs {
		located, _ := s.Locate(ref.ID)
		providertest.Equal(t, "Locate", located, ref)
		providertest.Equal(t, "warnings", len(providertest.Read(t, s.Provider, ref.ID).Warnings), 0)
	}
}
