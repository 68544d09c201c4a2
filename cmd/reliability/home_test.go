//go:build unix

package reliability

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/session"
	"session-absorb/cmd/bench/corpus"
)

// bin holds the binary, and stand-ins that make the four CLIs count as installed.
var bin string

var sources = []session.Source{"claude", "codex", "gemini", "opencode"}

func TestMain(m *testing.M) {
	bin = must(os.MkdirTemp("", "sa-bin"))
	defer os.RemoveAll(bin)
	if out, err := exec.Command("go", "build", "-o", filepath.Join(bin, "sa"),
		"../session-absorb").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, out))
	}
	for _, source := range sources {
		check(os.WriteFile(filepath.Join(bin, string(source)), []byte("#!/bin/sh\nexit 1\n"), 0o755))
	}
	m.Run()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// home is a scratch home folder with sessions of all four CLIs.
type home struct {
	t        *testing.T
	path     string
	sessions []corpus.Session // first one of 200 KB for each CLI
	// prefix is a command that runs sa, as its further arguments.
	prefix []string
}

func newHome(t *testing.T, sessions int) *home {
	path := must(filepath.EvalSymlinks(t.TempDir()))
	store := must(corpus.Write(path, corpus.Options{Seed: 7, Sessions: sessions, Bytes: int64(sessions) * 40_000,
		Probes: []int64{200_000}, Sources: sources, Now: time.Now().Add(-time.Hour)}))
	return &home{t: t, path: path, sessions: store.Sessions}
}

func (h *home) file(parts ...string) string { return filepath.Join(h.path, filepath.Join(parts...)) }

func (h *home) store() string { return h.file(".local/share/session-absorb/store.db") }

func (h *home) command(args ...string) *exec.Cmd {
	argv := append(append(h.prefix[:len(h.prefix):len(h.prefix)], filepath.Join(bin, "sa")), args...)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = h.sessions[0].Cwd
	cmd.Env = []string{"HOME=" + h.path, "PATH=" + bin + ":/usr/bin:/bin", "SESSION_ABSORB_TERMINAL=none"}
	return cmd
}

type result struct {
	stdout, stderr string
	status         int
}

func finish(cmd *exec.Cmd) result {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	_ = cmd.Run() // the status says how it went
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// ok runs a command that must succeed with no warning.
func (h *home) ok(args ...string) string {
	h.t.Helper()
	r := finish(h.command(args...))
	// A CLI may hold its own database locked at any time.
	if r.status != 0 || strings.Count(r.stderr, "sa: ") > strings.Count(r.stderr, "so titles come from") {
		h.t.Errorf("sa %q: status %d: %s", args, r.status, r.stderr)
	}
	return r.stdout
}

// fails runs a command that must fail with a message that holds want.
func (h *home) fails(want string, args ...string) {
	h.t.Helper()
	if r := finish(h.command(args...)); r.status != 2 || !strings.Contains(r.stderr, want) {
		h.t.Errorf("sa %q: status %d, want 2 and %q: %s%s", args, r.status, want, r.stdout, r.stderr)
	}
}

func decode[T any](text string) (value T) {
	check(json.Unmarshal([]byte(text), &value))
	return value
}

type listed struct {
	session.Key
	Alias string `json:"alias_code"`
}

// list includes the sessions that a copy continues.
func (h *home) list() []listed {
	h.t.Helper()
	return decode[[]listed](h.ok("list", "--all", "--json", "--limit=100000"))
}

type handoff struct {
	ID        int      `json:"id"`
	Status    string   `json:"status"`
	BriefPath string   `json:"brief_path"`
	Done      []string `json:"done"`
	Text      string   `json:"text"`
}

func (h *home) handoffs() []handoff {
	h.t.Helper()
	r := finish(h.command("inbox", "--json", "--show-all", "--everyone", "--limit=100000"))
	if r.status == 2 {
		h.t.Fatal(r.stderr)
	}
	return decode[[]handoff](r.stdout)
}

func (h *home) handOff(note string) []string {
	return []string{"handoff", "--json", "--session", h.sessions[0].ID, "--done", note}
}
