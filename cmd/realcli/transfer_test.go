//go:build realcli

package realcli

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/gif"
	"image/png"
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
	w := term.w
	c := term.cli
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
	saved := w.transcript(moved.ID)
	w.inOrder("the saved session", saved, shipVerdict, prompt, reply)
	w.lacks("the saved session", saved, session.NotePrefix)

	term = w.open(c, "sh", "-c", moved.Resume)
	term.waitFor(prompt, reply)
	term.quit()
}

func (w *world) holdsEventfulHistory(c *cli, r mock.Request, picture, prompt string) {
	w.t.Helper()
	text := r.Text()
	w.inOrder("the history", text, shipGoal, shipCompacted, mock.GeneratedSummary, shipSurvey, "cat zones.txt",
		shipZones, shipSurveyed,
		shipImage, shipDescribed, shipImport, shipSlowCommand, shipLast, shipVerdict, session.NotePrefix, prompt)
	w.inOrder("the failed edit", text, shipSurvey, shipRates, shipMissingLine, shipSurveyed)
	w.contains("the model's side", r.Text(mock.Assistant), shipSurveyed, shipDescribed, shipVerdict)
	w.lacks("the history", text, shipThought, "MongoDB")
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

		term.opens(to, "sa switch").waitFor(unanswered) // to was used last
		first := w.waitTurn(takeItUp).Text()
		w.inOrder("the first request", first, cartGoal, cartCheck, cartFailure, cartVerdict, absorbed, unanswered,
			takeItUp)
		w.lacks("the first request", first, "The limit is reached.")
	})
}

func TestTransferFromAnExport(t *testing.T) {
	each(t, clis, func(w *world, to *cli) {
		export := w.sa("export", w.failingSession(other(to)))
		var moved transferred
		w.must(json.Unmarshal([]byte(w.feed(export, w.product, "transfer", "--file", "-", "--to", to.name,
			"--target-cwd", ".", "--json")), &moved))
		// The target has never been run, so it has no store yet.
		w.inOrder("the first request", w.followUp(to, moved.ID, "Carry on").Text(), cartGoal, cartCheck, cartFailure,
			cartVerdict, "Carry on")
	})
}

// awkwardExport holds one of each thing that a hosted API is reported to refuse.
func (w *world) awkwardExport() (export, goodPicture string) {
	encode := func(format string, width int) string {
		var data bytes.Buffer
		picture := image.NewGray(image.Rect(0, 0, width, 16))
		if format == "gif" {
			w.must(gif.Encode(&data, picture, nil))
		} else {
			w.must(png.Encode(&data, picture))
		}
		return base64.StdEncoding.EncodeToString(data.Bytes())
	}
	labelled := func(mediaType, data string) string {
		return fmt.Sprintf(`{"media_type":%q,"base64":%q}`, mediaType, data)
	}
	goodPicture = encode("png", 17)
	images := []string{
		labelled("image/jpeg", goodPicture),
		labelled("image/png", base64.StdEncoding.EncodeToString([]byte("<svg/>"))),
		labelled("image/png", goodPicture[:60]),
		labelled("image/png", encode("png", 8001)),
		labelled("image/png", encode("png", 2001)),
		labelled("image/gif", encode("gif", 16)),
	}
	images = append(images, slices.Repeat([]string{labelled("image/png", encode("png", 16))}, 20)...)
	return strings.Join([]string{
		`{"format":"session-absorb","version":1,"session":{"source":"codex","session_id":"a",` +
			`"title":"Awkward","cwd":"/p"}}`,
		`{"turn":{"role":"user","text":"Look at these","images":[` + strings.Join(images, ",") + `]}}`,
		`{"turn":{"role":"assistant","text":"Asking a helper.","calls":[` +
			`{"id":"c1","name":"spawn_agent","namespace":"collaboration","kind":"subagent","status":"ok",` +
			`"input":"{\"message\":\"half \\ud83d\"}","output":"started"},` +
			`{"id":"c2","name":"sleep","kind":"other","status":"refused","feedback":"Never wait",` +
			`"input":"{}","output":"no"}]}}`,
		`{"end":{"turns":2}}`,
	}, "\n"), goodPicture
}

// The mock fails the test if it has to refuse a request.
func TestTransferWritesOnlyWhatTheAPITakes(t *testing.T) {
	each(t, clisAndRing, func(w *world, to *cli) {
		export, picture := w.awkwardExport()
		var moved transferred
		printed := w.feed(export, w.product, "transfer", "--file", "-", "--to", to.name, "--target-cwd", ".", "--json")
		w.must(json.Unmarshal([]byte(printed), &moved))
		request := w.followUp(to, moved.ID, "Carry on")
		w.inOrder("the first request", request.Text(), "Look at these", "half ", "Never wait", "Carry on")
		if !slices.ContainsFunc(request.Parts(mock.Image), func(p mock.Part) bool { return p.Text == picture }) {
			w.t.Error("the relabelled image was not sent")
		}
		if sent := request.Body.Get(`input.#(name=="spawn_agent").namespace`).Str; to == codex &&
			sent != "collaboration" {
			w.t.Errorf("spawn_agent was sent in the namespace %q", sent)
		}
		// The marks outlast the CLI's own handling of the session.
		w.contains("the copy", w.sa("export", moved.ID), `"status":"refused"`, `"feedback":"Never wait"`,
			`"collaboration"`)
	})
}
