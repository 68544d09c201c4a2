//go:build unix

package codex_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider/codex"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

var thread = session.Header{Key: session.Key{Source: codex.Source, ID: "t1"}, Cwd: "/no/such/folder"}

func TestCommandLines(t *testing.T) {
	p := newStore(t)
	providertest.Equal(t, "argv",
		[][]string{p.Start(""), p.Start("logout"), p.Resume(thread), p.Fork(thread, ""), p.Fork(thread, "--yolo")},
		[][]string{
			{"codex"}, {"codex", "--", "logout"}, {"codex", "resume", "t1"}, {"codex", "fork", "t1"},
			{"codex", "fork", "t1", "--", "--yolo"},
		})
}

// withProgram puts a shell script in Codex's place. What it writes to $HOME/log is returned.
func withProgram(t *testing.T, script string) (p *codex.Provider, log func() string) {
	home := t.TempDir()
	must(t, os.WriteFile(filepath.Join(home, "codex"), []byte("#!/bin/sh\n"+script), 0o700))
	return codex.New(host.At(home, "PATH="+home+":/usr/bin:/bin")), func() string {
		data, _ := os.ReadFile(filepath.Join(home, "log"))
		return string(data)
	}
}

const listsServers = `case "$*" in *"mcp list --json") echo '[{"name":"a.b"},{"name":"c"}]'; exit;; esac` + "\n"

func TestQuestionIsLockedDown(t *testing.T) {
	p, log := withProgram(t, listsServers+`echo "$*" >"$HOME/log"; echo progress >&2; cat`)
	const question = "--why $(touch x)\n'now'?"
	answer, err := p.Question(t.Context(), thread, question)
	must(t, err)
	providertest.Equal(t, "what the program was asked", answer, question)
	for _, want := range []string{
		"--sandbox read-only", "--ignore-rules", `approval_policy="never"`, "features.hooks=false",
		"features.shell_tool=false", "notify=[]",
		`mcp_servers={"a.b"={enabled=false},"c"={enabled=false}}`, "fork --ephemeral t1 -\n",
	} {
		if !strings.Contains(log(), want) {
			t.Errorf("the arguments lack %s: %s", want, log())
		}
	}
}

func TestQuestionFails(t *testing.T) {
	for script, want := range map[string]string{
		listsServers + "echo 'ERROR: no credit' >&2; exit 1":              "no credit",
		listsServers + "echo":                                             "no answer",
		`case "$*" in *"mcp list"*) echo 'bad config' >&2; exit 1;; esac`: "bad config",
	} {
		p, _ := withProgram(t, script)
		if _, err := p.Question(t.Context(), thread, "why?"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
	if _, err := newStore(t).Question(t.Context(), thread, "why?"); !errors.Is(err, host.ErrNotInstalled) {
		t.Errorf("without Codex: %v", err)
	}
}

func TestQuestionLetsTheLauncherStopItsChild(t *testing.T) {
	p, log := withProgram(t,
		listsServers+
			`sleep 60 & trap 'echo stopped >"$HOME/log"; kill $!; exit 1' TERM; echo started >"$HOME/log"; wait`)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	go func() {
		for log() == "" && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	if _, err := p.Question(ctx, thread, "why?"); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	providertest.Equal(t, "log", log(), "stopped\n")
}

func TestRename(t *testing.T) {
	const greets = `read -r l; echo '{"method":"notice"}'; echo '{"id":1,"result":{}}'; read -r l; ` +
		`read -r l; printf '%s' "$l" >"$HOME/log"` + "\n"
	p, log := withProgram(t, greets+`echo '{"id":2,"result":{}}'; cat`)
	must(t, p.Rename(t.Context(), "t1", "[A1] \"x\"\n"))
	providertest.Equal(t, "request", log(),
		`{"id":2,"method":"thread/name/set","params":{"threadId":"t1","name":"[A1] \"x\"\n"}}`)

	for script, want := range map[string]string{
		greets + `echo '{"id":2,"error":{"message":"no such thread"}}'`: "no such thread",
		greets + `echo '{"id":2,"method":"ask"}'`:                       "no reply",
	} {
		p, _ := withProgram(t, script)
		if err := p.Rename(t.Context(), "t1", "x"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}
