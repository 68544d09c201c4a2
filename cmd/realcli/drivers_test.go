//go:build realcli

package realcli

import "testing"

// TestDrivers uses no command of the product: when it fails, a CLI or the harness has changed.
func TestDrivers(t *testing.T) {
	each(t, clis, func(w *world, c *cli) {
		id := w.failingSession(c)
		term := w.start(c, c.resume(id)...)
		term.waitFor(cartVerdict)
		w.inOrder("the request after a resume", term.say("Carry on")[0].Text(), cartGoal, cartVerdict, "Carry on")
		term.submit("!echo $((6 * 7))nd")
		term.waitFor("42nd")
	})
}
