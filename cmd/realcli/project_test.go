//go:build realcli

package realcli

import (
	"os"
	"testing"

	"session-absorb/cmd/realcli/mock"
)

// Claude Code tells an MCP server its session only once, and the server outlives /clear.
func TestTheMCPCallerFollowsAClear(t *testing.T) {
	w := newWorld(t)
	w.sa("install", "--mcp")
	w.model.On("Who are you now", mock.Do(claude.mcp("show", mock.Args{"session": "self"})))
	term := w.start(claude, "--allowedTools", "mcp__session-absorb")
	term.say("Plan the refunds")
	term.submit("/clear")
	w.waitUntil("the screen to be cleared", func() bool { return !term.shows("Mock reply") })
	requests := term.say("Who are you now?")
	results := requests[len(requests)-1].Parts(mock.Result)
	sessions := w.sessions(claude)
	if len(results) != 1 || len(sessions) != 2 {
		t.Fatalf("%d results and %d sessions, want 1 and 2", len(results), len(sessions))
	}
	w.contains("the caller", results[0].Text, sessions[0].ID)
}

func TestASessionIsFoundAndResumedInItsRenamedFolder(t *testing.T) {
	each(t, []*cli{claude, codex}, func(w *world, c *cli) {
		id := w.prompt(c, "Plan the refunds")
		w.sa("list")
		renamed := w.inHome("store")
		w.must(os.Rename(w.project, renamed))
		w.project = renamed
		w.contains("the digest", w.sa("here"), "Plan the refunds", "~/store")
		w.contains("the command", w.sa("resume", "here", "--dry-run"), renamed, id)
		w.contains("the history", w.followUp(c, id, "Go on").Text(), "Plan the refunds")
	})
}
