package opencode

import (
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

// The homes in testdata were recorded against a mock model: home and tui-home
// with OpenCode 1.19.5, legacy-home with 1.1.53.
const (
	shop      = "/home/dev/shop"
	plainID   = "ses_d2c7e469effeMwz6LXy38sxaMD"
	fixID     = "ses_d2c7e27fdffeuUuaLTt8vs3cSV"
	undoID    = "ses_d2c7db0d0ffeSshnu2sbyyAA8v"
	compactID = "ses_d2c7d2d49ffee36VuO4LNceAUt"
	agentID   = "ses_d2c7e13e7ffe1BHcAp5eDHvFcA"
	childID   = "ses_d2c7e0dbcffeHpWrlAUsv0sgdK"
	legacyID  = "ses_d2c750fb2ffeLWXJ26VJJUEKsI"
	tuiID     = "ses_d2b4960b7ffewQyk8hFU9ZywXV"
)

func newProvider(env host.Env) provider.Provider { return New(env) }

func sample(t *testing.T, home, id string) *session.Session {
	t.Helper()
	return providertest.Read(t, New(host.At(providertest.Home(t, "testdata/"+home))), id)
}

func TestSampleHome(t *testing.T) {
	providertest.Run(t, providertest.Suite{
		New: newProvider, Home: "testdata/home",
		Noise: []string{"Called the Read tool", "<content>", "one small function", "MongoDB", "mongo.txt"},
		Sessions: map[string]providertest.Facts{
			plainID: {
				Title: "Cart overview",
				Cwd:   shop,
				Model: "mock-1",
				Stop:  session.Answered,
				Prompts: []string{
					`"What does cart.py do?"`,
					"Which currency does it use?",
				},
				LastReply: "None: the amounts are plain numbers.",
			},
			fixID: {
				Title:   "Fix cart discount",
				Cwd:     shop,
				Prompts: []string{"Fix the discount bug and make the test pass."},
				Calls:   8,
				Changed: []string{"CHANGELOG.md", "cart.py"},
				Tasks: []string{
					"completed: Fix the discount sign",
					"completed: Add a changelog",
					"pending: Handle negative totals",
				},
			},
			undoID: {
				Title: "Order database choice", Cwd: shop, Stop: session.Answered,
				Prompts: []string{"Pick a database for orders."}, LastReply: "Use SQLite for orders.",
			},
			compactID: {
				Title:     "Shipping rules",
				Cwd:       shop,
				Calls:     1,
				LastReply: "Gift wrap costs 2.",
				Prompts: []string{
					"Plan the shipping rules.",
					"When does free shipping start?",
					"What about returns?",
					"And gift wrap?",
				},
			},
			agentID: {
				Title: "Callers of total", Cwd: shop, Calls: 1,
				Prompts: []string{"Ask a subagent who calls total()."}, LastReply: "Only test_cart.py calls total().",
			},
		},
	})
}

func TestLegacyHome(t *testing.T) {
	providertest.Run(
		t,
		providertest.Suite{
			New:   newProvider,
			Home:  "testdata/legacy-home",
			Noise: []string{"New session"},
			Sessions: map[string]providertest.Facts{
				legacyID: {
					Title:   "Count the lines in cart.py.",
					Cwd:     shop,
					Stop:    session.Answered,
					Prompts: []string{"Count the lines in cart.py."},
					Calls:   2,
					Tasks:   []string{"completed: Count lines"},
					Outline: []string{
						"user: Count the lines in cart.py.",
						"assistant: [todowrite ok] [bash ok]",
						"assistant: cart.py has 2 lines.",
					},
				},
			},
		},
	)
}

func TestInteractiveHome(t *testing.T) {
	providertest.Run(
		t,
		providertest.Suite{New: newProvider, Home: "testdata/tui-home", Sessions: map[string]providertest.Facts{tuiID: {
			Stop:  session.RateLimited,
			Calls: 4,
			Prompts: []string{
				"Remove the cache",
				"Ask me",
				"/look the cart",
				"See the picture",
				"Sleep now",
				"Keep the log line",
				"Break now",
			},
			Outline: []string{
				"user: Remove the cache",
				"assistant: Removing. [bash refused]",
				"user: Ask me",
				"assistant: [question ok]",
				"assistant: Noted.",
				"user: /look the cart",
				"assistant: MOCK-OK",
				"user: See the picture",
				"assistant: [read ok]",
				"assistant: MOCK-OK",
				"user: Sleep now",
				"assistant: [bash interrupted]",
				"user (mid-turn): Keep the log line",
				"user: Break now",
			},
		}}},
	)
	s := sample(t, "tui-home", tuiID)
	calls := providertest.Calls(s.Turns)
	run := s.Shell[0]
	providertest.Equal(
		t,
		"choices",
		calls[1].Details().Choices,
		[]session.Choice{{Question: "Which store?", Answer: "Postgres"}},
	)
	providertest.Equal(t, "image", calls[2].Details().Images[0].Base64.Text()[:5], "iVBOR")
	providertest.Equal(t, "error", s.StopDetail, "Quota exceeded")
	providertest.Equal(
		t,
		"shell",
		[]any{len(s.Shell), run.After, run.Subject, run.Output.Text()},
		[]any{1, 5, "echo hi; exit 3", "hi\n"},
	)
}

func TestCommandsAndEdits(t *testing.T) {
	calls := providertest.Calls(sample(t, "home", fixID).Turns)
	failed := calls[1]
	passed := calls[6]
	providertest.Equal(
		t,
		"failed run",
		[]any{failed.Subject, failed.Status, failed.Exit},
		[]any{"python3 -B test_cart.py", session.Failed, 1},
	)
	providertest.Equal(
		t,
		"later run",
		[]any{passed.Status, passed.Exit, passed.Output.Text()},
		[]any{session.Succeeded, 0, "1 passed\n"},
	)
	providertest.Equal(t, "read", strings.HasPrefix(calls[2].Output.Text(), "1: def total"), true)
	providertest.Equal(t, "failed edit", calls[3].Status, session.Failed)
	providertest.Equal(t, "edit", calls[4].Changes[0].Operation, session.Modified)
	providertest.Equal(t, "new file", calls[5].Changes[0].Operation, session.Added)
}

func TestThoughtsAreCounted(t *testing.T) {
	providertest.Equal(t, "reasoning", sample(t, "home", plainID).Turns[1].Reasoning, 1)
}

func TestCompactionIsNotAnAnswer(t *testing.T) {
	outline := providertest.Outline(sample(t, "home", compactID).Turns)
	providertest.Equal(
		t,
		"last turns",
		outline[len(outline)-4:],
		[]string{
			"assistant: Returns are accepted for 30 days.",
			"summary: Shipping is a flat 5 per order and free from 50.",
			"user: And gift wrap?",
			"assistant: Gift wrap costs 2.",
		},
	)
}

func TestUndoWithASnapshotLeavesNoFiles(t *testing.T) {
	providertest.Equal(t, "rewound", sample(t, "home", undoID).Rewound, []session.Rewind{{After: 2, Turns: 3}})
}

func TestSubagentLiesInItsCall(t *testing.T) {
	call := providertest.Calls(sample(t, "home", agentID).Turns)[0]
	providertest.Equal(
		t,
		"call",
		[]any{call.Name, call.Subject, call.Output.Text()},
		[]any{"task", "Look around", "One caller: test_cart.py line 2."},
	)
	providertest.Equal(
		t,
		"its command",
		providertest.Calls(call.Details().Subagent)[0].Subject,
		"grep -n 'total(' *.py",
	)
	child := sample(t, "home", childID)
	providertest.Equal(t, "child", []any{child.Subagent, child.ParentID}, []any{true, agentID})
}

func TestRoundTrip(t *testing.T) {
	providertest.RoundTrip(t, func(env host.Env) provider.Provider { return emptyStore(t, env).Provider })
}
