//go:build realcli

package realcli

import (
	"strings"
	"testing"

	"session-absorb/cmd/realcli/mock"
)

// waitTitle waits until the CLI has saved title in the file where it keeps titles.
func (w *world) waitTitle(c *cli, of listed, title string) {
	w.t.Helper()
	file := of.Path
	if c == codex {
		file = w.inHome(".codex/session_index.jsonl")
	}
	w.waitUntil("the title "+title, func() bool { return strings.Contains(w.try("", "cat", file).stdout, `"`+title+`"`) })
}

// pickerOf returns the CLI's own list of sessions, once it shows title.
func (w *world) pickerOf(c *cli, title string) *terminal {
	w.t.Helper()
	term := w.start(c)
	term.submit(c.picker)
	term.waitFor(title)
	return term
}

func TestAliasJoinsTheTitle(t *testing.T) {
	each(t, hooked, func(w *world, c *cli) {
		w.install(c)
		term := w.start(c)
		first := term.say("Tidy the imports")[0]
		self := w.sessions(c)[0]
		w.contains("the first request", first.Text(), self.Alias)
		term.waitFor(self.Alias)

		w.waitTitle(c, self, mock.GeneratedTitle)
		term.say("Sort them too")
		tagged := "[" + self.Alias + "] " + mock.GeneratedTitle
		w.waitTitle(c, self, tagged)
		w.pickerOf(c, tagged)

		term.submit("/rename Import chores")
		w.waitTitle(c, self, "Import chores")
		term.quit()
		term = w.start(c, c.resume(self.ID)...)
		term.say("Group them")
		term.say("And drop the unused ones")
		term.quit()
		w.lacks("the picker after a rename", w.pickerOf(c, "Import chores").screen(), mock.GeneratedTitle)
	})
}

// Context from Gemini CLI's start hook would damage the prompt, so the model is told with the prompt.
func TestGeminiHookShowsTheAlias(t *testing.T) {
	w := newWorld(t)
	w.install()
	w.sa("handoff", "--session", w.failingSession(claude), "--no-launch", "--pending", "frontend wiring")
	term := w.start(gemini)
	term.waitFor("/inbox")
	first := term.say("Tidy the imports")[0]
	self := w.sessions(gemini)[0]
	w.contains("the first request", first.Text(), self.Alias, "frontend wiring")
	term.waitFor(self.Alias)
	term.quit()
	w.inOrder("a headless resume", w.followUp(gemini, self.ID, "Sort them too").Text(mock.User), "Tidy the imports", "Sort them too")
}
