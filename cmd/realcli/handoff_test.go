//go:build realcli

package realcli

import (
	"path/filepath"
	"testing"

	"session-absorb/cmd/realcli/mock"
)

// handedOff is a handoff as the product lists it.
type handedOff struct {
	Status    string
	BriefPath string `json:"brief_path"`
}

func (w *world) onlyHandoff() handedOff {
	w.t.Helper()
	all := saJSON[[]handedOff](w, "inbox", "--show-all")
	if len(all) != 1 {
		w.t.Fatalf("%d handoffs were saved, want 1", len(all))
	}
	return all[0]
}

func TestHandoffInboxAck(t *testing.T) {
	const line = `handoff --no-launch --target-cwd "$(pwd)" --done "API routes done" --pending "frontend wiring" --blocked "Stripe key"`
	for _, pair := range [][2]*cli{{claude, claude}, {codex, claude}, {claude, codex}} {
		from, to := pair[0], pair[1]
		t.Run(from.name+" to "+to.name, func(t *testing.T) {
			w := newWorld(t)
			w.install(from, to)
			evening := w.start(from, from.resume(w.failingSession(from))...)
			got := evening.command(line)
			w.contains("the sender's request", got, filepath.Base(w.onlyHandoff().BriefPath))
			evening.quit()

			morning := w.start(to)
			w.contains("a new session's first request", morning.say("Good morning")[0].Text(mock.System), to.skill+"inbox")
			got = morning.command("inbox")
			w.inOrder("the brief", got, "API routes done", "frontend wiring", "Stripe key", cartVerdict)
			waiting := w.onlyHandoff().Status

			morning.command(`ack 1 --note "on it"`)
			if status := w.onlyHandoff().Status; status == waiting {
				t.Errorf("the handoff is still %q after ack", status)
			}
			w.contains("the sender's view", w.sa("inbox", "--show-all"), w.sessions(to)[0].Alias, "on it")
			w.lacks("git status", w.run("git", "status", "--porcelain"), ".session-absorb")
		})
	}
}

// awkwardFlags are awkwardNotes as a user types them. A shell would create files.
const awkwardFlags = `--done "it's \"done\", mostly; touch ran-1" --pending "$(touch ran-2) and ` + "`touch ran-3`" + `" --blocked "the 🔑 key"`

var awkwardNotes = []string{`it's "done", mostly; touch ran-1`, "$(touch ran-2) and `touch ran-3`", "the 🔑 key"}

func (w *world) ranNothing() {
	w.t.Helper()
	if ran := w.run("find", w.root, "-name", "ran-*"); ran != "" {
		w.t.Fatalf("a note was run as a command, which created:\n%s", ran)
	}
}

func TestNotesArriveUnchanged(t *testing.T) {
	each(t, hooked, func(w *world, c *cli) {
		w.install(c)
		term := w.start(c)
		term.say("Tidy the imports")
		term.command("handoff --no-launch " + awkwardFlags + " --done 'line one\nline two'")
		saved := saJSON[[]struct{ Done, Pending, Blocked []string }](w, "inbox", "--show-all")[0]
		w.equal("done", saved.Done, awkwardNotes[0], "line one\nline two")
		w.equal("pending", saved.Pending, awkwardNotes[1])
		w.equal("blocked", saved.Blocked, awkwardNotes[2])
		w.contains("the receiver's request", w.start(c).command("inbox"), awkwardNotes...)
		w.ranNothing()
	})
}

func TestHandoffInsideCodexSandboxFails(t *testing.T) {
	w := newWorld(t)
	w.install()
	w.model.On("Hand this off", mock.Do(codex.shell("sa handoff --no-launch --pending wiring; echo exit=$?")))
	_, requests := w.headless(codex, "", "Hand this off")
	w.contains("the command's output", requests[1].Parts(mock.Result)[0].Text, "exit=2", "sandbox")
	if briefs, _ := filepath.Glob(w.inProject(".session-absorb/briefs/*.md")); len(briefs) > 0 {
		t.Errorf("a handoff that was not saved left %q", briefs)
	}
}
