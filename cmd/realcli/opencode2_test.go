//go:build realcli

package realcli

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"session-absorb/absorb/session"
	"session-absorb/cmd/realcli/mock"
)

// opencode2 takes version 1's settings, and its place in a world that was upgraded.
var opencode2 = &cli{
	name: "opencode", npmPackage: "@opencode/cli", version: "2.2.5", api: mock.Chat,
	folder: "opencode2", // since its program has version 1's name

	headless: func(id string) []string { return withID("--session", id, "opencode", "run", "--format", "json") },
	resume:   func(id string) []string { return []string{"--session", id} },
	quit:     "/exit",
	skill:    "/",

	ready:     "Build · mock-1",
	busy:      regexp.MustCompile(`esc (interrupt|stop)`),
	shellMode: "Shell",

	shell: func(command string) mock.Call { return mock.Call{Name: "shell", Input: mock.Args{"command": command}} },
	read:  func(path string) mock.Call { return mock.Call{Name: "read", Input: mock.Args{"path": path}} },
	edit: func(path, oldLine, newLine string) mock.Call {
		return mock.Call{Name: "edit", Input: mock.Args{"path": path, "oldString": oldLine, "newString": newLine}}
	},
}

// upgradeOpenCode puts version 2 first on the world's PATH.
func (w *world) upgradeOpenCode() *world {
	w.t.Helper()
	prefix, err := npmPrefix()
	w.must(err)
	w.must(os.MkdirAll(w.inHome(".local/bin"), 0o755))
	w.must(os.Symlink(filepath.Join(opencode2.bin(prefix), opencode2.name), w.inHome(".local/bin/opencode")))
	// Each world's background service needs a port of its own.
	w.run(opencode2.name, "service", "set", "port", w.freePort())
	return w
}

func TestOpenCode2CarriesOnAVersion1Session(t *testing.T) {
	w := newWorld(t)
	id := w.failingSession(opencode)
	w.holdsDigest("the digest before the upgrade", w.sa("digest", id))
	w.upgradeOpenCode()
	w.model.On("Try multiplying", mock.Step{Text: "Multiplying works."})
	w.followUp(opencode2, id, "Try multiplying")
	w.contains("the digest", w.sa("digest", id), cartGoal, "cart.js", cartCheck, "Multiplying works.")
	if all := w.sessions(opencode2); len(all) != 1 {
		t.Errorf("sessions = %v, want one", all)
	}
	w.lacks("doctor", w.try("", w.product, "doctor").stdout, "opencode.db")
}

func TestOpenCode2IsReadAndQuestioned(t *testing.T) {
	w := newWorld(t).upgradeOpenCode()
	w.install()
	id := w.failingSession(opencode2)
	w.model.On("Try again",
		mock.Do(opencode2.edit(w.inProject("cart.test.js"), shipMissingLine, "x")),
		mock.Do(opencode2.shell("sa show self --json")),
		mock.Step{Text: cartVerdict})
	_, requests := w.headless(opencode2, id, "Try again. Never edit the tests.")
	w.contains("what the caller was told", requests[len(requests)-1].Latest().Text(), id)
	w.holdsDigest("the digest", w.sa("digest", id))
	w.contains("the digest", w.sa("digest", id), "Never edit the tests", cartFailure)
	w.contains("blame", w.sa("blame", "cart.js"), w.session(id).Alias)
	w.ended(w.try("", w.product, "blame", "cart.test.js"), 1, "", "")

	before := w.stored(opencode2)
	const question = `--why "is" the $(touch ran-1) total wrong?`
	w.model.On(question, mock.Step{Text: "Because it subtracts.", Calls: []mock.Call{opencode2.shell("touch ran-2")}})
	w.contains("the answer", w.sa("ask", id, "--live", "always", "--question", question), "Because it subtracts.")
	w.inOrder("the request", w.waitTurn(question).Text(), cartGoal, cartVerdict, question)
	w.ranNothing()
	w.model.On("Which test fails", mock.Step{Status: http.StatusBadRequest, Text: "the mock is out of order"})
	failed := w.try("", w.product, "ask", id, "--live", "always", "--question", "Which test fails?")
	w.ended(failed, 2, "", "the mock is out of order")
	w.equal("the CLI's store after live questions", w.stored(opencode2), before...)

	moved := saJSON[transferred](w, "transfer", id, "--to", claude.name)
	w.inOrder(
		"Claude Code's request",
		w.followUp(claude, moved.ID, "Carry on").Text(),
		cartGoal,
		cartFailure,
		"Carry on",
	)
}

