//go:build realcli

package realcli

import (
	"regexp"
	"strings"
	"testing"

	"session-absorb/cmd/realcli/mock"
)

// opens runs a "!" command that must open c in a new pane, and say so.
func (term *terminal) opens(c *cli, command string) *terminal {
	w := term.w
	w.t.Helper()
	before := len(w.model.Turns())
	child := w.opened(c, func() { term.submit("!" + command) })
	term.waitFor("tmux")
	if term.cli.answersShell {
		w.waitUntil("the reply to the command", func() bool { return len(w.model.Turns()) > before })
	}
	term.press(term.cli.leaveShell...)
	return child
}

// forksItself checks that a fork has the parent's history, and that each then goes its own way.
func (term *terminal) forksItself() {
	w, c := term.w, term.cli
	w.t.Helper()
	w.model.On("Choose a database", mock.Step{Text: "SQLite will do."})
	term.say("Choose a database")
	before := w.sessions(c)
	parent := before[0].ID
	fork := term.opens(c, "sa fork-myself")
	fork.waitFor("SQLite will do.")
	w.inOrder("the fork's first request", fork.say("Try the risky way")[0].Text(), "Choose a database", "SQLite will do.", "Try the risky way")

	got := term.say("Stay on the safe way")[0].Text()
	w.contains("the parent's request", got, "SQLite will do.")
	w.lacks("the parent's request", got, "risky")
	w.lacks("the parent's transcript", w.transcript(parent), "risky")
	if all := w.sessions(c); len(all) != len(before)+1 || all[0].ID != parent {
		w.t.Fatalf("want the parent %s and one fork, got %v", parent, all)
	}
}

func TestForkMyself(t *testing.T) {
	each(t, clisAndRing, func(w *world, c *cli) {
		w.install(c)
		w.start(c).forksItself()
	})
}

// Under the daemon, a command has the environment of the terminal that started the daemon.
func TestForkMyselfUnderCodexDaemon(t *testing.T) {
	w := newWorld(t)
	w.install(codex)
	config := w.inHome(".codex/config.toml")
	w.write(config, strings.Replace(w.read(config), "daemon_auto_start = false", "daemon_auto_start = true", 1))
	first := w.start(codex)
	first.say("Start the daemon")
	w.run("test", "-S", w.inHome(".codex/app-server-control/app-server-control.sock"))
	term := w.start(codex)
	w.tmux("kill-pane", "-t", first.pane)
	term.forksItself()
	w.contains("the request", term.command("absorb here"), "Try the risky way")
}

func TestForkWithAQuestion(t *testing.T) {
	each(t, clisAndRing, func(w *world, c *cli) {
		id := w.failingSession(c)
		before := w.transcript(id)
		w.model.On("Why not multiply", mock.Step{Text: "No reason at all."})
		shell := w.open(c, "bash", "--norc")
		fork := w.opened(c, func() {
			shell.paste(w.product + " launch " + id + " --mode native --question 'Why not multiply?'")
			shell.press("Enter")
		})
		w.inOrder("the fork's first request", w.waitTurn("Why not multiply?").Text(), cartGoal, cartVerdict, "Why not multiply?")
		fork.waitFor("No reason at all.")
		w.equal("the parent", []string{w.transcript(id)}, before)
	})
}

var readBrief = regexp.MustCompile(`(?i)\bread\b.*?(/\S+/\.session-absorb/briefs/\S+\.md)`)

func TestLaunchIntoAnotherCLI(t *testing.T) {
	each(t, clis, func(w *world, target *cli) {
		source := other(target)
		w.install(source, target)
		term := w.start(source, source.resume(w.failingSession(source))...)
		term.opens(target, "sa launch self --question 'Review the fix' --target "+target.name)
		first := w.waitRequest("the new session's first request", func(r mock.Request) bool { return r.API == target.api })
		path := readBrief.FindStringSubmatch(first.Text(mock.User))
		if path == nil {
			w.t.Fatalf("the first request does not say to read a brief: %s", first)
		}
		w.holdsDigest("the brief", w.read(path[1]))
		w.sessions(target) // waits until the new one is saved
	})
}
