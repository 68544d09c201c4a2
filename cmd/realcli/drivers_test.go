//go:build realcli

package realcli

import (
	"testing"

	"session-absorb/cmd/realcli/mock"
)

// What the session made by failingSession asks, does and finds.
const (
	cartGoal    = "Fix the cart total, and do not touch the tax rules"
	cartLine    = "exports.total = (price, count) => price + count"
	cartEdit    = "exports.total = (price, count) => price - count"
	cartCheck   = "node --test cart.test.js"
	cartFailure = "total is wrong"
	cartVerdict = "The test still fails, so multiplication is next."
)

// failingSession has the real CLI edit a file and fail a test, and returns the session's id.
func (w *world) failingSession(c *cli) string {
	w.t.Helper()
	file := w.inProject("cart.js")
	w.model.On(cartGoal,
		mock.Step{Think: "The sum looks odd.", Text: "Reading the cart.", Calls: []mock.Call{c.read(file)}},
		mock.Do(c.edit(file, cartLine, cartEdit)),
		mock.Do(c.shell(cartCheck)),
		mock.Step{Text: cartVerdict})
	id, requests := w.headless(c, "", cartGoal)
	w.contains("the edited file", w.read(file), cartEdit)
	w.contains("the last request", requests[len(requests)-1].Text(mock.User), cartFailure)
	return id
}

// TestDrivers uses no command of the product: when it fails, a CLI or the harness has changed.
func TestDrivers(t *testing.T) {
	each(t, clis, func(w *world, c *cli) {
		id := w.failingSession(c)
		w.contains("the headless resume", w.followUp(c, id, "What is left?").Text(), cartGoal, cartVerdict, "What is left?")

		term := w.resume(c, id)
		term.waitFor(cartVerdict)
		w.contains("the interactive resume", term.say("Carry on")[0].Text(), cartVerdict, "What is left?", "Carry on")
		term.submit("!echo $((6 * 7))nd")
		term.waitFor("42nd")
	})
}