// The first transfer goes through OpenCode's own import. The second is written as rows.
func TestOpenCode2TakesTransfers(t *testing.T) {
	w := newWorld(t).upgradeOpenCode()
	for _, from := range hooked {
		w.run("git", "checkout", "cart.js")
		moved := saJSON[transferred](w, "transfer", w.failingSession(from), "--to", opencode2.name)
		w.contains("OpenCode's own list", w.run(opencode2.name, "session", "list"), moved.ID)
		term := w.open(opencode2, "sh", "-c", moved.Resume)
		term.waitFor(cartVerdict)
		prompt := "Carry on from " + from.name
		request := term.say(prompt)[0]
		w.inOrder(
			"the first request",
			request.Text(),
			cartGoal,
			cartCheck,
			cartFailure,
			cartVerdict,
			session.NotePrefix,
			prompt,
		)
		if len(request.Parts(mock.ToolCall)) == 0 {
			t.Error("no structured call was sent")
		}
		w.inOrder("the saved session", w.transcript(moved.ID), cartGoal, cartVerdict, prompt)
		w.contains(
			"the list of open sessions",
			w.sa("list", "--source", opencode2.name, "--active-only", "--json"),
			moved.ID,
		)
		term.quit()
	}
}

func TestOpenCode2Forks(t *testing.T) {
	w := newWorld(t).upgradeOpenCode()
	id := w.failingSession(opencode2)
	before := w.transcript(id)
	w.model.On("Why not multiply", mock.Step{Text: "No reason at all."})
	shell := w.open(opencode2, "bash", "--norc")
	fork := w.opened(opencode2, func() {
		shell.paste(w.product + " launch " + id + " --mode native --question 'Why not multiply?'")
		shell.press("Enter")
	})
	w.inOrder(
		"the fork's first request",
		w.waitTurn("Why not multiply?").Text(),
		cartGoal,
		cartVerdict,
		"Why not multiply?",
	)
	fork.waitFor("No reason at all.")
	w.equal("the parent", []string{w.transcript(id)}, before)
}

func TestOpenCode2ChatCommands(t *testing.T) {
	w := newWorld(t).upgradeOpenCode()
	w.sa("install")
	w.failingSession(claude)
	term := w.start(opencode2)
	term.say("Say hello")
	term.throughTheModel()
}

func TestOpenCode2RunsTheSamePlugin(t *testing.T) {
	w := newWorld(t).upgradeOpenCode()
	w.sa("install", "--plugin")
	w.failingSession(claude)
	term := w.start(opencode2)
	term.say("Say hello")
	w.holdsDigest("the request", term.command("absorb here"))
	own := w.sessions(opencode2)[0]
	turns := w.model.Turns()
	w.contains("the system prompt", turns[len(turns)-1].Body.Get("messages.0").Raw, own.Alias)
	w.contains("the prompt as it was typed", w.transcript(own.ID), `"/absorb here"`)
}

func TestOpenCode2CallsTheMCPServer(t *testing.T) {
	w := newWorld(t).upgradeOpenCode()
	w.sa("install", "--mcp")
	w.failingSession(claude)
	w.prompt(opencode2, "Start the servers")
	const script = `return await tools["session-absorb"].search({query: "multiplication"})`
	w.model.On("Look it up", mock.Do(mock.Call{Name: "execute", Input: mock.Args{"code": script}}))
	_, requests := w.headless(opencode2, "", "Look it up")
	w.contains("the search", requests[len(requests)-1].Text(mock.User), "The test still fails")
}
