//go:build realcli

package realcli

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"time"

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

// What is said in the session made by eventfulSession, in order.
const (
	shipTitle       = "Shipping rules"
	shipGoal        = "Plan the shipping rules"
	shipCompacted   = "Zones first, then rates."
	shipSurvey      = "Survey the zones and the rates"
	shipThought     = "Two files can be read at once."
	shipZones       = "zone-one is the mainland"
	shipRates       = "flat-rate is five euros"
	shipMissingLine = "a line that is not there"
	shipSurveyed    = "The survey is done, but the edit failed."
	shipImage       = "Describe the map"
	shipDescribed   = "The map is all black."
	shipImport      = "Run the slow import"
	shipSlowCommand = "sh slow-import.sh"
	shipRewound     = "Store the rates in MongoDB"
	shipRewoundDone = "MongoDB it is."
	shipLast        = "Keep the rates in a text file"
	shipVerdict     = "A text file will do."
)

// eventfulSession has the real CLI record a compaction, parallel calls, a failed
// edit, an image, an interrupted call and a rewind. It returns the image as the
// model received it.
func (w *world) eventfulSession(c *cli) (picture string) {
	w.t.Helper()
	w.model.Name(shipGoal, shipTitle)
	w.model.Name(shipLast, shipTitle)
	term := w.start(c, c.unattended...)
	w.model.On(shipGoal, mock.Step{Text: shipCompacted})
	term.say(shipGoal)
	term.say("Start with Europe")
	term.submit(c.compact)
	term.waitFor(c.compacted)

	term.survey()
	picture = term.showImage()
	term.interruptCall()

	w.model.On(shipRewound, mock.Step{Text: shipRewoundDone})
	term.say(shipRewound)
	c.rewind(term)
	w.waitUntil("the rewind", func() bool { return !term.shows(shipRewoundDone) && term.shows(shipRewound) })
	term.press("C-u")
	w.model.On(shipLast, mock.Step{Text: shipVerdict})
	last := term.say(shipLast)[0].Text()
	w.inOrder("the source's last request", last, mock.GeneratedSummary, shipSurvey, shipImage, shipLast)
	w.lacks("the source's last request", last, shipCompacted, "MongoDB")
	term.quit()
	if c == gemini { // which names a session when it next starts
		w.run(c.name, "--list-sessions")
	}
	return picture
}

// survey makes two calls at once, and then an edit that fails.
func (term *terminal) survey() {
	w, c := term.w, term.cli
	w.t.Helper()
	rates := w.inProject("rates.txt")
	w.write(w.inProject("zones.txt"), shipZones+"\n")
	w.write(rates, shipRates+"\n")
	w.model.On(shipSurvey,
		mock.Step{Think: shipThought, Calls: []mock.Call{c.shell("cat zones.txt"), c.read(rates)}},
		mock.Do(c.edit(rates, shipMissingLine, "free")),
		mock.Step{Text: shipSurveyed})
	w.contains("the parallel results", term.say(shipSurvey)[1].Text(mock.User), shipZones, shipRates)
	w.contains("the file after a failed edit", w.read(rates), shipRates)
}

func (term *terminal) showImage() (base64 string) {
	w := term.w
	w.t.Helper()
	var data bytes.Buffer
	w.must(png.Encode(&data, image.NewGray(image.Rect(0, 0, 16, 16))))
	path := w.inProject("map.png")
	w.write(path, data.String())
	steps := []mock.Step{mock.Do(term.cli.read(path)), {Text: shipDescribed}}
	if !term.cli.ignoresImages {
		steps = steps[1:]
		term.pasteAs(path, "[Image")
	}
	w.model.On(shipImage, steps...)
	requests := term.turn(func() {
		term.paste(shipImage)
		term.enter()
	})
	images := requests[len(requests)-1].Parts(mock.Image)
	if len(images) != 1 {
		w.t.Fatalf("%s sent %d images, want 1", term.cli.name, len(images))
	}
	return images[0].Text
}

func (term *terminal) interruptCall() {
	w := term.w
	w.t.Helper()
	w.write(w.inProject("slow-import.sh"), "touch started\nexec tail -f started\n")
	w.model.On(shipImport, mock.Do(term.cli.shell(shipSlowCommand)))
	term.submit(shipImport)
	w.waitUntil("the slow command to start", func() bool {
		_, err := os.Stat(w.inProject("started"))
		return err == nil
	})
	// Not press, which would wait out the spinner: OpenCode forgets a first Escape after five seconds.
	term.settle()
	for _, key := range term.cli.interrupt {
		w.tmux("send-keys", "-t", term.pane, key)
		time.Sleep(500 * time.Millisecond)
	}
	term.waitIdle()
}
