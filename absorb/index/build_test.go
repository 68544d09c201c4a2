package index

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// large fills a store with more than a search indexes at once. Only s3 has a walrus.
func large(t testing.TB) *store {
	s := newStore(t)
	for i := range 6 {
		s.add(fmt.Sprint("s", i), user("Build it."), ran("make", strings.Repeat(" ", inlineBytes*2/5)))
	}
	s.add("s3", user("walrus"))
	return s
}

func (s *store) backlog() int {
	cache := catalog.Open(s.cache)
	defer cache.Close()
	view, err := openSnapshot(s.t.Context(), cache.DB)
	must(s.t, err)
	defer view.close()
	return len(s.index().backlog(view.entries).stale)
}

func TestALargeBacklogGoesToTheBackground(t *testing.T) {
	s := large(t)
	x, started := s.index(), 0
	x.Background = func() bool { started++; return true }
	if got := places(hitsOf(t, x, request(t, "walrus"))); got != "s3:3" || started != 1 || s.backlog() != 6 {
		t.Errorf("found %q, started %d builds, left %d sessions", got, started, s.backlog())
	}
	if progress, err := x.Build(t.Context(), BuildOptions{Yield: true}); err != nil || progress.Sessions != 6 || progress.Bytes != progress.TotalBytes {
		t.Errorf("the build gives %+v, %v", progress, err)
	}
	if got := places(hitsOf(t, x, request(t, "walrus"))); got != "s3:3" || started != 1 || s.backlog() != 0 {
		t.Errorf("then found %q, started %d builds, left %d sessions", got, started, s.backlog())
	}
}

func TestWithoutABackgroundEachSearchIndexesASlice(t *testing.T) {
	s := large(t)
	for _, left := range []int{4, 2, 0} {
		if s.want("walrus", "s3:3"); s.backlog() != left {
			t.Errorf("%d sessions are left, want %d", s.backlog(), left)
		}
	}
}

// interrupting is interrupted in the middle of a session.
type interrupting struct {
	*store
	interrupt func()
}

func (p interrupting) Read(ref provider.Ref) (*session.Session, error) {
	p.interrupt()
	return p.store.Read(ref)
}

func TestAnInterruptedBuildIsCarriedOn(t *testing.T) {
	s := large(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	x := s.index()
	for i := range x.Transcripts {
		if x.Transcripts[i].ID == "s5" { // the second newest
			x.Transcripts[i].Provider = interrupting{s, interrupt}
		}
	}
	_, err := x.Build(ctx, BuildOptions{})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if progress, err := s.index().Build(t.Context(), BuildOptions{}); err != nil || progress.Sessions != 4 {
		t.Errorf("the next build gives %+v, %v; want the other 4 sessions", progress, err)
	}
	s.want("walrus", "s3:3")
}

func TestAKilledBuildIsCarriedOn(t *testing.T) {
	if dir := os.Getenv("BUILD_UNTIL_KILLED"); dir != "" {
		s := &store{t: t, dir: dir, cache: os.Getenv("BUILD_IN")}
		_, _ = s.index().Build(t.Context(), BuildOptions{Report: func(Progress) {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			select {}
		}})
		return
	}
	s := newStore(t)
	s.add("a", user("walrus"))
	s.want("walrus", "a:1")
	s.add("a", user("narwhal"))
	child := exec.Command(os.Args[0], "-test.run", t.Name())
	child.Env = []string{"BUILD_UNTIL_KILLED=" + s.dir, "BUILD_IN=" + s.cache}
	if err := child.Run(); err == nil || s.backlog() != 1 {
		t.Fatalf("the build was not killed in the middle: %v", err)
	}
	s.want("narwhal", "a:2")
	if s.want("walrus", "a:1"); s.backlog() != 0 {
		t.Error("the dead build still holds the lock")
	}
}

func TestNothingWaitsForABuild(t *testing.T) {
	s := large(t)
	x := s.index()
	// Report runs inside the build's transaction, so anything that waited would never return.
	_, err := x.Build(t.Context(), BuildOptions{Report: func(p Progress) {
		s.want("walrus", "s3:3")
		if p.Sessions > 1 {
			return
		}
		if other, err := x.Build(t.Context(), BuildOptions{Yield: true}); err != nil || other.Sessions != 0 {
			t.Errorf("a second build gives %+v, %v", other, err)
		}
	}})
	must(t, err)
}

func TestABuildStopsWhenItsFileIsDeleted(t *testing.T) {
	s := large(t)
	progress, err := s.index().Build(t.Context(), BuildOptions{Report: func(Progress) {
		if os.RemoveAll(s.cache) != nil {
			t.Skip("this system deletes no open file")
		}
	}})
	if err == nil || progress.Sessions != 1 {
		t.Errorf("got %+v, %v", progress, err)
	}
}

func TestSearchesAndRebuildsRunAtOnce(t *testing.T) {
	s := newStore(t)
	s.add("a", user("walrus"))
	for round := range 4 {
		s.add("b", user("narwhal"), ran("make", "otter"))
		x := s.index()
		var group sync.WaitGroup
		for range 6 {
			group.Go(func() {
				if hits, err := x.Search(t.Context(), x.Transcripts, request(t, "narwhal")); err != nil || len(hits) != round+1 {
					t.Errorf("round %d: %q, %v", round, places(hits), err)
				}
			})
		}
		if _, err := x.Build(t.Context(), BuildOptions{Fresh: round%2 == 1}); err != nil {
			t.Errorf("round %d: %v", round, err)
		}
		group.Wait()
	}
}

func TestADamagedIndexIsRebuilt(t *testing.T) {
	overwrite := func(change func([]byte) []byte) func(*store) {
		return func(s *store) {
			path := filepath.Join(s.cache, "catalog.db")
			data, err := os.ReadFile(path)
			must(s.t, err)
			must(s.t, os.WriteFile(path, change(data), 0o600))
		}
	}
	execute := func(statement string) func(*store) {
		return func(s *store) {
			cache := catalog.Open(s.cache)
			defer cache.Close()
			_, err := cache.DB.Exec(statement)
			must(s.t, err)
		}
	}
	for name, damage := range map[string]func(*store){
		"not a database": overwrite(func([]byte) []byte { return bytes.Repeat([]byte("junk"), 4096) }),
		"cut short":      overwrite(func(data []byte) []byte { return data[:len(data)/2] }),
		"pages spoilt":   overwrite(func(data []byte) []byte { return append(data[:8192], bytes.Repeat([]byte{0xaa}, len(data)-8192)...) }),
		"table lost":     execute("DROP TABLE terms"),
		"lists lost":     execute("DELETE FROM terms_data WHERE id > 10"),
		"passages lost":  execute("DELETE FROM passages"),
		"text spoilt":    execute("UPDATE passages SET content = x'05ff'"),
		"entry spoilt":   execute("UPDATE shelves SET entries = CAST(substr(entries, 1, 16) || x'0280' AS BLOB)"),
		"entries spoilt": execute("UPDATE shelves SET entries = x'80'"),
		"shelf mistaken": execute("UPDATE shelves SET number = (number + 1) % 64"),
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			s.add("a", user("walrus"))
			s.want("walrus", "a:1")
			damage(s)
			s.want("walrus", "a:1")
			if read := s.want("walrus", "a:1"); read != 0 {
				t.Error("the index was not rebuilt")
			}
		})
	}
}

