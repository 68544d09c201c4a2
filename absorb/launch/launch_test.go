//go:build !windows

package launch

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/host"
)

// awkward is text that some shell or terminal would act on.
var awkward = []string{
	"", "it's", `"q"`, "$(touch x)", "`touch x`", "a;", ";", `\`, `\'`, "a\nb\n", "\t\x1b[2J\r", "#{pid} #(touch x)",
	"!!", "~", "*", "{a,b}", "=ls", "%s", "-e", "🟠 密钥", "’; touch x; ‘",
}

// A rig is a home with a program, "agent", that records how it was started.
type rig struct {
	*testing.T
	env  host.Env
	bin  string
	plan Plan
}

func newRig(t *testing.T, vars ...string) rig {
	home := host.Real(t.TempDir())
	r := rig{T: t, bin: filepath.Join(home, "bin")}
	dir, temp := filepath.Join(home, "it's #{a} $(touch x);"), filepath.Join(home, "tmp")
	for _, folder := range []string{r.bin, dir, temp} {
		if err := os.Mkdir(folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	r.env = host.At(home, append([]string{"PATH=" + r.bin, "TMPDIR=" + temp, "PARENT_SESSION=1",
		"AGENT_HOME=it's $here"}, vars...)...)
	r.plan = Plan{Argv: append([]string{"agent"}, awkward...), Dir: dir, Title: "-TMS01 #(touch x);\a",
		Unset: []string{"PARENT_SESSION"}}
	r.program("agent", `printf '%s\0' "$(pwd -P)" "${PARENT_SESSION-unset}" "$AGENT_HOME" "$@" >"$HOME/part" && `+
		`/bin/mv "$HOME/part" "$HOME/ran"`)
	return r
}

func (r rig) program(name, script string) {
	if err := os.WriteFile(filepath.Join(r.bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
		r.Fatal(err)
	}
}

// terminal installs a stand-in that records its arguments and, as a terminal's
// server does, runs the command with variables of its own.
func (r rig) terminal(name string) {
	r.program(name, `printf '%s\0' "$@" >"$HOME/asked"
for last; do :; done
case $last in *'/bin/sh '*) ;; *) last="/bin/sh '$last'" ;; esac
cd / && /usr/bin/env -i PARENT_SESSION=server /bin/sh -c "$last" &`)
}

func (r rig) await(name string) []string {
	r.Helper()
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		if record, err := os.ReadFile(filepath.Join(r.env.Home, name)); err == nil {
			return strings.Split(strings.TrimSuffix(string(record), "\x00"), "\x00")
		}
	}
	r.Fatalf("%s was never written", name)
	return nil
}

func (r rig) checkRan() {
	r.Helper()
	got := r.await("ran")
	want := append([]string{r.plan.Dir, "unset", "it's $here"}, awkward...)
	if !slices.Equal(got, want) {
		r.Errorf("the agent got\n%q, want\n%q", got, want)
	}
	r.checkEmpty(r.plan.Dir)
	r.checkEmpty(r.env.Get("TMPDIR"))
}

func (r rig) checkEmpty(folder string) {
	r.Helper()
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		r.Errorf("%s holds %v (%v)", folder, left, err)
	}
}

func TestEachTerminalsArguments(t *testing.T) {
	const title, run, display = "TMS01 touch x", "|/bin/sh|PIPE", "DISPLAY=:9 "
	const macGhostty = "TERM_PROGRAM=ghostty __CFBundleIdentifier=com.mitchellh.ghostty"
	script := func(application, statement string) string {
		return `osascript|-e|on run argv|-e|tell application "` + application + `"|-e|` + statement +
			"|-e|activate|-e|end tell|-e|end run|"
	}
	covered := map[string]bool{}
	for _, c := range []struct{ vars, argv, where string }{
		{"TMUX=s,1,0 WEZTERM_PANE=1",
			"tmux|new-window|-P|-F|(#{session_name}:#{window_index})|-n|" + title + "|--" + run, "a new tmux window"},
		{"ZELLIJ=0", "zellij|run|--close-on-exit|--name|" + title + "|--" + run, "a new Zellij pane"},
		{"WEZTERM_PANE=0", "wezterm|cli|spawn|--" + run, "a new WezTerm tab"},
		{"KITTY_WINDOW_ID=1 KITTY_LISTEN_ON=unix:k", "kitty|@|launch|--type=tab|--tab-title|" + title + run,
			"a new kitty tab"},
		{"KITTY_WINDOW_ID=1", "kitty|--title|" + title + run, "a new kitty window"},
		{"TERM_PROGRAM=iTerm.app", script("iTerm", "create window with default profile command (item 1 of argv)") +
			"/bin/sh PIPE", "a new iTerm2 window"},
		{"TERM_PROGRAM=Apple_Terminal", script("Terminal", "do script (item 1 of argv)") + "    exec /bin/sh PIPE",
			"a new Terminal window"},
		{macGhostty, script("Ghostty", "new window with configuration {command:(item 1 of argv)}") + "/bin/sh PIPE",
			"a new Ghostty window"},
		{macGhostty, "open|-na|Ghostty.app|--args|-e" + run, "a new Ghostty window"},
		{"WT_SESSION=1 WSL_DISTRO_NAME=a;b",
			"wt.exe|--window|0|new-tab|--title|" + title + `|wsl.exe|--distribution|a\;b|--exec` + run,
			"a new Windows Terminal tab"},
		{"WAYLAND_DISPLAY=w", "xdg-terminal-exec" + run, "a new terminal window"},
		{display, "x-terminal-emulator|-e" + run, "a new terminal window"},
		{display + "GNOME_TERMINAL_SCREEN=1", "gnome-terminal|--" + run, "a new GNOME Terminal window"},
		{display + "PTYXIS_VERSION=1", "ptyxis|--new-window|--" + run, "a new Ptyxis window"},
		{display + "KONSOLE_VERSION=1", "konsole|-e" + run, "a new Konsole window"},
		{display, "xfce4-terminal|-x" + run, "a new Xfce Terminal window"},
		{display + "TERM_PROGRAM=ghostty", "ghostty|-e" + run, "a new Ghostty window"},
		{display + "ALACRITTY_WINDOW_ID=1", "alacritty|-e" + run, "a new Alacritty window"},
		{display + "TERMINATOR_UUID=1", "terminator|-x" + run, "a new Terminator window"},
		{display + "TERM=foot", "foot" + run, "a new foot window"},
		{display + "XTERM_VERSION=1", "xterm|-e" + run, "a new xterm window"},
		{"TMUX=s,1,0 " + Variable + "=XTerm", "xterm|-e" + run, "a new xterm window"},
		{"TMUX=s,1,0 " + Variable + "=mine\t'a;b'\t-x", "mine|a;b|-x" + run,
			"a new terminal (mine, from " + Variable + ")"},
	} {
		covered[c.where] = true
		t.Run(c.where, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, strings.Split(strings.TrimSpace(c.vars), " ")...)
			program, want, _ := strings.Cut(c.argv, "|")
			r.terminal(program)
			if where, err := r.plan.InNewTerminal(t.Context(), r.env); err != nil || where != c.where {
				t.Fatalf("opened %q, %v", where, err)
			}
			got, pipe, _ := strings.Cut(strings.Join(r.await("asked"), "|"), r.env.Get("TMPDIR"))
			if got+"PIPE" != want || filepath.Base(pipe) != "start" {
				t.Errorf("got  %s%s\nwant %s", got, pipe, want)
			}
			r.checkRan()
		})
	}
	for _, terminal := range terminals() {
		if !covered[terminal.place] {
			t.Errorf("%s has no case", terminal.name)
		}
	}
}

