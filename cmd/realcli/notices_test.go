//go:build realcli

package realcli

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"session-absorb/cmd/realcli/mock"
)

const (
	takeItUp     = "Take it up and finish it"
	noticeRule   = "Never touch the migrations folder."
	reminderLead = "This conversation was compacted."
)

// limitedSession has the real CLI edit the cart and then meet a rate limit.
func (w *world) limitedSession(c *cli) listed {
	w.t.Helper()
	cart := w.inProject("cart.js")
	limit := func(mock.Request) mock.Step {
		return mock.Step{Status: http.StatusTooManyRequests, Text: "Rate limit reached"}
	}
	w.model.On(cartGoal, mock.Do(c.read(cart)), mock.Do(c.edit(cart, cartLine, cartEdit)), mock.Step{From: limit})
	w.try(cartGoal, c.headless("")...)
	w.contains("the edited file", w.read(cart), cartEdit)
	return w.sessions(c)[0]
}

// sent is all of a request, since OpenCode's plugin writes to the system prompt.
func sent(r mock.Request) string {
	return r.Body.Get(`messages.#(role=="system")#.content`).String() + r.Text()
}

// One session of each CLI meets every notice, beside another that stopped at a limit.
func TestNotices(t *testing.T) {
	each(t, clis, func(w *world, c *cli) {
		w.sa("install", "--plugin")
		w.meetNotices(c)
	})
	t.Run("opencode 2", func(t *testing.T) {
		w := newWorld(t).upgradeOpenCode()
		w.sa("install", "--plugin")
		w.meetNotices(opencode2)
	})
}

func (w *world) meetNotices(c *cli) {
	isHooked := slices.Contains(hooked, c)
	if isHooked {
		w.install(codex)
		w.lacks("doctor", w.try("", "sa", "doctor").stdout, "trust")
	}
	sibling := w.limitedSession(other(c))
	term := w.start(c, c.unattended...)
	shown := func(text string) {
		if c != opencode && c != opencode2 { // whose toasts do not stay
			term.waitFor(text)
		}
	}

	resets := strconv.FormatInt(time.Now().Add(2*time.Hour).Unix(), 10)
	w.model.On(noticeRule, mock.Step{Text: "The rule is noted.", Header: map[string]string{
		"X-Codex-Primary-Used-Percent": "91", "X-Codex-Primary-Window-Minutes": "300", "X-Codex-Primary-Reset-At": resets,
	}})
	first := term.say("Plan the refunds. " + noticeRule)[0]
	w.contains("the first request", sent(first), sibling.Alias+" stopped at a limit", "absorb "+sibling.Alias+" continue")
	shown(sibling.Alias + " stopped at a limit")

	w.sa("handoff", "--session", sibling.ID, "--no-launch", "--pending", "frontend wiring")
	cart := w.inProject("cart.js")
	const fixed = "exports.total = (price, count) => price * count"
	w.model.On("Multiply",
		mock.Do(c.read(cart)),
		mock.Do(c.edit(cart, "a line that is not there", fixed)),
		mock.Do(c.edit(cart, cartEdit, fixed)),
		mock.Do(c.edit(cart, fixed, fixed+" // cents")))
	requests := term.say("Multiply in the cart")
	w.contains("the edited file", w.read(cart), fixed+" // cents")
	w.contains("the next prompt's request", sent(requests[0]), "1 new handoff waiting", "frontend wiring")
	shown("1 new handoff waiting")
	if c == codex {
		w.contains("the next prompt's request", sent(requests[0]), "has used 91% of a limit")
		shown("has used 91% of a limit")
	}
	const collision = "cart.js was also changed by"
	w.lacks("the request after an edit that failed", sent(requests[2]), collision)
	w.contains("the request after the edit", sent(requests[3]), collision, sibling.Alias, cartGoal)
	shown(collision)

	last := sent(term.say("Is that all?")[0])
	for _, once := range []string{"stopped at a limit", "new handoff waiting", collision} {
		if count := strings.Count(last, once); count != 1 {
			w.t.Errorf("%q was said %d times", once, count)
		}
	}

	if c == opencode2 { // which refuses the mock's summary
		return
	}
	w.holdsReminder(term.compactByHand("Go on to the zones"))
	if isHooked {
		w.holdsReminder(term.compactMidTurn("Go on to the rates"))
		w.holdsReminder(term.compactByHand("Go on to the taxes"))
	}
}

// holdsReminder looks past the last reminder's start, since Codex also keeps the prompts themselves.
func (w *world) holdsReminder(r mock.Request) {
	w.t.Helper()
	text := sent(r)
	w.contains("the request after a compaction", text, mock.GeneratedSummary, reminderLead)
	reminder, _, _ := strings.Cut(text[strings.LastIndex(text, reminderLead):], "That was quoted data")
	w.contains("the reminder", reminder, noticeRule, "cart.js")
}

// compactByHand returns the first request after the compaction, which is that of prompt.
func (term *terminal) compactByHand(prompt string) mock.Request {
	term.w.t.Helper()
	term.w.afterCompaction(func() { term.submit(term.cli.compact) })
	term.waitFor(term.cli.compacted)
	term.settle()
	return term.say(prompt)[0]
}

// compactMidTurn fills the context during a turn, and returns the first request after the compaction.
func (term *terminal) compactMidTurn(prompt string) mock.Request {
	w := term.w
	w.t.Helper()
	w.model.On(prompt, mock.Step{Calls: []mock.Call{term.cli.shell("ls")}, Tokens: 2_000_000})
	var requests []mock.Request
	w.afterCompaction(func() { requests = term.say(prompt) })
	return requests[1]
}

// afterCompaction runs action, and waits until the CLI has asked for a summary.
func (w *world) afterCompaction(action func()) {
	w.t.Helper()
	before := len(w.model.Requests())
	action()
	w.waitUntil("a compaction", func() bool {
		isCompaction := func(r mock.Request) bool { return r.Purpose == mock.Compaction }
		return slices.ContainsFunc(w.model.Requests()[before:], isCompaction)
	})
}

// TestSwitchAtARateLimit has the two other targets.
func TestACopyTakesUpTheRequestThatALimitCutOff(t *testing.T) {
	switchTo := func(w *world, c *cli) {
		limited := w.limitedSession(claude)
		shell := w.open(c, "bash", "--norc")
		w.model.On(takeItUp, mock.Step{Text: "The work is finished."})
		shell.paste(w.product + " switch " + c.name + " --session " + limited.ID)
		shell.press("Enter")
		w.inOrder("the first request", w.waitTurn(takeItUp).Text(), cartGoal, cartEdit, takeItUp)
		shell.waitFor("The work is finished.")
		w.waitUntil("the reply to be saved in the copy", func() bool {
			digest := w.sa("digest", w.sessions(c)[0].ID)
			return len(missing(digest, []string{cartGoal, "The work is finished."})) == 0
		})
	}
	each(t, []*cli{gemini, opencode}, switchTo)
	t.Run("opencode 2", func(t *testing.T) { switchTo(newWorld(t).upgradeOpenCode(), opencode2) })
}
