//go:build unix

package reliability

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"session-absorb/cmd/bench/corpus"
)

// reads checks that each reading command gives its result.
func (h *home) reads() {
	h.t.Helper()
	for _, s := range h.sessions[:len(sources)] {
		for _, args := range [][]string{{"list", "--json", "--limit=100"}, {"digest", "--json", s.ID},
			{"ask", "--json", s.ID, s.LastPrompt}} {
			if r := finish(h.command(args...)); r.status != 0 || !strings.Contains(r.stdout, s.ID) {
				h.t.Errorf("sa %q: status %d: %s", args, r.status, r.stderr)
			}
		}
	}
	if r := finish(h.command("search", corpus.Needle)); r.status != 0 {
		h.t.Errorf("search: status %d: %s", r.status, r.stderr)
	}
}

// mounted returns h with each command run after a script, in a mount namespace.
func (h *home) mounted(script string) *home {
	if exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "none", h.path).Run() != nil {
		h.t.Skip("this needs unprivileged mount namespaces")
	}
	confined := *h
	confined.prefix = []string{"unshare", "-rm", "sh", "-ec", script + `; cd "$PWD"; exec "$@"`, "sh"}
	return &confined
}

func TestAReadOnlyHome(t *testing.T) {
	t.Parallel()
	h := newHome(t, 4)
	sandbox := h.mounted(`mount --bind "$HOME" "$HOME"; mount -o remount,bind,ro "$HOME"`)
	sandbox.reads()
	if menu := sandbox.ok("list"); !strings.Contains(menu, h.sessions[0].ID) {
		t.Errorf("a session with no alias should show its id: %s", menu)
	}
	h.ok(h.handOff("before")...)
	h.list()
	sandbox.reads()
	sandbox.ok("inbox", "1")
	sandbox.fails(`after "!"`, "ack", "1")
	sandbox.fails(`after "!"`, "transfer", h.sessions[0].ID, "--to", "claude")
	workspace := t.TempDir()
	sandbox.fails(`after "!"`, append(h.handOff("lost"), "--workspace", workspace)...)
	if briefs := must(filepath.Glob(workspace + "/.session-absorb/briefs/*")); len(briefs) > 0 ||
		len(h.handoffs()) != 1 {
		t.Errorf("a failed handoff left %q", briefs)
	}
}

func TestANumberIsRefusedAfterAMenuThatASandboxCouldNotSave(t *testing.T) {
	t.Parallel()
	h := newHome(t, 4)
	sandbox := h.mounted(`mount --bind "$HOME" "$HOME"; mount -o remount,bind,ro "$HOME"`)
	h.ok("list")
	sandbox.ok("pick", "1")
	sandbox.ok("list", "--limit", "2")
	sandbox.fails("a line of an older one", "pick", "1")
	h.ok("list")
	sandbox.ok("pick", "1")
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	h := newHome(t, 4)
	h.ok(h.handOff("before")...)
	// fill puts a copy of a folder on a disk with no room left.
	fill := func(folder string) string {
		return fmt.Sprintf(`cd '%s'; mount -t tmpfs -o size=4m none "$PWD"; cp -a . "$PWD"; ! cat /dev/zero >"$PWD/filler" 2>/dev/null; cd "$OLDPWD"`, folder)
	}
	full := h.mounted(fill(filepath.Dir(h.store())) + ";" + fill(h.file(".cache")) + ";" + fill(h.file(".claude")))
	check(os.MkdirAll(h.file(".cache"), 0o700))
	full.reads()
	full.fails("is full", h.handOff("lost")...)
	full.fails("is full", "ack", "1")
	full.fails("no space left", "transfer", h.sessions[0].ID, "--to", "claude")
	h.mounted(fill(h.sessions[0].Cwd)).fails("no space left", h.handOff("lost")...)
	if briefs := must(filepath.Glob(h.sessions[0].Cwd + "/.session-absorb/briefs/*")); len(briefs) != 1 ||
		len(h.handoffs()) != 1 {
		t.Errorf("failed handoffs left %q", briefs)
	}
}

func TestADamagedCacheLosesNothing(t *testing.T) {
	t.Parallel()
	h := newHome(t, 12)
	h.ok(h.handOff("kept")...)
	want := fmt.Sprint(h.list())
	random := rand.NewChaCha8([32]byte{})
	for _, keep := range []int{0, 100, 4096} { // with its first page, a file opens and fails later
		h.ok("index")
		h.list()
		headers := must(filepath.Glob(h.file(".cache/session-absorb/headers/*")))
		if len(headers) == 0 {
			t.Fatal("no headers were cached")
		}
		for _, path := range append(headers, h.file(".cache/session-absorb/catalog.db")) {
			content := must(os.ReadFile(path))
			_, _ = random.Read(content[min(keep, len(content)):])
			check(os.WriteFile(path, content, 0o600))
		}
		h.reads()
		if fmt.Sprint(h.list()) != want || len(h.handoffs()) != 1 {
			t.Errorf("damage after byte %d changed the sessions or handoffs", keep)
		}
	}
	h.ok("index")
}

func TestAStoreThatCannotBeReadIsNeverReplaced(t *testing.T) {
	for want, damage := range map[string]func([]byte){
		"is damaged":                func(store []byte) { copy(store, "not a database") },
		"is damaged (database disk": func(store []byte) { clear(store[4096:]) },
		"newer session-absorb":      func(store []byte) { store[63] = 99 },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			h := newHome(t, 4)
			h.ok(h.handOff("kept")...)
			store := must(os.ReadFile(h.store()))
			damage(store)
			check(os.WriteFile(h.store(), store, 0o600))
			h.reads()
			h.fails(want, "inbox")
			h.fails(want, h.handOff("lost")...)
			h.ok("index")
			if !bytes.Equal(store, must(os.ReadFile(h.store()))) {
				t.Error("the store was changed")
			}
		})
	}
}

func TestAClosedPipeEndsQuietly(t *testing.T) {
	t.Parallel()
	h := newHome(t, 4)
	for _, args := range [][]string{{"export", h.sessions[0].ID}, h.handOff("kept")} {
		reader, writer, err := os.Pipe()
		check(err)
		check(reader.Close())
		var stderr bytes.Buffer
		cmd := h.command(args...)
		cmd.Stdout, cmd.Stderr = writer, &stderr
		if err := cmd.Run(); err == nil || stderr.Len() > 0 {
			t.Errorf("sa %q: %v: %s", args, err, &stderr)
		}
		check(writer.Close())
	}
	if len(h.handoffs()) != 1 {
		t.Error("the handoff was lost")
	}
}

func TestOddFilesAmongTheTranscriptsStopNothing(t *testing.T) {
	t.Parallel()
	h := newHome(t, 4)
	for _, s := range h.sessions[:len(sources)] {
		folder := filepath.Dir(s.Path)
		another := strings.NewReplacer(s.ID[:8], "ffffffff", ".db", "-dev.db").Replace(filepath.Base(s.Path))
		check(syscall.Mkfifo(filepath.Join(folder, another), 0o600))
		check(os.Symlink("loop.jsonl", filepath.Join(folder, "loop.jsonl")))
		check(os.Symlink("..", filepath.Join(folder, "up")))
	}
	h.reads()
	var entries []listed
	if err := json.Unmarshal([]byte(finish(h.command("list", "--json")).stdout), &entries); err != nil ||
		len(entries) != len(h.sessions) {
		t.Errorf("%d of %d sessions: %v", len(entries), len(h.sessions), err)
	}
}