func TestChoice(t *testing.T) {
	for _, c := range []struct{ system, vars, want string }{
		{"linux", "", ""},
		{"linux", "XTERM_VERSION=1", ""},
		{"linux", "TMUX=s " + Variable + "=none", ""},
		{"linux", "DISPLAY=:9", "x-terminal-emulator"},
		{"linux", "DISPLAY=:9 ZELLIJ=0", "x-terminal-emulator"},
		{"linux", "DISPLAY=:9 XTERM_VERSION=1 TMUX=s", "tmux xterm"},
		{"linux", "DISPLAY=:9 WSL_DISTRO_NAME=Debian", "wt"},
		{"darwin", "TERM_PROGRAM=vscode", "terminal.app"},
		{"darwin", "TERM_PROGRAM=vscode SSH_CONNECTION=1", ""},
		{"windows", "", "wt"},
	} {
		r := newRig(t, strings.Fields(c.vars)...)
		for _, program := range []string{"tmux", "osascript", "wt.exe", "xterm", "x-terminal-emulator"} {
			r.terminal(program)
		}
		chosen, err := choose(r.env, c.system)
		var names []string
		for _, terminal := range chosen {
			names = append(names, terminal.name)
		}
		if got := strings.Join(names, " "); got != c.want || errors.Is(err, ErrNoTerminal) != (c.want == "") {
			t.Errorf("%s with %q: chose %q, %v", c.system, c.vars, got, err)
		}
	}
}

