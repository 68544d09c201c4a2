//go:build realcli

package realcli

import (
	"regexp"
	"strings"
	"testing"

	"session-absorb/cmd/realcli/mock"
)

var cline = &cli{
	name: "cline", npmPackage: "cline", version: "3.0.76", folder: "cline", api: mock.Chat,
	configure: func(w *world) {
		w.env = append(w.env, "CLINE_NO_AUTO_UPDATE=1", "CLINE_TELEMETRY_DISABLED=1",
			"CLINE_DISABLE_CLINE_PASS_NOTICE=1", "CLINE_HUB_PORT="+w.freePort())
		w.run("cline", "auth", "-p", "openai-compatible", "-k", "dummy", "-m", "mock-1", "-b", w.url+"/v1")
	},

	quit:  "/exit",
	skill: "/",
	ready: "Auto-approve",
	busy:  regexp.MustCompile(`esc to cancel`),

	shell: func(command string) mock.Call {
		return mock.Call{Name: "run_commands", Input: mock.Args{"commands": []string{command}}}
	},
	mcp: func(tool string, input mock.Args) mock.Call {
		return mock.Call{Name: "session-absorb__" + tool, Input: input}
	},
	edit: func(path, oldLine, newLine string) mock.Call {
		return mock.Call{Name: "editor", Input: mock.Args{"path": path, "old_text": oldLine, "new_text": newLine}}
	},
}

// Cline starts slowly, so one world serves every step.
func TestCline(t *testing.T) {
	w := newWorld(t).add(cline)
	w.sa("install", "--mcp")
	w.model.On(cartGoal,
		mock.Do(cline.edit(w.inProject("cart.js"), cartLine, cartEdit)),
		mock.Do(cline.edit(w.inProject("cart.test.js"), shipMissingLine, "x")),
		mock.Do(cline.shell(cartCheck)),
		mock.Step{Text: cartVerdict})
	w.run(cline.name, "--act", "--auto-approve", "true", cartGoal+". Never edit the tests.")
	cart := w.sessions(cline)[0]

	w.step("digest", func(w *world) {
		digest := w.sa("digest", cart.ID)
		w.holdsDigest("the digest", digest)
		w.contains("the digest", digest, "In ~/shop", "M cart.js", "FAIL", cartFailure,
			"An edit to cart.test.js failed", "Never edit the tests")
		w.lacks("the digest", digest, "M cart.test.js", "user_input")
		w.contains("blame", w.sa("blame", "cart.js"), cart.Alias)
		w.ended(w.try("", w.product, "blame", "cart.test.js"), 1, "", "")
	})
	w.step("resume", func(w *world) {
		term := w.open(cline, w.product, "resume", cart.ID)
		term.waitFor(cartVerdict)
		w.model.On("Look it up",
			mock.Do(cline.mcp("search", mock.Args{"query": "multiplication"})), mock.Step{Text: "Looked it up."})
		requests := term.say("Look it up")
		w.inOrder("the request after a resume", requests[0].Text(), cartGoal, cartVerdict, "Look it up")
		w.contains("the MCP tool's result", requests[1].Latest().Text(mock.User), cart.Alias, "The test still fails")
		w.contains("the digest", w.sa("digest", cart.ID), "Looked it up.")

		// A rewind starts a new session.
		w.model.On(shipRewound, mock.Step{Text: shipRewoundDone})
		term.say(shipRewound)
		term.submit("/undo")
		term.waitFor("Restore to Checkpoint")
		term.press("Enter")
		term.answer("Restore chat only", "Enter")
		w.waitUntil("the rewind", func() bool { return !term.shows(shipRewoundDone) })
		term.press("C-u")
		term.say(shipLast)
		term.quit()
		rewound := w.sessions(cline)[0].ID
		w.contains("the digest", w.sa("digest", rewound), cartGoal, shipLast, cart.Alias)
		w.lacks("the turns", w.transcript(rewound), "MongoDB")
	})
	// In a chat, the model is offered the skill as a tool.
	w.step("absorb here", func(w *world) {
		w.model.On("/absorb here",
			mock.Do(mock.Call{Name: "skills", Input: mock.Args{"skill": "absorb", "args": "here"}}),
			mock.Do(cline.shell("sa chat absorb here")))
		term := w.start(cline)
		requests := term.say("/absorb here")
		offered := requests[0].Body.Get(`tools.#(function.name=="skills").function.description`).Str
		if count := strings.Count(offered, " absorb"); count != 1 {
			w.t.Errorf("the skill is offered %d times: %s", count, offered)
		}
		w.contains("the skill", requests[1].Latest().Text(mock.User), "sa chat absorb")
		w.holdsDigest("the command's output", requests[2].Latest().Text(mock.User))
		term.quit()
		w.contains("what it inherited", w.sa("digest", w.sessions(cline)[0].ID), "Never edit the tests")
	})
	// Unattended, Cline puts the skill's text in place of its name.
	w.step("a command without a terminal", func(w *world) {
		finish := mock.Call{Name: "submit_and_exit", Input: mock.Args{"summary": "Nothing waits.", "verified": true}}
		w.model.On("sa chat inbox", mock.Do(finish))
		w.run(cline.name, "--yolo", "/inbox all of it")
		turns := w.transcript(w.sessions(cline)[0].ID)
		w.inOrder("the turns", turns, "/inbox all of it", "Nothing waits.")
		w.lacks("the turns", turns, "sa chat", "[SYSTEM]")
	})
	w.step("launch", func(w *world) {
		w.open(cline, w.product, "launch", cart.ID, "--to", cline.name)
		first := w.waitRequest("a request to read a brief", func(r mock.Request) bool {
			return readBrief.MatchString(r.Text(mock.User))
		})
		w.contains("the brief", w.read(readBrief.FindStringSubmatch(first.Text(mock.User))[1]), cartGoal, cartCheck)
	})
}
