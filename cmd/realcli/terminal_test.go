//go:build realcli

package realcli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"session-absorb/cmd/realcli/mock"
)

// terminal is a tmux pane that runs a CLI.
type terminal struct {
	w    *world
	cli  *cli
	pane string
}

func (w *world) tmuxArgv(args ...string) []string {
	return append([]string{"tmux", "-u", "-S", filepath.Join(w.root, "tmux"), "-f", w.inHome(".tmux.conf")}, args...)
}

func (w *world) tmux(args ...string) string {
	w.t.Helper()
	return w.run(w.tmuxArgv(args...)...)
}

// open runs a command in a tmux session of its own, and does not wait for it.
func (w *world) open(c *cli, argv ...string) *terminal {
	w.t.Helper()
	pane := w.tmux(append([]string{"new-session", "-d", "-P", "-F", "#{pane_id}", "-c", w.project, "env"}, argv...)...)
	return w.attach(c, strings.TrimSpace(pane))
}

// attach takes over a pane, whose screen is shown if the test fails.
func (w *world) attach(c *cli, pane string) *terminal {
	term := &terminal{w, c, pane}
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.t.Logf("screen of %s in pane %s:\n%s", c.name, pane, term.screen())
		}
	})
	return term
}

func (w *world) panes() []string {
	w.t.Helper()
	return strings.Fields(w.tmux("list-panes", "-a", "-F", "#{pane_id}"))
}

// opened runs action, and returns the pane that it opens for c.
func (w *world) opened(c *cli, action func()) *terminal {
	w.t.Helper()
	before := w.panes()
	action()
	var added []string
	w.waitUntil("a new tmux pane", func() bool {
		added = slices.DeleteFunc(w.panes(), func(p string) bool { return slices.Contains(before, p) })
		return len(added) > 0
	})
	return w.attach(c, added[0])
}

// capture is the pane's text with its scrollback.
func (term *terminal) capture() string {
	return term.w.try("", term.w.tmuxArgv("capture-pane", "-p", "-J", "-S", "-", "-t", term.pane)...).stdout
}

// screen is capture without blank lines.
func (term *terminal) screen() string {
	var b strings.Builder
	for line := range strings.Lines(term.capture()) {
		if line = strings.TrimRight(line, " \n"); line != "" {
			b.WriteString(line + "\n")
		}
	}
	return b.String()
}

// squeeze drops spaces and frames, so that text is found wherever a CLI wraps it.
func squeeze(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" \u00a0\n│┃", r) }), "")
}

func (term *terminal) count(text string) int {
	return strings.Count(squeeze(term.screen()), squeeze(text))
}

func (term *terminal) shows(text string) bool { return term.count(text) > 0 }

// waitFor waits until each of texts has been on the screen.
func (term *terminal) waitFor(texts ...string) {
	term.w.t.Helper()
	for _, text := range texts {
		term.w.waitUntil(fmt.Sprintf("%q on the screen", text), func() bool {
			died := term.ended()
			shown := term.shows(text)
			if died && !shown {
				term.w.t.Fatalf("%s ended before it showed %q", term.cli.name, text)
			}
			return shown
		})
	}
}

// waitIdle waits until the CLI takes a prompt.
func (term *terminal) waitIdle() {
	term.w.t.Helper()
	term.waitFor(term.cli.ready)
	term.w.waitUntil(term.cli.name+" to be idle", func() bool { return !term.cli.busy.MatchString(term.screen()) })
}

// press sends keys by their tmux names, each once the screen is still.
func (term *terminal) press(keys ...string) {
	term.w.t.Helper()
	for _, key := range keys {
		term.settle()
		term.w.tmux("send-keys", "-t", term.pane, key)
	}
}

// answer waits for a dialog that shows question, presses keys, and waits for it to close.
func (term *terminal) answer(question string, keys ...string) {
	term.w.t.Helper()
	term.waitFor(question)
	term.press(keys...)
	term.w.waitUntil(fmt.Sprintf("%q to leave the screen", question), func() bool { return !term.shows(question) })
}

