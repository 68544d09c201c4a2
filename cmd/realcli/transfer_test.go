//go:build realcli

package realcli

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"session-absorb/absorb/session"
	"session-absorb/cmd/realcli/mock"
)

// transferred is what the product prints of a transfer.
type transferred struct {
	ID     string `json:"session_id"`
	Alias  string `json:"alias_code"`
	Resume string
	From   listed
}

func TestTransfer(t *testing.T) {
	each(t, clis, func(w *world, from *cli) {
		// Some CLIs index the transcripts that they find only while they have no store.
		for _, to := range clis {
			if to != from {
				w.prompt(to, "Say hello")
			}
		}
		picture := w.eventfulSession(from)
		source := w.sessions(from)[0].ID
		w.equal("the source's title", []string{w.session(source).Title}, shipTitle)
		before := w.transcript(source)
		for _, to := range clis {
			w.step("to "+to.name, func(w *world) {
				running := w.start(to)
				running.carryOn(saJSON[transferred](w, "transfer", source, "--to", to.name), picture)
				w.equal("the source", []string{w.transcript(source)}, before)
			})
		}
	})
}

// carryOn opens a transferred session from the CLI's own picker, where it is the newest.
func (term *terminal) carryOn(moved transferred, picture string) {
	w, c := term.w, term.cli
	w.t.Helper()
	const prompt, reply = "Add an express rate", "Express costs twelve euros."
	if c == codex { // which is told of the session by a detached process
		w.waitTitle(c, listed{}, "["+moved.Alias+"] "+shipTitle)
	}
	term.submit(c.picker)
	namesakes := 1
	if moved.From.Source == c.name {
		namesakes++
	}
	w.waitUntil("the session in the picker", func() bool { return term.count(shipTitle) == namesakes })
	if c == opencode { // whose cursor stays on the session that was first until the list was refreshed
		term.press("Home")
	}
	term.press("Enter")
	term.waitFor(shipLast, shipVerdict, session.NotePrefix)
	w.model.On(prompt, mock.Step{Text: reply})
	w.holdsEventfulHistory(c, term.say(prompt)[0], picture, prompt)
	term.quit()
	w.inOrder("the saved session", w.transcript(moved.ID), shipVerdict, prompt, reply)

	term = w.open(c, "sh", "-c", moved.Resume)
	term.waitFor(prompt, reply)
	term.quit()
}

func (w *world) holdsEventfulHistory(c *cli, r mock.Request, picture, prompt string) {
	w.t.Helper()
	text := r.Text()
	w.inOrder("the history", text, mock.GeneratedSummary, shipSurvey, "cat zones.txt", shipZones, shipSurveyed,
		shipImage, shipDescribed, shipImport, shipSlowCommand, shipLast, shipVerdict, session.NotePrefix, prompt)
	w.inOrder("the failed edit", text, shipSurvey, shipRates, shipMissingLine, shipSurveyed)
	w.contains("the model's side", r.Text(mock.Assistant), shipSurveyed, shipDescribed, shipVerdict)
	w.lacks("the history", text, shipCompacted, shipThought, "MongoDB")
	if n := strings.Count(text, shipSurvey); n != 1 {
		w.t.Errorf("a prompt was sent %d times", n)
	}
	if !slices.ContainsFunc(r.Parts(mock.Image), func(p mock.Part) bool { return p.Text == picture }) {
		w.t.Error("the image was not sent")
	}
	if calls := len(r.Parts(mock.ToolCall)); c == gemini && calls > 0 || c != gemini && calls < 4 {
		w.t.Errorf("%d structured calls were sent", calls)
	}
}

func TestSwitchAtARateLimit(t *testing.T) {
	each(t, hooked, func(w *world, from *cli) {
		const absorbed, unanswered = "Restyle the login page", "Now try multiplying"
		to := other(from)
		w.install(from, to)
		w.prompt(to, absorbed)
		term := w.start(from, from.resume(w.failingSession(from))...)
		term.command("absorb here")
		w.model.On(unanswered, mock.Step{Status: http.StatusTooManyRequests, Text: "The limit is reached."})
		term.submit(unanswered)
		term.waitFor("429")

		term = term.opens(to, "sa switch "+to.name)
		term.waitFor(unanswered)
		first := term.say("Carry on")[0].Text()
		w.inOrder("the first request", first, cartGoal, cartCheck, cartFailure, cartVerdict, absorbed, unanswered, "Carry on")
		w.lacks("the first request", first, "The limit is reached.")
	})
}

func TestTransferFromAnExport(t *testing.T) {
	each(t, clis, func(w *world, to *cli) {
		export := w.sa("export", w.failingSession(other(to)))
		var moved transferred
		w.must(json.Unmarshal([]byte(w.feed(export, w.product, "transfer", "--file", "-", "--to", to.name, "--target-cwd", ".", "--json")), &moved))
		// The target has never been run, so it has no store yet.
		w.inOrder("the first request", w.followUp(to, moved.ID, "Carry on").Text(), cartGoal, cartCheck, cartFailure, cartVerdict, "Carry on")
	})
}
