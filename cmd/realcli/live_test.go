//go:build realcli

package realcli

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"session-absorb/cmd/realcli/mock"
)

// stored describes what a CLI has saved of its conversations, to show that nothing changed.
func (w *world) stored(c *cli) []string {
	w.t.Helper()
	var all []string
	for _, s := range w.sessions(c) {
		all = append(all, s.ID, w.transcript(s.ID))
	}
	if c.transcripts == "" {
		return all
	}
	return append(all, w.run("find", w.root, "-type", "f", "-path", "*/"+c.transcripts, "-exec", "cksum", "{}", "+"))
}

func TestLiveQuestion(t *testing.T) {
	each(t, clis, func(w *world, c *cli) {
		w.install(c)
		id := w.failingSession(c)
		before := w.stored(c)
		ask := func(w *world, live, question string, flags ...string) outcome {
			w.t.Helper()
			o := w.try("", append([]string{"sa", "ask", id, "--live", live, "--question", question}, flags...)...)
			w.equal("the CLI's store after a live question", w.stored(c), before...)
			return o
		}

		w.step("success", func(w *world) {
			const question = `--why "is" the $(touch ran-1) total wrong?`
			w.model.On(question,
				mock.Do(c.shell("touch ran-2"), c.edit(w.inProject("cart.js"), cartEdit, cartLine)),
				mock.Step{Text: "Because it subtracts."})
			w.ended(ask(w, "always", question), 0, "Because it subtracts.", "")
			asked := w.waitTurn(question)
			w.inOrder("the request", asked.Text(), cartGoal, cartVerdict, question)
			if !c.alwaysOffersTools {
				w.equal("the tools offered", asked.Tools)
			}
			w.ranNothing()
			w.contains("the file that the fork tried to edit", w.read(w.inProject("cart.js")), cartEdit)
		})

		w.step("failure", func(w *world) {
			w.model.On("Which test fails", mock.Step{Status: http.StatusBadRequest, Text: "the mock is out of order"})
			w.ended(ask(w, "always", "Which test fails?"), 2, "", "the mock is out of order")
			w.ended(ask(w, "auto", "Which test fails?"), 0, cartVerdict, "the mock is out of order")
		})

		w.step("timeout", func(w *world) {
			w.model.On("What is next", mock.Step{Hang: true})
			running := w.processes()
			// A slow machine may use the time up before the CLI asks.
			for timeout := 4 * time.Second; !w.model.Turns()[len(w.model.Turns())-1].Reply.Hang; timeout *= 2 {
				w.ended(ask(w, "always", "What is next?", "--timeout", timeout.String()), 2, "", "timed out")
			}
			w.waitUntil("the fork's processes to end", func() bool {
				return !slices.ContainsFunc(w.processes(), func(id int) bool { return !slices.Contains(running, id) })
			})
		})
	})
}