func TestFailureIsNeverSuccess(t *testing.T) {
	for script, want := range map[string]string{
		"echo no display >&2; exit 1": "no display",
		"exit 3":                      "exit status 3",
		"exit 0":                      errNotStarted.Error(),
	} {
		r := newRig(t, Variable+"=broken")
		r.program("broken", script)
		wait := startTimeout
		if script == "exit 0" {
			wait = 200 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), wait)
		where, err := r.plan.InNewTerminal(ctx, r.env)
		cancel()
		if where != "" || err == nil || errors.Is(err, ErrNoTerminal) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: opened %q, %v", script, where, err)
		}
		r.checkEmpty(r.env.Get("TMPDIR")) // so a terminal that wakes later runs nothing
	}
}

func TestClosedTerminalGivesWayToTheNext(t *testing.T) {
	r := newRig(t, "TMUX=gone,1,0", "WEZTERM_PANE=0")
	r.program("tmux", "exit 1")
	r.terminal("wezterm")
	if where, err := r.plan.InNewTerminal(t.Context(), r.env); err != nil || where != "a new WezTerm tab" {
		t.Fatalf("opened %q, %v", where, err)
	}
	r.checkRan()
}

func TestTerminalThatLastsAsLongAsItsWindow(t *testing.T) {
	r := newRig(t, Variable+"=lasting")
	r.program("lasting", `"$@"; while [ -d "$HOME" ]; do /bin/sleep 0.1; done`)
	r.env.Vars = append(r.env.Vars, "LARGE="+strings.Repeat("x", 100_000), "not a name=1", "UID=7")
	if _, err := r.plan.InNewTerminal(t.Context(), r.env); err != nil {
		t.Fatal(err)
	}
	r.checkRan()
}

func TestBadPlansOpenNothing(t *testing.T) {
	r := newRig(t, Variable+"=any")
	r.terminal("any")
	r.program("shim.cmd", "")
	for want, p := range map[string]Plan{
		"no command":     {},
		"not installed":  {Argv: []string{"absent"}},
		"does not exist": {Argv: []string{"agent"}, Dir: "absent"},
		"128 KiB":        {Argv: []string{"agent", strings.Repeat("x", 200<<10)}},
		"NUL":            {Argv: []string{"agent", "a\x00"}},
		"batch file":     {Argv: []string{"shim.cmd", `"&calc`}},
	} {
		_, opening := p.InNewTerminal(t.Context(), r.env)
		for _, err := range []error{opening, p.Here(t.Context(), r.env)} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
	if _, err := os.Stat(filepath.Join(r.env.Home, "asked")); err == nil {
		t.Error("a terminal was opened")
	}
}

func TestHere(t *testing.T) {
	r := newRig(t)
	if err := r.plan.Here(t.Context(), r.env); err != nil {
		t.Fatal(err)
	}
	r.checkRan()

	r.program("agent", "kill -INT $PPID; exit 7") // Ctrl-C reaches both processes
	var exit *exec.ExitError
	if err := r.plan.Here(t.Context(), r.env); !errors.As(err, &exit) || exit.ExitCode() != 7 {
		t.Errorf("got %v", err)
	}
}

func TestAShellsQuestionDoesNotEatTheCommand(t *testing.T) {
	r := newRig(t, "TERM_PROGRAM=Apple_Terminal")
	// The stand-in types the command into a shell that first takes two keys as answers.
	r.program("osascript", `for last; do :; done
/bin/sh -c "${last#??}" &`)
	if _, err := r.plan.InNewTerminal(t.Context(), r.env); err != nil {
		t.Fatal(err)
	}
	r.checkRan()
}

func TestAGhosttyWithoutAppleScriptIsStartedAgain(t *testing.T) {
	r := newRig(t, "TERM_PROGRAM=ghostty", "__CFBundleIdentifier=com.mitchellh.ghostty")
	r.program("osascript", "echo 'syntax error' >&2; exit 1")
	r.terminal("open")
	if where, err := r.plan.InNewTerminal(t.Context(), r.env); err != nil || where != "a new Ghostty window" {
		t.Fatalf("opened in %q: %v", where, err)
	}
	r.checkRan()
}

func TestAppleScriptWaitsForTheConsentDialog(t *testing.T) {
	for _, terminal := range terminals() {
		if terminal.argv(window{})[0] == "osascript" && terminal.timeout() < time.Minute {
			t.Errorf("%s waits only %v", terminal.name, terminal.timeout())
		}
	}
}
