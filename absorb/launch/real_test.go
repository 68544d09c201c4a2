//go:build !windows

package launch

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// installed returns the path of a real program, or skips the test.
func installed(t *testing.T, program string) string {
	path, err := exec.LookPath(program)
	if err != nil {
		t.Skipf("%s is not installed", program)
	}
	return path
}

func (r rig) output(argv ...string) string {
	r.Helper()
	cmd, err := r.env.Command(r.Context(), argv...)
	if err != nil {
		r.Fatal(err)
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("%q: %v: %s", argv, err, out)
	}
	return string(out)
}

// inTmux starts a private server that has the parent's variables and lacks the
// agent's, and puts the rig in its first pane.
func inTmux(t *testing.T) rig {
	tmux, r := installed(t, "tmux"), newRig(t)
	if err := os.Symlink(tmux, filepath.Join(r.bin, "tmux")); err != nil {
		t.Fatal(err)
	}
	short, err := os.MkdirTemp("/tmp", "tmux") // a socket's path is limited to about 100 bytes
	if err != nil {
		t.Fatal(err)
	}
	socket := filepath.Join(short, "socket")
	t.Cleanup(func() {
		_ = exec.Command(tmux, "-S", socket, "kill-server").Run()
		_ = os.RemoveAll(short)
	})
	server := r
	server.env = r.env.Without("AGENT_HOME")
	for _, name := range []string{"work", "other"} {
		server.output("tmux", "-f", "/dev/null", "-S", socket, "new-session", "-d", "-s", name, "/bin/cat", "-")
	}
	r.env.Vars = append(r.env.Vars, "TMUX="+socket+",1,0", "TMUX_PANE=%0")
	return r
}

func TestRealTmux(t *testing.T) {
	// A daemon may pass on a pane that has closed.
	for pane, want := range map[string]string{"%0": "(work:1)", "%1": "(other:1)", "%99": ":1)"} {
		r := inTmux(t)
		r.env.Vars = append(r.env.Vars, "TMUX_PANE="+pane)
		if where, err := r.plan.InNewTerminal(t.Context(), r.env); err != nil || !strings.HasSuffix(where, want) {
			t.Fatalf("from %s: opened %q, %v", pane, where, err)
		}
		r.checkRan()
	}
}

func TestRealTmuxKeepsAFailureOnScreen(t *testing.T) {
	r := inTmux(t)
	r.env.Vars = append(r.env.Vars, "NO_COLOR=1", "TERM=dumb")
	r.program("agent", `[ "$TERM" != dumb ] && echo "pane $TMUX_PANE$NO_COLOR."; exit 4`)
	if _, err := r.plan.InNewTerminal(t.Context(), r.env); err != nil {
		t.Fatal(err)
	}
	var screen string
	deadline := time.Now().Add(startTimeout)
	for !strings.Contains(screen, "Press Enter") && time.Now().Before(deadline) {
		screen = r.output("tmux", "capture-pane", "-p", "-t", "work:1")
	}
	if !strings.Contains(screen, "pane %2.") || !strings.Contains(screen, "Exit status 4") {
		t.Errorf("the window shows %q", screen)
	}
	if name := r.output("tmux", "display-message", "-p", "-t", "work:1", "#{window_name}"); name != "TMS01 touch x\n" {
		t.Errorf("the window is named %q", name)
	}
}

func TestRealTmuxThatHasQuit(t *testing.T) {
	r := inTmux(t)
	r.env.Vars = append(r.env.Vars, "TMUX="+filepath.Join(r.env.Home, "gone")+",1,0")
	if where, err := r.plan.InNewTerminal(t.Context(), r.env); err == nil || !strings.Contains(err.Error(), "gone") {
		t.Errorf("opened %q, %v", where, err)
	}
}

func TestCommandLineInRealShells(t *testing.T) {
	for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			path, r := installed(t, shell), newRig(t)
			r.env = r.env.Without("PARENT_SESSION")
			r.output(path, "-c", r.plan.CommandLine())
			r.checkRan()

			rapid.Check(t, func(t *rapid.T) {
				words := rapid.SliceOfN(rapid.StringMatching(`[\x01-\x7f\x85é’🟠]*`), 1, 20).Draw(t, "words")
				line := Plan{Argv: append([]string{"printf", `%s\0`}, words...)}.CommandLine()
				got := r.output(path, "-c", line)
				if got != strings.Join(words, "\x00")+"\x00" || strings.ContainsAny(line, "\x1b\r\u0085") {
					t.Fatalf("%q printed %q", line, got)
				}
			})
		})
	}
}

func TestPowerShellText(t *testing.T) {
	p := Plan{Argv: []string{"agent", "it's $x", "’;a"}, Dir: `C:\a [b]`}
	got := powerShellLine(p)
	want := `Set-Location -ErrorAction Stop -LiteralPath 'C:\a [b]'; & 'agent' 'it''s $x' '’’;a'`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := encodedCommand("a🟠"); got != "YQA92ODf" {
		t.Errorf("encoded as %s", got)
	}
}

func TestRealPowerShell(t *testing.T) {
	path := installed(t, "pwsh")
	r := newRig(t, "PATH=/usr/bin:/bin", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off",
		"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	r.program("ticket", "")
	r.plan.Argv = []string{filepath.Join(r.bin, "agent")}
	script := powerShellScript(r.plan, `"it's \"$(touch x)\"" ’;‘`, filepath.Join(r.bin, "ticket"))
	r.output(path, "-NoProfile", "-EncodedCommand", encodedCommand(script))
	got := r.await("ran")
	want := []string{r.plan.Dir, "unset", "it's $here", `it's "$(touch x)"`, "’;‘"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	again, _ := r.env.Command(t.Context(), path, "-NoProfile", "-EncodedCommand", encodedCommand(script))
	if again.Run() == nil {
		t.Error("the script ran without its ticket")
	}
}
