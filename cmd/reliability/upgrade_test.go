//go:build unix

package reliability

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"session-absorb/cmd/bench/corpus"
)

// The first release wrote these files, and inbox.json is what it printed. They never change.
const firstRelease = "testdata/first-release"

func firstReleaseHome(t *testing.T) *home {
	path := must(filepath.EvalSymlinks(t.TempDir()))
	h := &home{t: t, path: path, sessions: []corpus.Session{{Cwd: path}}}
	check(os.CopyFS(h.file(".claude/projects/shop"), os.DirFS(firstRelease+"/transcripts")))
	check(os.MkdirAll(filepath.Dir(h.store()), 0o700))
	check(os.WriteFile(h.store(), must(os.ReadFile(firstRelease+"/store.db")), 0o600))
	return h
}

func (h *home) holdsTheFirstRelease() {
	h.t.Helper()
	want := decode[[]map[string]any](string(must(os.ReadFile(firstRelease + "/inbox.json"))))
	got := decode[[]map[string]any](h.ok("inbox", "--show-all", "--everyone", "--json"))
	if len(got) != len(want) {
		h.t.Fatalf("%d handoffs, want %d", len(got), len(want))
	}
	for i, fields := range want {
		for name, value := range fields {
			if name != "status" && !reflect.DeepEqual(got[i][name], value) { // the status depends on today's date
				h.t.Errorf("handoff %v: %s is %v, want %v", fields["id"], name, got[i][name], value)
			}
		}
		saved := decode[handoff](h.ok("inbox", "--json", fmt.Sprint(fields["id"])))
		file := must(os.ReadFile(firstRelease + "/briefs/" + filepath.Base(saved.BriefPath)))
		if saved.Text != string(file) {
			h.t.Errorf("the brief of handoff %d is now:\n%s", saved.ID, saved.Text)
		}
	}
	if page := h.ok("digest", "SHOP01"); !strings.Contains(page, "Cart total") || !strings.Contains(page, "CART") {
		h.t.Errorf("the earlier code, the chosen code or the title is lost:\n%s", page)
	}
	if inbox := h.ok("inbox", "--cwd", "/home/dev/shop"); !strings.Contains(inbox, "Handoff 1 ") {
		h.t.Errorf("the project's inbox is:\n%s", inbox)
	}
}

func TestAStoreOfTheFirstReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	h := firstReleaseHome(t)
	h.holdsTheFirstRelease()
	if next := decode[handoff](h.ok("handoff", "--json", "--session", "CART")); next.ID != 5 {
		t.Errorf("the next handoff is %d", next.ID)
	}
	h.checkDatabase(h.store())
}

func TestAStoreOfTheFirstReleaseOpensInAReadOnlyHome(t *testing.T) {
	t.Parallel()
	firstReleaseHome(t).mounted(`mount --bind "$HOME" "$HOME"; mount -o remount,bind,ro "$HOME"`).holdsTheFirstRelease()
}
