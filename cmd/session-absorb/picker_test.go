//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"session-absorb/cmd/session-absorb/internal/sample"
)

// pane is a shell in a tmux server of its own, at 80×24, with the sample sessions.
type pane struct {
	t    *testing.T
	home string
	env  []string
}

// openPane runs a command that shows the picker.
func openPane(t *testing.T, command string) *pane {
	p := openShell(t)
	p.press(command, "Enter")
	p.see(`▌ ◆C TALL02 +Fix duplicate`)
	return p
}

func openShell(t *testing.T) *pane {
	tmux, err := exec.LookPath("tmux")
	if err != nil {
		t.Skip("tests at a terminal need tmux")
	}
	t.Parallel()
	home, err := os.MkdirTemp("", "sa") // short enough for a socket's name
	if err != nil {
		t.Fatal(err)
	}
	bin, own := filepath.Join(home, "bin"), filepath.SplitList(os.Getenv("PATH"))[0]
	p := &pane{t, home, []string{"HOME=" + home,
		"PATH=" + own + ":" + bin + ":" + filepath.Dir(tmux) + ":/usr/bin:/bin", "LANG=C.UTF-8", "PS1=$ "}}
	t.Cleanup(func() {
		p.tmux("kill-server")
		_ = os.RemoveAll(home)
	})
	p.check(sample.Write(home, time.Now()))
	p.check(addExchange(home, "wide", "/wide", time.Now(), strings.Repeat("修复登录页面🎉", 20)+"\x1b[2J"))
	p.check(os.Mkdir(bin, 0o755))
	for _, cli := range []string{"claude", "gemini"} {
		p.check(os.WriteFile(filepath.Join(bin, cli), []byte("#!/bin/sh\necho \""+cli+" got $*\"; read -r line\n"),
			0o755))
	}
	p.tmux("new-session", "-d", "-x", "80", "-y", "24", "-c", sample.Project(home), "sh", "-i")
	p.see(`^\$`) // keys typed before the prompt would put it in front of the output
	return p
}

func (p *pane) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *pane) tmux(args ...string) string {
	p.t.Helper()
	cmd := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", filepath.Join(p.home, "tmux")},
		args...)...)
	cmd.Env = p.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("tmux %q: %v: %s", args, err, out)
	}
	return string(out)
}

func (p *pane) press(keys ...string) { p.tmux(append([]string{"send-keys"}, keys...)...) }

// see waits for a pattern to be on the screen.
func (p *pane) see(pattern string, flags ...string) {
	p.t.Helper()
	wanted := regexp.MustCompile("(?m)" + pattern)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(30 * time.Millisecond) {
		screen := p.tmux(append([]string{"capture-pane", "-p", "-J", "-S", "-200"}, flags...)...)
		if wanted.MatchString(screen) {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("want %q on:\n%s", pattern, screen)
		}
	}
}

func TestPickerActions(t *testing.T) {
	for name, c := range map[string]struct {
		keys []string
		want string
	}{
		"digest": {[]string{"Enter"}, `^## Last words`},
		"ask": {
			[]string{"a", "Enter", "why does the lease expire?", "Enter"},
			`(?s)^# Excerpts from.*lease expires after 30 s`,
		},
		"brief":           {[]string{"Down", "Down", "Enter"}, `briefs/\S+-TALL02-\w+\.md`},
		"fork":            {[]string{"f"}, `claude got .*7a11b1d0.*--fork-session`},
		"resume":          {[]string{"r"}, `claude got .*resume 7a11b1d0\S+ *$`},
		"hand off":        {[]string{"h", "the '$(retry)' path", "Enter"}, `Handoff 1 is saved`},
		"hand off, empty": {[]string{"h", "Enter"}, `Handoff 1 is saved`},
		"transfer":        {[]string{"t", "3"}, `(?s)Copied Claude Code TALL02 to Gemini CLI.*gemini got .*resume`},
		"print":           {[]string{"p"}, `^Id +7a11b1d0`},
	} {
		t.Run(name, func(t *testing.T) {
			p := openPane(t, "sa")
			p.press("Enter")
			p.see(`▌ d  digest`)
			p.press(c.keys...)
			p.see(c.want)
		})
	}
}

func TestPickerFiltersSearchesAndPreviews(t *testing.T) {
	p := openPane(t, "sa")
	p.see(`(?s)hit a limit\n  ◇X TALL01.*\n  ◆C WIDE01 +修复\S+ +wide +just now\n.*Customers get the invoice.*esc quit`)
	p.press("NPage", "NPage", "NPage", "NPage", "NPage", "NPage", "NPage")
	p.see(`^More: sa show TALL02`)
	p.press("MIRROR orderx", "BSpace")
	p.see(`(?s)1/6.*▌ ◆C TMS02.*Build the order history API`)
	p.press("C-u", "time zone")
	p.see(`Press tab to search`)
	p.press("Tab")
	p.see(`▌ ◇X TMS01 +The cause is the time zone`)
	p.tmux("resize-window", "-x", "150", "-y", "30")
	p.see(`▌ ◇X TMS01.* │ turn 3`)
	p.tmux("resize-window", "-x", "10", "-y", "2")
	p.tmux("resize-window", "-x", "80", "-y", "24")
	p.press("Enter", "p")
	p.see(`^## t3 assistant`)
}

func TestPickerFollowsNewSessionsWithoutMovingTheCursor(t *testing.T) {
	p := openPane(t, "sa")
	p.check(addExchange(p.home, "new", sample.Project(p.home), time.Now(), "Just started"))
	p.see(`  ◆C TALL03 +Just started.*\n▌ ◆C TALL02`)
}

func TestPickerStandsInForAMissingSession(t *testing.T) {
	p := openPane(t, `sa show | grep Id; echo "chose $(sa list --select-only)"`)
	p.press("Down")
	p.see(`▌ ◇X TALL01`)
	p.press("Enter")
	p.see(`▌ ◆C TALL02`)
	p.press("field", "Enter")
	p.see(`(?s)Id +019e82f1.*^chose FN01`)
}

func TestPickerColours(t *testing.T) {
	p := openPane(t, "sa; NO_COLOR=1 sa list codex")
	p.see(`\x1b\[38;5;214m◆C`, "-e")
	p.press("Escape")
	p.see(`3/3`)
	if screen := p.tmux("capture-pane", "-p", "-e"); strings.Contains(screen, "\x1b") {
		t.Errorf("NO_COLOR gave %q", screen)
	}
}

func TestPickerRestoresTheTerminal(t *testing.T) {
	for _, leave := range []string{"Escape", "C-c", "kill"} {
		t.Run(leave, func(t *testing.T) {
			p := openPane(t, `before=$(stty -g); sh -c 'echo $$ >~/pid; exec sa'; [ "$before" = "$(stty -g)" ] && `+
				`echo "restored $?"`)
			if leave == "kill" {
				p.check(exec.Command("sh", "-c", `kill "$(cat "$0/pid")"`, p.home).Run())
			} else {
				p.press(leave)
			}
			p.see(`^restored 0`)
			if state := p.tmux("display-message", "-p", "#{alternate_on} #{cursor_flag}"); state != "0 1\n" {
				t.Errorf("alternate screen and cursor are %q", state)
			}
		})
	}
}
