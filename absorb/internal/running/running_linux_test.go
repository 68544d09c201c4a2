package running

import (
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
)

// start runs a process under the given command line until the test ends.
func start(t *testing.T, dir string, argv ...string) {
	t.Helper()
	cmd := exec.Command("/bin/sh")
	cmd.Args = append([]string{argv[0], "-c", "echo; read line"}, argv[1:]...)
	cmd.Dir = dir
	input, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = output.Read(make([]byte, 1)) // its command line is in place
	t.Cleanup(func() {
		_ = input.Close()
		_ = cmd.Wait()
	})
}

func TestMark(t *testing.T) {
	if _, err := os.Stat("/proc/self/cwd"); err != nil {
		t.Skip("there is no /proc")
	}
	var headers []*session.Header
	var want []session.State
	add := func(dir, id string, age time.Duration, stop session.Stop, state session.State) {
		headers = append(
			headers,
			&session.Header{
				Key:       session.Key{ID: id},
				Cwd:       dir,
				UpdatedAt: time.Now().Add(-age),
				Stop:      stop,
				State:     session.Idle,
			},
		)
		want = append(want, state)
	}
	folder := func(argv ...string) string {
		dir := host.Real(t.TempDir())
		start(t, dir, argv...)
		return dir
	}
	busy := folder("/bin/agent")
	resumed := folder("agent.exe", "--resume", "old")
	add(busy, "before /clear", -time.Minute, session.Answered, session.Idle)
	add(busy, "current", -time.Hour, session.Unfinished, session.Working)
	add(resumed, "newer", time.Hour, session.Answered, session.Idle)
	add(resumed, "old", 2*time.Hour, session.Unfinished, session.Active)
	add(folder("agent", "old", "--fork"), "old", time.Hour, session.Answered, session.Idle)
	add(folder("editor", "agent"), "killed", -time.Hour, session.Unfinished, session.Idle)
	Mark(headers, "agent", time.Now())
	for i, h := range headers {
		if h.State != want[i] {
			t.Errorf("%s is %s, want %s", h.ID, h.State, want[i])
		}
	}
}

func TestAScriptIsARunOfItsProgram(t *testing.T) {
	got := []bool{
		isRunOf("agent", []string{"/usr/bin/node", "--max-old-space-size=1", "/lib/agent.js"}),
		isRunOf("agent", []string{"node", "server.js", "agent"}), isRunOf("agent", []string{""}),
	}
	if !slices.Equal(got, []bool{true, false, false}) {
		t.Errorf("matches = %v", got)
	}
}
