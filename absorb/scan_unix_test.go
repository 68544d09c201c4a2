//go:build unix

package absorb

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

// A pipe that nobody writes to stands in for a drive that does not answer.
func TestPlacesThatCannotBeJudgedInTimeAreDoneWithout(t *testing.T) {
	h := newHistory(t)
	h.learn()
	want := h.answers(h.projects[3])
	files, _ := filepath.Glob(filepath.Join(h.home, ".cache", "session-absorb", "places", "*"))
	h.must(os.Remove(files[0]))
	h.must(syscall.Mkfifo(files[0], 0o600))
	if got := h.answers(h.projects[3]); len(got) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
