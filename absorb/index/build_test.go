package index

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/sqlite"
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

// backlog counts the sessions that are not indexed.
func (s *store) backlog() int {
	x := s.index()
	return len(x.missing(x.read(nil).entries))
}

func TestAGrowingSessionIsScannedUntilItRests(t *testing.T) {
	s := newStore(t)
	s.add("live", user("walrus"), ran("make", strings.Repeat(" ", inlineBytes)))
	started := 0
	search := func(word string, after time.Duration) string {
		x := s.index()
		x.Now = s.clock.Add(after)
		x.Background = func() bool {
			started++
			return true
		}
		return places(hitsOf(t, x, request(t, word)))
	}
	for turn := 3; turn < 6; turn++ {
		s.add("live", user(fmt.Sprint("word", turn)))
		if got := search(fmt.Sprint("word", turn), time.Second); got != fmt.Sprint("live:", turn) || started > 0 {
			t.Fatalf("found %q, and started %d builds", got, started)
		}
	}
	if got := search("walrus", liveTime); got != "live:1" || started != 1 {
		t.Errorf("at rest: found %q, and started %d builds", got, started)
	}
}

func TestAnIndexOfAnotherVersionIsDeleted(t *testing.T) {
	s := newStore(t)
	s.add("a", user("otter"))
	old, err := sqlite.Open(Path(s.cache), 0, "journal_mode(wal)")
	must(t, err)
	_, err = old.Exec("CREATE TABLE passages AS SELECT 'walrus'; PRAGMA user_version = 3")
	must(t, errors.Join(err, old.Close()))
	if read := s.want("otter", "a:1"); read != 0 {
		t.Error("no new index was made")
	}
	if _, copied := s.cacheHolds("walrus"); copied {
		t.Error("the old index's text is still there")
	}
}

func TestALargeBacklogGoesToTheBackground(t *testing.T) {
	s := large(t)
	x := s.index()
	started := 0
	x.Background = func() bool {
		started++
		return true
	}
	if got := places(hitsOf(t, x, request(t, "walrus"))); got != "s3:3" || started != 1 || s.backlog() != 6 {
		t.Errorf("found %q, started %d builds, left %d sessions", got, started, s.backlog())
	}
	progress, err := x.Build(t.Context(), BuildOptions{Yield: true})
	if err != nil || progress.Sessions != 6 || progress.Bytes != progress.TotalBytes {
		t.Errorf("the build gives %+v, %v", progress, err)
	}
	if got := places(hitsOf(t, x, request(t, "walrus"))); got != "s3:3" || started != 1 || s.backlog() != 0 {
		t.Errorf("then found %q, started %d builds, left %d sessions", got, started, s.backlog())
	}
}

func TestWithoutABackgroundEachSearchIndexesASlice(t *testing.T) {
	s := large(t)
	for _, left := range []int{4, 2, 0} {
		if got := places(hitsOf(t, s.index(), request(t, "walrus"))); got != "s3:3" || s.backlog() != left {
			t.Errorf("found %q, and %d sessions are left; want %d", got, s.backlog(), left)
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
	if progress, err := s.index().Build(t.Context(), BuildOptions{}); err != nil || progress.Sessions != 5 {
		t.Errorf("the next build gives %+v, %v; want the other 5 sessions", progress, err)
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
	if s.backlog() != 0 {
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
				hits, err := x.Search(t.Context(), x.Transcripts, request(t, "narwhal"))
				if err != nil || len(hits) != round+1 {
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
	overwrite := func(pattern string, change func([]byte) []byte) func(*store) {
		return func(s *store) {
			paths, _ := filepath.Glob(filepath.Join(s.cache, pattern))
			data, err := os.ReadFile(paths[0])
			must(s.t, err)
			must(s.t, os.WriteFile(paths[0], change(data), 0o600))
		}
	}
	execute := func(statement string) func(*store) {
		return func(s *store) {
			db, err := openForWriting(s.cache)
			must(s.t, err)
			_, err = db.Exec(statement)
			must(s.t, errors.Join(err, db.Close()))
		}
	}
	zeros := func(data []byte) []byte { return make([]byte, len(data)) }
	zeroedAfterHeader := func(data []byte) []byte { return append(data[:8192], zeros(data[8192:])...) }
	half := func(data []byte) []byte { return data[:len(data)/2] }
	const database, passageFiles = "catalog.db", "passages/*"
	for name, damage := range map[string]func(*store){
		"not a database": overwrite(database, func([]byte) []byte { return bytes.Repeat([]byte("junk"), 4096) }),
		"cut short":      overwrite(database, half),
		"pages spoilt":   overwrite(database, zeroedAfterHeader),
		"table lost":     execute("DROP TABLE postings"),
		"lists zeroed":   execute("UPDATE postings SET terms = zeroblob(length(terms))"),
		"entry spoilt":   execute("UPDATE sessions SET said = 'x'"),
		"text zeroed":    overwrite(passageFiles, zeros),
		"text cut short": overwrite(passageFiles, half),
		"text altered":   overwrite(passageFiles, bytes.ToUpper),
		"text lost":      func(s *store) { must(s.t, os.RemoveAll(passagesDir(s.cache))) },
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
		_, err := s.index().Build(t.Context(), BuildOptions{})
		if err == nil || !strings.Contains(err.Error(), "XDG_CACHE_HOME") {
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
	x := s.index()
	warning := ""
	x.Warn = func(message string) { warning = message }
	if got := places(hitsOf(t, x, request(t, "walrus"))); got != "a:1" || !strings.Contains(warning, "broken") {
		t.Errorf("got %q, with the warning %q", got, warning)
	}
}

func TestAnUnreadableSessionStartsNoEndlessBuilds(t *testing.T) {
	s := newStore(t)
	must(t, os.WriteFile(filepath.Join(s.dir, "broken"), bytes.Repeat([]byte("{"), inlineBytes+1), 0o600))
	x := s.index()
	_, err := x.Build(t.Context(), BuildOptions{Yield: true})
	must(t, err)
	x.Background = func() bool {
		t.Error("another build was started")
		return true
	}
	hitsOf(t, x, request(t, "walrus"))
}

func TestABuildRemovesWhatAKilledOneLeft(t *testing.T) {
	s := newStore(t)
	s.add("a", user("otter"))
	s.want("otter", "a:1")
	must(t, os.WriteFile(filepath.Join(passagesDir(s.cache), "partial1"), []byte("walrus"), 0o600))
	_, err := s.index().Build(t.Context(), BuildOptions{})
	must(t, err)
	if _, copied := s.cacheHolds("walrus"); copied {
		t.Error("the partial file is still there")
	}
}

func TestATranscriptThatIsListedTwiceIsIndexedOnce(t *testing.T) {
	s := newStore(t)
	s.add("a", user("walrus"))
	x := s.index()
	x.Transcripts = append(x.Transcripts, x.Transcripts[0])
	if progress, err := x.Build(t.Context(), BuildOptions{}); err != nil || progress.Sessions != 1 {
		t.Errorf("got %+v, %v", progress, err)
	}
}
