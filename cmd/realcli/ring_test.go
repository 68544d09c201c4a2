//go:build realcli

package realcli

import (
	"slices"
	"strings"
	"testing"

	"session-absorb/absorb/session"
	"session-absorb/cmd/realcli/mock"
)

const cartRule = "Never edit the tests."

// recordCart has the real CLI record an edit, a failed edit, a failing test and a rule, and checks the digest.
func (w *world) recordCart(c *cli) listed {
	w.t.Helper()
	cart, test := w.inProject("cart.js"), w.inProject("cart.test.js")
	w.model.On(cartGoal,
		mock.Do(c.read(cart), c.read(test)),
		mock.Do(c.edit(cart, cartLine, cartEdit)),
		mock.Do(c.edit(test, shipMissingLine, "x")),
		mock.Do(c.shell(cartCheck)),
		mock.Step{Text: cartVerdict})
	recorded := w.session(w.prompt(c, cartGoal+". "+cartRule))
	w.isCartDigest(w.sa("digest", recorded.ID))
	w.contains("blame", w.sa("blame", "cart.js"), recorded.Alias)
	w.ended(w.try("", w.product, "blame", "cart.test.js"), 1, "", "")
	return recorded
}

func (w *world) isCartDigest(digest string) {
	w.t.Helper()
	w.holdsDigest("the digest", digest)
	w.contains("the digest", digest, "In ~/shop", "M cart.js", "FAIL", cartFailure, "An edit to cart.test.js failed",
		cartRule)
	w.lacks("the digest", digest, "M cart.test.js")
}

// TestRing has the other agents.
func TestDigestOfWhatACLIRecords(t *testing.T) {
	each(t, clis, func(w *world, c *cli) { w.recordCart(c) })
}

// Each agent of the ring is a source for the next, and a target for Claude Code and Codex.
func TestRing(t *testing.T) {
	each(t, ring, func(w *world, c *cli) {
		next := ring[(slices.Index(ring, c)+1)%len(ring)]
		w.add(next).install()
		w.lacks("doctor", w.try("", "sa", "doctor", c.name).stdout, "missing")
		cart := w.recordCart(c)

		w.step("absorb here", func(w *world) {
			term := w.start(c)
			got := term.command("absorb here")
			w.holdsDigest("the request", got)
			w.contains("the request", got, cart.Alias)
			w.contains("the request", term.command("handoff --no-launch "+awkwardFlags), "Handoff 1 is saved")
			w.contains("the handoff", w.sa("inbox", "1"), awkwardNotes...)
			w.ranNothing()
			reader := w.sessions(c)[0].ID
			w.contains("what it inherited", w.sa("digest", reader), cartRule)
			w.lacks("its turns", w.transcript(reader), "sa chat")
		})
		w.step("to "+next.name, func(w *world) { w.resumesCopy(next, cart.ID) })
		w.step("from codex", func(w *world) {
			w.run("git", "checkout", "cart.js")
			w.resumesCopy(c, w.failingSession(codex))
		})
		w.step("from claude, by the picker", func(w *world) {
			const title = "Totals of the cart"
			w.run("git", "checkout", "cart.js")
			export := strings.Replace(w.sa("export", w.failingSession(claude)), `"title":"`, `"title":"`+title+" ", 1)
			w.feed(export, w.product, "transfer", "--file", "-", "--to", c.name)
			term := w.start(c)
			term.submit(c.picker)
			term.waitFor(title)
			if c == copilot { // which lists the open session first
				term.press("Down")
			}
			term.press("Enter")
			term.waitFor(session.NotePrefix)
			w.holdsCartHistory(term.say("Carry on")[0])
		})
		w.step("uninstall", func(w *world) {
			w.sa("uninstall")
			left := w.try("", "grep", "-rlE", "--exclude=*.jsonl", "--exclude=*.db*", "session-absorb( hook|, which)",
				w.inHome("."+c.name))
			w.ended(left, 1, "", "")
		})
	})
}

// resumesCopy transfers a session of the cart, and carries the copy on.
func (w *world) resumesCopy(to *cli, source string) {
	w.t.Helper()
	moved := saJSON[transferred](w, "transfer", source, "--to", to.name)
	request := w.followUp(to, moved.ID, "Carry on")
	w.holdsCartHistory(request)
	digest := w.sa("digest", moved.ID)
	w.contains("the copy's digest", digest, cartGoal, "M cart.js", "FAIL")
	w.inOrder("the saved copy", w.transcript(moved.ID), cartVerdict, "Carry on", request.Reply.Text)
	w.lacks("the copy's digest", digest, session.NotePrefix)
}

func (w *world) holdsCartHistory(r mock.Request) {
	w.t.Helper()
	w.inOrder("the first request", r.Text(), cartGoal, cartEdit, cartCheck, cartFailure, cartVerdict, "Carry on")
	if calls := len(r.Parts(mock.ToolCall)); calls < 3 {
		w.t.Errorf("%d structured calls were sent", calls)
	}
}
