//go:build unix

package codex_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
)

func TestOddFilesStopNothing(t *testing.T) {
	s := newStore(t)
	s.write("good", numbered(1, meta("good", basedOn("fifo", 1)), typed("go"))...)
	day := filepath.Dir(s.rolloutPath("good"))
	must(t, os.Mkdir(s.path("thread-writer-locks"), 0o700))
	for _, path := range []string{
		s.rolloutPath("fifo"), s.path("sessions/2024"), s.path("session_index.jsonl"), s.path("state_5.sqlite"),
		s.path("thread-writer-locks/good.lock"),
	} {
		must(t, syscall.Mkfifo(path, 0o600))
	}
	must(t, os.Symlink(s.rolloutPath("loop"), s.rolloutPath("loop")))
	must(t, os.Symlink("circle", s.path("sessions/circle")))
	must(t, os.Symlink("nowhere", s.rolloutPath("dangling")))
	must(t, os.Symlink(s.path("sessions"), s.path("sessions/2025/up")))
	must(t, os.Mkdir(s.rolloutPath("folder"), 0o700))

	elsewhere := newStore(t)
	elsewhere.write("linked", meta("linked", ""))
	must(t, os.Symlink(filepath.Dir(elsewhere.rolloutPath("linked")), filepath.Join(filepath.Dir(day), "02")))

	refs, err := s.Scan()
	providertest.Equal(t, "sessions", ids(refs), []string{"good", "linked"})
	providertest.Equal(t, "a folder's broken link is named", err != nil && strings.Contains(err.Error(), "circle"),
		true)
	for _, id := range []string{"fifo", "loop", "folder"} {
		if err == nil || !strings.Contains(err.Error(), s.rolloutPath(id)) {
			t.Errorf("Scan's error does not name %s: %v", id, err)
		}
		if _, ok := s.Locate(id); ok {
			t.Errorf("Locate found %s", id)
		}
	}
	if _, err := s.Read(provider.Ref{Path: s.rolloutPath("fifo")}); err == nil {
		t.Error("a FIFO was read")
	}
	wantWarning(t, s.read("good"), "not a regular file")
	if header, err := s.annotated("good"); err == nil || header.Title != "go" {
		t.Errorf("Annotate: %v, with title %q", err, header.Title)
	}
}
