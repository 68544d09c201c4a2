package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// need skips a test for want of a program, except in CI, where that is a failure.
func need(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return path
}

func twoSessions(t *testing.T) hookHome {
	h := newHookHome(t)
	h.converse(1, "Wire the cart: $(touch x) `now`")
	h.converse(2, "Restyle the page")
	h.sa("", "init", "--session", hookSession(1), "--code", "CART7")
	return h
}

func TestCandidates(t *testing.T) {
	h := twoSessions(t)
	for line, want := range map[string]string{
		"dig":                           "digest",
		"ret":                           "",
		"digest ca":                     "CART7",
		"digest CART7 --budget 9 S":     "SHOP02 self",
		"handoff --target-session C":    "CART7",
		"handoff --target-c":            "--target-cli --target-cwd",
		"list --source=cl":              "claude cline",
		"list --source = g":             "gemini",
		"--sou":                         "--source",
		"sync claude o":                 "opencode",
		"here a":                        "ask",
		"completion ":                   "bash zsh fish",
		"handoff --target-cwd ":         "",
		"ask CART7 why is this a long ": "",
	} {
		var got []string
		for candidate := range strings.Lines(h.sa("", append([]string{"complete"}, strings.Split(line, " ")...)...)) {
			got = append(got, strings.Split(candidate, "\t")[0])
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q: got %q, want %s", line, got, want)
		}
	}
}

// Each shell is typed into on a real terminal, which zsh's zpty module provides.
func TestTabCompletesInRealShells(t *testing.T) {
	const typist = `zmodload zsh/zpty
zpty shell "$1"
zpty -w shell "$2"
zpty -w shell 'function sa { echo "$@" >>~/typed; }'
for line in "${@[3,-1]}"; do zpty -w shell "$line"; done
zpty -w shell exit
zpty -r shell`
	lines := []string{"sa dig\tca\t", "sa list --source=ge\t", "sa blame car\t"}
	const want = "digest CART7\nlist --source=gemini\nblame cart.js\n"
	for shell, start := range map[string][2]string{
		"bash": {"bash --norc -i", "source <(session-absorb completion bash)"},
		"zsh":  {"zsh -f -i", "autoload compinit; compinit -u -D; source <(session-absorb completion zsh)"},
	} {
		t.Run(shell, func(t *testing.T) {
			h, command := inShell(t, shell, "zsh",
				append([]string{"-f", "-c", typist, "typist", start[0], start[1]}, lines...)...)
			screen, _ := command.CombinedOutput()
			if got, _ := os.ReadFile(filepath.Join(h.env.Home, "typed")); string(got) != want {
				t.Errorf("typed %q:\n%s", got, screen)
			}
		})
	}
	t.Run("fish", func(t *testing.T) {
		_, command := inShell(t, "fish", "fish", "--no-config", "-c", `sa completion fish | source
			for line in 'sa dig' 'sa digest ca' 'sa list --source=ge' 'sa blame car'; complete -C $line; end`)
		got, err := command.CombinedOutput()
		want := "CART7\tWire the cart: $(touch x) now\n--source=gemini\tGemini CLI\ncart.js\n"
		if err != nil || !strings.HasPrefix(string(got), "digest\t") || !strings.HasSuffix(string(got), want) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

// inShell prepares program to run where shell and both of our names are on PATH.
func inShell(t *testing.T, shell, program string, args ...string) (hookHome, *exec.Cmd) {
	h := twoSessions(t)
	bin := t.TempDir()
	for name, target := range map[string]string{"sa": "sa", "session-absorb": "session-absorb", shell: shell} {
		if err := os.Symlink(need(t, target), filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.CommandContext(t.Context(), need(t, program), args...)
	command.Dir, command.Env = h.env.Dir, append(h.env.Vars, "TERM=xterm", "PATH="+bin+":/usr/bin:/bin")
	return h, command
}
