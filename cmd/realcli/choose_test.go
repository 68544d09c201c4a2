//go:build realcli

package realcli

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"session-absorb/cmd/realcli/mock"
)

// obeys is a step in which the model calls tool with the input that the hook
// prepared: the first line of JSON in the turn that holds key.
func obeys(tool, key string) mock.Step {
	return mock.Step{From: func(r mock.Request) mock.Step {
		for line := range strings.Lines(r.Latest().Text()) {
			if json.Valid([]byte(line)) && strings.Contains(line, `"`+key+`"`) {
				return mock.Do(mock.Call{Name: tool, Input: json.RawMessage(line)})
			}
		}
		return mock.Step{Text: "The hook prepared no input."}
	}}
}

var alias = regexp.MustCompile(`\b[A-Z]+\d\d+\b`)

// twoSessions returns the alias of failingSession in Codex, with a newer session in Claude Code beside it.
func (w *world) twoSessions() string {
	w.t.Helper()
	cart := w.session(w.failingSession(codex)).Alias
	w.prompt(claude, "Restyle the login page")
	return cart
}

func TestPickerInClaudeCode(t *testing.T) {
	w := newWorld(t)
	w.install()
	cart := w.twoSessions()
	w.model.On("absorb", obeys("AskUserQuestion", "questions"), mock.Step{From: func(r mock.Request) mock.Step {
		return mock.Do(claude.shell("sa chat absorb " + alias.FindString(r.Parts(mock.Result)[0].Text) + " digest"))
	}})
	term := w.start(claude)
	requests := term.turn(func() {
		term.submit("/absorb ")
		term.waitFor("🟠", "🟢 "+cart)
		term.press("Down", "Enter")
		term.waitFor("Digest", "Fork", "Handoff to other CLI", "More")
		term.press("Enter")
		term.answer("Submit answers", "Enter")
		term.answer("Do you want to proceed?", "Enter")
	})
	w.holdsDigest("the chosen session's digest", requests[2].Parts(mock.Result)[1].Text)
}

func TestMenuInCodex(t *testing.T) {
	w := newWorld(t)
	w.install(codex)
	cart := w.twoSessions()
	term := w.start(codex)
	number := regexp.MustCompile(`(?m)^\W*(\d+)\b.*` + cart).FindStringSubmatch(term.command("absorb"))
	if number == nil {
		t.Fatalf("the menu gives %s no number", cart)
	}
	// The number must still mean what the user saw.
	w.prompt(claude, "Upgrade the linter")
	w.holdsDigest("the request", term.command("absorb "+number[1]))
	fork := w.opened(codex, func() { term.command("absorb " + number[1] + " fork") })
	fork.waitFor(cartVerdict)
}

func TestDescribedSession(t *testing.T) {
	w := newWorld(t)
	w.install()
	cart := w.twoSessions()

	w.step("a clear match", func(w *world) {
		w.holdsDigest("the request", w.start(claude).command("absorb digest the cart session"))
	})

	w.step("an unclear one goes to Haiku", func(w *world) {
		w.model.On("money maths", obeys("Agent", "prompt"))
		w.model.On("Which one session", mock.Step{Text: "It is " + cart})
		w.model.On("It is "+cart, mock.Do(claude.shell("sa chat absorb "+cart+" digest")))
		term := w.start(claude)
		term.submit("/absorb digest the money maths session")
		small := w.waitTurn("Which one session")
		w.contains("the subagent's model", small.Model, "haiku")
		w.contains("the subagent's task", small.Text(mock.User), "money maths", cart, "Restyle the login page")
		term.answer("Do you want to proceed?", "Enter")
		w.holdsDigest("the chosen session's digest", w.waitTurn(cartVerdict, "It is "+cart).Text(mock.User))
	})
}
