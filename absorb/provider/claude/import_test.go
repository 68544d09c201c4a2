package claude

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func importable(t *testing.T, calls ...session.Call) *session.Session {
	return &session.Session{
		Header: session.Header{Title: "Moved", Cwd: t.TempDir(), Branch: "fix"},
		Turns: []session.Turn{
			{Role: session.User, Text: "go"}, {Role: session.Assistant, Text: "on it", Reasoning: 2, Calls: calls},
		},
	}
}

func TestImportKeepsHowCallsEnded(t *testing.T) {
	st := newStore(t)
	imported, err := st.Import(t.Context(), importable(t,
		session.Call{
			ID: "1", Name: "exec", Status: session.Failed, Exit: 2, Input: session.Inline("{\r\n \"a\": 1\n}"),
			Output: session.Inline("boom"),
		},
		session.Call{ID: "2", Name: "patch", Status: session.Refused, Input: session.Inline(`{"a":1}{"type":"user"}`)},
		session.Call{ID: "3", Name: "wait", Status: session.Aborted},
	), "")
	must(t, err)
	s := providertest.Read(t, st.Provider, imported.ID)
	providertest.Check(t, s)
	hasOutline(t, s, "user: go", "assistant: on it [exec failed 2] [patch refused] [wait interrupted]")
	equal(t, "header", []string{s.Title, s.Branch}, []string{"Moved", "fix"})
	equal(t, "output", calls(s)[0].Output.Text(), "boom")
	equal(t, "input that was not JSON", calls(s)[1].Input.Text(), `{"input":"{\"a\":1}{\"type\":\"user\"}"}`)
	equal(t, "thinking blocks, which need a signature", s.Turns[1].Reasoning, 0)
	equal(t, "warnings", s.Warnings, nil)
}

func TestImportToScratchLeavesTheStoreAlone(t *testing.T) {
	st, scratch := newStore(t), t.TempDir()
	imported, err := st.Import(t.Context(), importable(t), scratch)
	must(t, err)
	files, _ := filepath.Glob(filepath.Join(scratch, "*"))
	equal(t, "files", files, []string{imported.Path})
	if _, err := os.Stat(st.Home); err == nil {
		t.Error("the store was created")
	}
}

func TestStoppedImportLeavesNothing(t *testing.T) {
	st := newStore(t)
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if _, err := st.Import(ctx, importable(t), ""); err == nil {
		t.Error("Import went on")
	}
	files, _ := filepath.Glob(filepath.Join(st.projects(), "*", "*"))
	equal(t, "files", files, nil)
}

// The wanted names are those of folders that the CLI made.
func TestSlug(t *testing.T) {
	equal(t, "slug", slug("/home/dev/a_b.é🙂"), "-home-dev-a-b----")
	long := strings.Repeat("a", 120)
	equal(t, "long slug", slug("/home/dev/"+long+"/"+long+"🙂"), ("-home-dev-" + long + "-" + long)[:200]+"-f6ub1j")
}

func TestLaunch(t *testing.T) {
	p, h := newStore(t), session.Header{Key: session.Key{ID: "id"}}
	equal(t, "start", p.Start(""), []string{"claude"})
	equal(t, "start with a prompt", p.Start("-x y"), []string{"claude", "--", "-x y"})
	equal(t, "resume", p.Resume(h), []string{"claude", "--resume", "id"})
	equal(t, "fork", p.Fork(h, "update"), []string{"claude", "--resume", "id", "--fork-session", "--", "update "})
}

func TestImportGoesToTheProjectFolderThatTheUserNamed(t *testing.T) {
	s := importable(t)
	for vars, want := range map[[2]string]string{
		{"store", "work"}: "work",
		{"", "work"}:      slug(host.Real(s.Cwd)),
		{"store", "a.b"}:  slug(host.Real(s.Cwd)),
	} {
		p := New(
			host.At(t.TempDir(), "CLAUDE_CONFIG_DIR="+vars[0], "CLAUDE_CODE_PROJECT_DIR_NAME="+vars[1]),
		).(*Provider)
		imported, err := p.Import(t.Context(), s, "")
		must(t, err)
		equal(t, fmt.Sprint("folder with ", vars), filepath.Base(filepath.Dir(imported.Path)), want)
	}
}
