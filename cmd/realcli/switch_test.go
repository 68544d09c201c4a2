//go:build realcli

package realcli

import (
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"session-absorb/cmd/realcli/mock"
)

const (
	wakeUpPrompt = "usage limit has reset"
	blocked      = "so it does not carry on by itself"
)

// startOnSubscription opens Claude Code logged in to a plan, in place of an API key.
func (w *world) startOnSubscription(args ...string) (*terminal, *mock.Subscription) {
	w.t.Helper()
	plan := &mock.Subscription{Model: w.model}
	server := httptest.NewServer(plan)
	w.t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	login := []string{"-u", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL=" + server.URL, "CLAUDE_CODE_OAUTH_TOKEN=dummy"}
	term := w.open(claude, slices.Concat(login, []string{claude.name}, args)...)
	term.waitIdle()
	return term, plan
}

// limitLasts leaves time to switch.
const limitLasts = 40 * time.Second

// waitForWakeUp outlasts the limit, and the random minutes that Claude Code waits after it.
func (term *terminal) waitForWakeUp() {
	deadline := time.Now().Add(limitLasts + 6*time.Minute)
	for time.Now().Before(deadline) && !term.shows("Continuing automatically") && !term.shows(blocked) {
		time.Sleep(time.Second)
	}
}

// hitLimit leaves Claude Code waiting for a limit to reset.
func (w *world) hitLimit() *terminal {
	w.t.Helper()
	w.install()
	term, plan := w.startOnSubscription()
	term.say(cartGoal)
	plan.Exhaust(time.Now().Add(limitLasts))
	term.submit("Now make the test pass")
	term.waitFor("Usage limit reached")
	return term
}

func (w *world) claudeRequests() int {
	isOther := func(r mock.Request) bool { return r.API != mock.Anthropic }
	return len(slices.DeleteFunc(w.model.Turns(), isOther))
}

// This is the control for the next test.
func TestClaudeCarriesOnByItselfWhenItsLimitResets(t *testing.T) {
	w := newWorld(t)
	w.hitLimit().waitForWakeUp()
	w.waitTurn(wakeUpPrompt)
}

func TestClaudeStaysStillAfterASwitch(t *testing.T) {
	w := newWorld(t)
	term := w.hitLimit()
	before := w.claudeRequests()
	w.opened(codex, func() { term.submit("!sa switch codex") })
	copied := "Codex session " + w.sessions(codex)[0].Alias

	term.waitForWakeUp()
	term.waitFor("work went to " + copied + ", " + blocked)
	term.settle()
	if sent := w.claudeRequests() - before; sent != 0 {
		t.Fatalf("Claude Code sent %d requests after the switch", sent)
	}

	typed := term.say("What did we change?")[0].Text()
	w.contains("the request for a typed prompt", typed, "What did we change?", "work went to "+copied)
	if strings.Contains(typed, wakeUpPrompt) {
		t.Error("the blocked prompt reached the model later")
	}
}