func TestSearchWorksWhereNothingCanBeWritten(t *testing.T) {
	t.Run("no folder can be made", func(t *testing.T) {
		s := newStore(t)
		s.add("a", user("walrus"))
		must(t, os.WriteFile(s.cache, nil, 0o600))
		s.want("walrus", "a:1")
		if _, err := s.index().Build(t.Context(), BuildOptions{}); err == nil || !strings.Contains(err.Error(), "XDG_CACHE_HOME") {
			t.Errorf("a build gives %v", err)
		}
	})
	t.Run("an index that is behind", func(t *testing.T) {
		s := newStore(t)
		s.add("a", user("walrus"))
		s.add("b", user("narwhal"))
		s.want("walrus", "a:1")
		s.add("a", user("otter"))
		s.remove("b")
		must(t, errors.Join(os.Chmod(filepath.Join(s.cache, "catalog.db"), 0o400), os.Chmod(s.cache, 0o500)))
		defer os.Chmod(s.cache, 0o700) //nolint:errcheck // cleaning up reports it
		s.want("otter", "a:2")
		s.want("narwhal", "")
	})
}

func TestAnUnreadableSessionIsReportedAndTheRestSearched(t *testing.T) {
	s := newStore(t)
	s.add("a", user("walrus"))
	must(t, os.WriteFile(filepath.Join(s.dir, "broken"), []byte("walrus {"), 0o600))
	x, warning := s.index(), ""
	x.Warn = func(message string) { warning = message }
	if got := places(hitsOf(t, x, request(t, "walrus"))); got != "a:1" || !strings.Contains(warning, "broken") {
		t.Errorf("got %q, with the warning %q", got, warning)
	}
}

func TestAFreshBuildKeepsTheFileAndNoTraceOfWhatIsGone(t *testing.T) {
	s := newStore(t)
	s.add("a", slices.Repeat([]record{user("walrus")}, 3000)...)
	s.add("b", user("otter"))
	s.want("otter", "b:1")
	s.remove("a")
	s.want("otter", "b:1")
	path := filepath.Join(s.cache, "catalog.db")
	holdsTrace := func() bool {
		data, err := os.ReadFile(path)
		must(t, err)
		return bytes.Contains(data, []byte("walrus"))
	}
	before, err := os.Stat(path)
	if must(t, err); !holdsTrace() {
		t.Fatal("deleting left no trace, so this test proves nothing")
	}
	other := catalog.Open(s.cache)
	defer other.Close()
	reader, err := openSnapshot(t.Context(), other.DB)
	must(t, err)
	time.AfterFunc(200*time.Millisecond, reader.close)
	if progress, err := s.index().Build(t.Context(), BuildOptions{Fresh: true}); err != nil || progress.Sessions != 1 {
		t.Fatalf("the build gives %+v, %v", progress, err)
	}
	if after, err := os.Stat(path); err != nil || !os.SameFile(before, after) || holdsTrace() {
		t.Errorf("the file was replaced, or holds a trace: %v", err)
	}
	s.want("otter", "b:1")
}
