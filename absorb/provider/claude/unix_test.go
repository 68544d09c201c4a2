//go:build unix

package claude

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

func TestOddFilesAreNamedAndStopNothing(t *testing.T) {
	st := newStore(t)
	good := st.ref(user("a", "one"))
	in := func(name string) string { return filepath.Join(st.project, name) }
	must(t, syscall.Mkfifo(in("fifo.jsonl"), 0o600))
	must(t, os.Symlink("loop.jsonl", in("loop.jsonl")))
	must(t, os.Symlink("gone", in("dangling.jsonl")))
	must(t, os.Mkdir(in("folder.jsonl"), 0o700))
	must(t, os.Symlink(in("fifo.jsonl"), in("../pipe")))
	must(t, os.Symlink("circle", in("../circle")))
	must(t, os.Symlink(good.Path, in("linked.jsonl")))
	must(t, os.WriteFile(in("../.DS_Store"), nil, 0o600))
	refs, err := st.Scan()
	equal(t, "sessions", len(refs), 2)
	equal(t, "a stray file is named", err != nil && strings.Contains(err.Error(), ".DS_Store"), false)
	for _, name := range []string{"fifo", "loop", "dangling", "folder", "circle"} {
		if _, found := st.Locate(name); found || err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: found = %v, and Scan said %v", name, found, err)
		}
	}
	if _, err := st.Read(provider.Ref{Path: in("fifo.jsonl")}); err == nil {
		t.Error("a FIFO was read")
	}
}

func TestSubagentThatIsAFIFO(t *testing.T) {
	st := newStore(t)
	folder := filepath.Dir(st.write(scriptID + "/subagents/other"))
	must(t, syscall.Mkfifo(filepath.Join(folder, "agent-x.jsonl"), 0o600))
	s := st.read(user("a", "go"), assistant("a>b", "m", use("1", "Agent", nil)),
		result("b>c", "1", "", object{"toolUseResult": object{"agentId": "x"}}))
	if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "agent-x.jsonl") {
		t.Errorf("warnings = %q", s.Warnings)
	}
}

func TestLiveState(t *testing.T) {
	running := func(status, started string) string {
		return encode(object{"pid": os.Getpid(), "sessionId": scriptID, "status": status, "procStart": started})
	}
	var started string
	if stat, err := os.ReadFile("/proc/self/stat"); err == nil {
		started = strings.Fields(string(stat))[21]
	}
	states := map[string]session.State{
		running("idle", started):                            session.Active,
		running("waiting", started):                         session.Active,
		running("busy", started):                            session.Working,
		`{"pid":2147483646,"sessionId":"` + scriptID + `"}`: session.Idle,
		`{"pid":0,"sessionId":"` + scriptID + `"}`:          session.Idle,
		`{"pid":`: session.Idle,
	}
	if runtime.GOOS == "linux" {
		states[running("busy", started+"0")] = session.Idle // another process has its id now
	}
	for file, want := range states {
		st := newStore(t)
		st.write("../../sessions/1.json", file)
		h := session.Header{Key: session.Key{Source: Source, ID: scriptID}, State: session.Idle}
		must(t, st.Annotate([]*session.Header{&h}))
		equal(t, file, h.State, want)
	}
}

func TestCallerFollowsClear(t *testing.T) {
	for pid, want := range map[int]string{os.Getpid(): "new", 2147483646: "old"} {
		st := newStore(t)
		st.write(fmt.Sprintf("../../sessions/%d.json", pid), encode(object{"pid": pid, "sessionId": "new"}))
		child := st.Env.With("CLAUDE_CODE_SESSION_ID=old")
		named := child.With(fmt.Sprint("CLAUDE_PID=", pid))
		child.ParentPID = pid
		for _, env := range []host.Env{child, named} {
			id, _ := New(env).Caller()
			equal(t, "caller", id, want)
		}
	}
}

// askScript puts the question to a shell script that stands in for the CLI.
func askScript(ctx context.Context, t *testing.T, home, cwd, script string) (string, error) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(home, program), []byte("#!/bin/sh\n"+script), 0o700))
	p := New(host.At(home, "PATH="+home+":/usr/bin:/bin")).(*Provider)
	return p.Question(ctx, session.Header{Key: session.Key{ID: scriptID}, Cwd: cwd}, "/clear $(why)?")
}

func TestQuestionRunsAThrowawayFork(t *testing.T) {
	home, project := t.TempDir(), t.TempDir()
	for cwd, runsIn := range map[string]string{project: project, filepath.Join(project, "gone"): home} {
		answer, err := askScript(t.Context(), t, home, cwd,
			`{ pwd; printf '%s|' "$@"; cat; } >"$HOME/seen"; echo '{"is_error":false,"result":"Yes."}'`)
		must(t, err)
		equal(t, "answer", answer, "Yes.")
		seen, err := os.ReadFile(filepath.Join(home, "seen"))
		must(t, err)
		equal(t, "call", string(seen), runsIn+"\n--print|--resume|"+scriptID+"|--fork-session|"+
			"--no-session-persistence|--tools||--strict-mcp-config|"+
			`--settings|{"disableAllHooks":true}|--output-format|json|`+questionLead+"/clear $(why)?")
	}
}

func TestQuestionOutcomes(t *testing.T) {
	for script, want := range map[string]string{
		`echo banner; echo '[{"type":"system"},{"result":"Yes."}]'`: "Yes. <nil>",
		`echo '{"is_error":true,"result":"API Error"}'; exit 1`:     "claude failed: API Error",
		`echo 'No conversation found' >&2; exit 1`:                  "No conversation found",
		`echo '{"result":""}'`:                                      "gave no answer",
	} {
		answer, err := askScript(t.Context(), t, t.TempDir(), "", script)
		if got := fmt.Sprint(answer, " ", err); !strings.Contains(got, want) {
			t.Errorf("%s gives %q, want %q", script, got, want)
		}
	}
}

func TestStoppedQuestionLetsTheCLIClearUp(t *testing.T) {
	home := t.TempDir()
	lock := filepath.Join(home, "lock")
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		for _, err := os.Stat(lock); err != nil && ctx.Err() == nil; _, err = os.Stat(lock) {
			time.Sleep(time.Millisecond)
		}
		stop()
	}()
	_, err := askScript(ctx, t, home, "", `trap 'rm lock; exit 0' TERM; : >lock; while :; do sleep 0.02; done`)
	equal(t, "stopped", errors.Is(err, context.Canceled), true)
	if _, err := os.Stat(lock); err == nil {
		t.Error("the CLI was killed before it could clear up")
	}
}

func TestImportResolvesSymlinks(t *testing.T) {
	st, s := newStore(t), importable(t)
	target := host.Real(s.Cwd)
	s.Cwd = filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(target, s.Cwd))
	imported, err := st.Import(t.Context(), s, "")
	must(t, err)
	equal(t, "folder", filepath.Base(filepath.Dir(imported.Path)), slug(target))
	info, err := os.Stat(imported.Path)
	must(t, err)
	equal(t, "mode", info.Mode(), 0o600)
}
