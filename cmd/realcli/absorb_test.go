//go:build realcli

package realcli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"session-absorb/absorb/session"
	"session-absorb/cmd/realcli/mock"
)

// holdsDigest checks for the digest of failingSession, marked as quoted data.
func (w *world) holdsDigest(what, text string) {
	w.t.Helper()
	w.contains(what, text, cartGoal, "cart.js", cartCheck, cartVerdict, session.QuoteNotice)
}

// command types a chat command that the prompt hook must answer, with no
// approval and no further request, and returns what the model got in that turn.
func (term *terminal) command(line string) string {
	term.w.t.Helper()
	// The space closes the list of completions, which would take the Enter.
	requests := term.say(term.cli.skill + line + " ")
	if len(requests) != 1 {
		term.w.t.Fatalf("%q took %d requests, want 1", line, len(requests))
	}
	return requests[0].Latest().Text()
}

// bang runs a "!" command until the screen shows its output, and returns the
// next request to the model.
func (term *terminal) bang(command, output string) mock.Request {
	term.w.t.Helper()
	submit := func() { term.submit("!" + command) }
	if term.cli.answersShell {
		return term.turn(submit)[0]
	}
	submit()
	term.waitFor(output)
	term.press(term.cli.leaveShell...)
	return term.say("Use that output")[0]
}

func TestAbsorbHere(t *testing.T) {
	each(t, hooked, func(w *world, reader *cli) {
		w.install(reader)
		if reader == codex {
			w.lacks("doctor, once the hooks are trusted", w.run("sa", "doctor"), "trust")
		}
		for _, source := range hooked {
			w.step("from "+source.name, func(w *world) {
				w.run("git", "checkout", "cart.js")
				id := w.failingSession(source)
				term := w.start(reader)
				got := term.command("absorb here")
				w.holdsDigest("the request", got)
				w.contains("the request", got, w.session(id).Alias)
			})
		}
	})
}

// Claude Code and Codex cut a hook's reply near 10,000, and Codex counts bytes.
func TestLongOutputIsCutByUsAlone(t *testing.T) {
	each(t, slices.Concat(hooked, ring), func(w *world, c *cli) {
		w.install(c)
		var long strings.Builder
		for i := range 1000 {
			fmt.Fprintf(&long, "运费规则第%d条。", i)
		}
		alias := w.session(w.prompt(claude, long.String())).Alias
		got := w.start(c).command("session-absorb show " + alias + " --turn all")
		w.inOrder("the request", got, strings.ToValidUTF8(long.String()[:7000], ""), "sa show "+alias+" --turn all")
	})
}

func TestShellEscapeHere(t *testing.T) {
	each(t, hooked, func(w *world, reader *cli) {
		w.install(reader)
		for _, source := range hooked {
			w.step("from "+source.name, func(w *world) {
				w.run("git", "checkout", "cart.js")
				alias := w.session(w.failingSession(source)).Alias
				got := w.start(reader).bang("sa here && echo $((6 * 7))nd", "42nd").Text()
				w.holdsDigest("the request", got)
				w.contains("the request", got, alias)
			})
		}
	})
}

// throughTheModel types /absorb here where no hook answers it. The skill must
// reach the model, and the command that it then runs must print the digest.
func (term *terminal) throughTheModel() {
	w, c := term.w, term.cli
	w.t.Helper()
	w.model.On("here", mock.Do(c.shell("sa chat absorb here")))
	requests := term.say(c.skill + "absorb here")
	w.contains("the skill", requests[0].Text(), "sa chat")
	w.lacks("the request with no hook", requests[0].Text(), cartVerdict)
	w.holdsDigest("the command's output", requests[1].Latest().Text(mock.User))
}

// The model's command runs in Codex's sandbox, where HOME is read-only.
func TestAbsorbBeforeCodexTrustsTheHooks(t *testing.T) {
	w := newWorld(t)
	w.install()
	w.failingSession(claude)
	w.contains("doctor", w.try("", "sa", "doctor").stdout, "trust")
	term := w.open(codex, codex.name)
	term.answer("Hooks need review", "3", "Enter")
	term.throughTheModel()
}

func TestSlashCommandsWithoutAPromptHook(t *testing.T) {
	w := newWorld(t)
	w.install()
	w.failingSession(claude)
	term := w.start(opencode)
	term.throughTheModel()

	got := term.command("handoff --no-launch " + awkwardFlags)
	w.contains("the request", got, "sa chat handoff", awkwardFlags)
	w.ranNothing()
	w.contains("the request", term.command("inbox"), "sa chat inbox")
	w.contains("the request", term.command("ack 1"), "sa chat ack")
}

func TestGeminiAnswersCommandsInOneRequest(t *testing.T) {
	w := newWorld(t)
	w.install()
	w.failingSession(claude)
	term := w.start(gemini)
	w.holdsDigest("the request", term.command("absorb here"))
	w.contains("the request", term.command("handoff --no-launch "+awkwardFlags), "Handoff 1 is saved")
	w.contains("the request", term.command("inbox 1"), awkwardNotes...)
	w.ranNothing()
	w.contains("the request", term.command("ack 1"), "acknowledged")
	w.contains("what it inherited", w.sa("digest", w.sessions(gemini)[0].ID), "do not touch the tax rules")
}

func TestOpenCodePluginAnswersLikeAHook(t *testing.T) {
	w := newWorld(t)
	w.sa("install", "--plugin")
	w.failingSession(claude)
	term := w.start(opencode)
	w.holdsDigest("the request", term.command("absorb here"))
	w.contains("the system prompt", w.model.Turns()[len(w.model.Turns())-1].Body.Get("messages").Raw, w.sessions(opencode)[0].Alias)
}
