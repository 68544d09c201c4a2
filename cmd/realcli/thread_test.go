//go:build realcli

package realcli

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"session-absorb/cmd/realcli/mock"
)

func (w *world) newestBrief() string {
	w.t.Helper()
	w.waitUntil("a handoff", func() bool { return w.try("", w.product, "inbox").exit == 0 })
	return w.read(saJSON[[]handedOff](w, "inbox")[0].BriefPath)
}

// While a session hands off, its CLI counts it as busy with that very command.
func TestABriefSaysThatTheRequestWasAnswered(t *testing.T) {
	each(t, clis, func(w *world, c *cli) {
		w.install(c)
		term := w.start(c, c.unattended...)
		term.say("Tidy the imports")
		if c == opencode { // where the model runs the command
			w.model.On("handoff", mock.Do(c.shell("sa chat handoff")))
		}
		term.say(c.skill + "handoff ")
		brief := w.newestBrief()
		w.contains("the brief", brief, "Its last request was answered")
		w.lacks("the brief", brief, "STILL WORKING", "## Pending")
	})
}

func TestABriefSaysThatTheSessionHitALimit(t *testing.T) {
	each(t, hooked, func(w *world, c *cli) {
		w.install(c)
		term := w.start(c)
		term.say("Tidy the imports")
		w.model.On("", mock.Step{Status: http.StatusTooManyRequests, Text: "Rate limit reached"})
		term.submit("Now sort them")
		term.waitFor("429")
		term.submit(c.skill + "handoff ")
		brief := w.newestBrief()
		w.contains("the brief", brief, "STOPPED: rate or usage limit", "- Now sort them")
		w.lacks("the brief", brief, "STILL WORKING")
	})
}

func TestAForkShowsItsOwnAlias(t *testing.T) {
	w := newWorld(t)
	w.install()
	term := w.start(claude)
	term.say("Choose a database")
	term.say("Keep it small")
	term.waitFor("[SHOP01] " + mock.GeneratedTitle)

	fork := term.opens(claude, "sa fork-myself")
	fork.waitIdle()
	fork.waitFor("[SHOP02] " + mock.GeneratedTitle)
	fork.say("Try the risky way")
	fork.say("And another")
	for _, s := range w.sessions(claude) {
		w.equal("the title of "+s.Alias, []string{s.Title}, mock.GeneratedTitle)
	}
	w.lacks("the fork's screen", fork.screen(), mock.GeneratedTitle+"-", "[SHOP01]")
}

func TestHereIsTheSessionJustClearedInThisTab(t *testing.T) {
	each(t, []*cli{claude, gemini}, func(w *world, c *cli) {
		w.install()
		term := w.start(c)
		term.say("Plan the refunds")
		w.start(claude).say("Write the changelog") // newer, in another tab
		term.submit("/clear")
		w.waitUntil("the screen to be cleared", func() bool { return !term.shows("Mock reply") })
		term.say("Hello again")
		page := w.sa("here", "--self", w.sessions(c)[0].ID)
		w.contains("the digest", page, `"Plan the refunds"`)
	})
}

// Claude Code hits a limit and switches to Codex, which fixes the test and switches back.
// A third tab, in another worktree, then takes the work over.
func TestWorkIsFollowedThroughTwoSwitchesAndAWorktree(t *testing.T) {
	const (
		rule      = "Never add a dependency."
		fixedLine = "exports.total = (price, count) => price * count"
	)
	w := newWorld(t)
	w.write(w.inProject("notes.md"), "To do\n")
	w.install(codex)
	cart := w.inProject("cart.js")
	notes := w.inProject("notes.md")

	first, plan := w.startOnSubscription(claude.unattended...)
	w.model.On(cartGoal,
		mock.Do(claude.read(cart), claude.read(notes)),
		mock.Do(claude.edit(cart, cartLine, cartEdit)),
		mock.Do(claude.edit(notes, "To do", "Totals are in cents")),
		mock.Do(claude.shell(cartCheck)),
		mock.Step{Text: cartVerdict})
	first.say(cartGoal)
	first.say(rule)
	plan.Exhaust(time.Now().Add(time.Hour))
	first.submit("Now make the test pass")
	first.waitFor("Usage limit reached")
	w.model.On(takeItUp,
		mock.Do(codex.edit(cart, cartEdit, fixedLine)),
		mock.Do(codex.shell(cartCheck)),
		mock.Step{Text: "The total is right now."})
	second := w.opened(codex, func() { first.submit("!sa switch codex") })
	second.waitFor("The total is right now.")
	w.contains("the edited file", w.read(cart), fixedLine)
	second.opens(claude, "sa switch claude").waitIdle()

	worktree := w.inHome("shop-tax")
	w.run("git", "worktree", "add", "-q", worktree)
	third := w.open(claude, "-C", worktree, claude.name)
	third.waitIdle()
	got := third.command("absorb here and finish it")
	w.contains("the request", got, "The user's request: and finish it")

	_, digest, _ := strings.Cut(got, "\n<session-absorb-")
	digest, _, _ = strings.Cut(digest, "\n# Excerpts")
	for _, once := range []string{rule, "do not touch the tax rules", "cart.js", "notes.md", cartCheck} {
		if count := strings.Count(digest, once); count != 1 {
			t.Errorf("%q is in the digest %d times, want 1:\n%s", once, count, got)
		}
	}
	w.contains("the digest", digest, "pass t")
	w.lacks("the digest", digest, "FAIL")
}
