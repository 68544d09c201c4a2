//go:build realcli

package realcli

import (
	"testing"

	"session-absorb/cmd/realcli/mock"
)

func TestMCP(t *testing.T) {
	each(t, clisAndRing, func(w *world, c *cli) {
		w.sa("install", "--mcp")
		cart := w.session(w.failingSession(other(c))).Alias
		w.model.On("Look it up",
			mock.Do(c.mcp("search", mock.Args{"query": "multiplication"})),
			// The default is the newest other session, so the server must know its caller.
			mock.Do(c.mcp("digest", mock.Args{})))
		_, requests := w.headless(c, "", "Look it up")
		results := requests[len(requests)-1].Parts(mock.Result)
		if len(results) != 2 {
			w.t.Fatalf("%d results, want 2", len(results))
		}
		w.contains("the search", results[0].Text, cart, "The test still fails")
		w.holdsDigest("the digest", results[1].Text)
	})
}