// paste enters one line and waits until the CLI shows it. The CLIs take fast
// keystrokes for a paste anyway, and would swallow the Enter that follows.
func (term *terminal) paste(text string) {
	term.w.t.Helper()
	tail := []rune(text)
	term.pasteAs(text, string(tail[max(0, len(tail)-12):]))
}

// pasteAs enters text, which the CLI shows as echo.
func (term *terminal) pasteAs(text, echo string) {
	term.w.t.Helper()
	before := term.count(echo)
	term.w.feed(text, term.w.tmuxArgv("load-buffer", "-b", term.pane, "-", ";", "paste-buffer", "-d", "-p", "-b", term.pane, "-t", term.pane)...)
	term.w.waitUntil(fmt.Sprintf("%q in the prompt", text), func() bool { return term.count(echo) > before })
}

// settle waits until the screen is the same on three looks in a row. A spinner
// never stops, so twenty looks are enough too.
func (term *terminal) settle() {
	term.w.t.Helper()
	last, same, looks := "", 0, 0
	term.w.waitUntil("the screen to settle", func() bool {
		if now := term.screen(); now != last {
			last, same = now, 0
		}
		same++
		looks++
		return same == 3 || looks == 20
	})
}

// submit enters a line at the prompt, without waiting for what it starts.
func (term *terminal) submit(line string) {
	term.w.t.Helper()
	term.waitIdle()
	if command, ok := strings.CutPrefix(line, "!"); ok {
		term.press("!")
		term.waitFor(term.cli.shellMode)
		line = command
	}
	// Several lines pasted at once would be folded into a label.
	for i, part := range strings.Split(line, "\n") {
		if i > 0 {
			term.press("C-j")
		}
		term.paste(part)
	}
	term.enter()
}

// enter submits what is in the input box.
func (term *terminal) enter() {
	term.w.t.Helper()
	if !term.cli.guardsPastes {
		term.press("Enter")
		return
	}
	term.w.waitUntil("Enter to be more than a line break", func() bool {
		term.settle()
		text, lines := term.screen(), term.capture()
		term.press("Enter")
		term.w.waitUntil("Enter to change the screen", func() bool { return term.capture() != lines })
		term.settle()
		return squeeze(term.screen()) != squeeze(text)
	})
}

// say submits a line and returns the requests of the turn that it starts.
func (term *terminal) say(line string) []mock.Request {
	term.w.t.Helper()
	return term.turn(func() { term.submit(line) })
}

// turn runs action, waits until the model's closing words are on the screen,
// and returns the requests in between.
func (term *terminal) turn(action func()) (requests []mock.Request) {
	term.w.t.Helper()
	before := len(term.w.model.Turns())
	action()
	term.w.waitUntil("the end of the turn", func() bool {
		if requests = term.w.model.Turns()[before:]; len(requests) == 0 {
			return false
		}
		reply := requests[len(requests)-1].Reply
		return len(reply.Calls) == 0 && !reply.Hang && term.shows(reply.Text)
	})
	term.waitIdle()
	term.letSave(requests[len(requests)-1].Reply.Text)
	return term.w.model.Turns()[before:]
}

// letSave gives Claude Code, which shows a reply before it saves it, a moment to
// do so. Whether it did is for the test to check.
func (term *terminal) letSave(reply string) {
	for deadline := time.Now().Add(2 * time.Second); term.cli == claude && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if term.w.try("", "grep", "-rqF", "--", reply, term.w.inHome(".claude/projects")).exit == 0 {
			return
		}
	}
}

// quit leaves the CLI as a user would, so that it saves and unlocks its session.
func (term *terminal) quit() {
	term.w.t.Helper()
	term.submit(term.cli.quit)
	term.w.waitUntil(term.cli.name+" to quit", term.ended)
}

func (term *terminal) ended() bool {
	return term.w.tmux("display-message", "-p", "-t", term.pane, "#{pane_dead}") == "1\n"
}
