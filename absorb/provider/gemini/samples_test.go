package gemini

import (
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

// The homes in testdata were recorded against a mock model: home and tui-home
// with Gemini CLI 0.72.0, legacy-home with 0.26.0. Long vendor text is cut short.
const (
	shop     = "/home/dev/shop"
	plainID  = "7fe0e94a-8dca-41f6-ad4d-f8ef22c1a04e"
	fixID    = "23d12c95-3243-45e7-9ee6-d502ff8d819a"
	rewindID = "47a64c5d-6342-46c7-9c8c-1d9494488d65"
	agentID  = "d49bc903-407d-43c8-9869-bf8662d1d5c8"
	legacyID = "ce9a2d24-2c7d-4542-8940-058bcc1072d8"
	tuiID    = "a8e54c31-3c21-4e98-9cf1-a1ea2334da32"
)

func newProvider(env host.Env) provider.Provider { return New(env) }

func sample(t *testing.T, home, id string) *session.Session {
	t.Helper()
	return providertest.Read(t, New(host.At(providertest.Home(t, "testdata/"+home))), id)
}

func TestSampleHome(t *testing.T) {
	providertest.Run(t, providertest.Suite{
		New:  newProvider,
		Home: "testdata/home",
		Noise: []string{
			"session_context",
			"referenced files",
			"def total",
			"one small function",
			"MongoDB",
			"mongo.txt",
			"Potential loop",
			"previous response was interrupted",
			"Got it. Thanks",
			"state_snapshot",
		},
		Sessions: map[string]providertest.Facts{
			plainID: {
				Title: "What does @cart.py do?", Cwd: shop, Model: "gemini-3.8-flash", Stop: session.Answered,
				Prompts: []string{"What does @cart.py do?", "Which currency does it use?"},
				Outline: []string{
					"user: What does @cart.py do?", "assistant: It adds up the prices and applies a discount.",
					"user: Which currency does it use?", "assistant: None: the amounts are plain numbers.",
				},
			},
			fixID: {
				Title: "Mock title",
				Cwd:   shop,
				Model: "gemini-2.5-pro",
				Stop:  session.Answered,
				Prompts: []string{
					"Fix the discount bug and make the test pass.",
					"Anything left?",
				},
				LastReply: "Only negative totals remain.",
				Calls:     8,
				Changed:   []string{"CHANGELOG.md", "cart.py"},
				Tasks: []string{
					"completed: Fix the discount sign",
					"completed: Add a changelog",
					"pending: Handle negative totals",
				},
			},
			rewindID: {
				Cwd: shop, Prompts: []string{"Pick a database for orders.", "Keep SQLite and add an index."},
				LastReply: "Keeping SQLite, with an index on order date.",
			},
			"7aea4844": {
				Cwd:   shop,
				Calls: 1,
				Prompts: []string{
					"Plan the shipping rules.",
					"When does free shipping start",
					"What about returns",
					"And gift wrap",
				},
				Outline: []string{
					"user: Plan the shipping rules.", "assistant: [run_shell_command ok]", "assistant: MOCK-OK",
					"user: When does free shipping start", "assistant: Free shipping starts at 50.",
					"user: What about returns", "assistant: Returns are accepted for 30 days.",
					"summary (keeps 4): Shipping is a flat 5 per order and free from 50.",
					"user: And gift wrap", "assistant: Gift wrap costs 2.",
				},
			},
			agentID: {
				Cwd:       shop,
				Prompts:   []string{"Ask a subagent who calls total()."},
				Calls:     1,
				LastReply: "Only test_cart.py calls total().",
			},
		},
	})
}

func TestLegacyHome(t *testing.T) {
	providertest.Run(
		t,
		providertest.Suite{New: newProvider, Home: "testdata/legacy-home", Sessions: map[string]providertest.Facts{
			legacyID: {
				Prompts: []string{"Count the lines in cart.py."},
				Calls:   1,
				Stop:    session.Answered,
				Outline: []string{
					"user: Count the lines in cart.py.",
					"assistant: [run_shell_command failed 3]",
					"assistant: cart.py has 2 lines.",
				},
			},
		}},
	)
	providertest.Equal(
		t,
		"output",
		providertest.Calls(sample(t, "legacy-home", legacyID).Turns)[0].Output.Text(),
		"2 cart.py",
	)
}

// The CLI takes back each request that is refused, cancelled or fails.
func TestInteractiveHome(t *testing.T) {
	providertest.Run(t, providertest.Suite{
		New:   newProvider,
		Home:  "testdata/tui-home",
		Noise: []string{"TEMPLATE", "I ran the following", "API Error", "Request cancelled"},
		Sessions: map[string]providertest.Facts{tuiID: {
			Stop:    session.RateLimited,
			Calls:   7,
			Changed: []string{"slow.txt"},
			Prompts: []string{
				"Remove the cache",
				"Ask me",
				"/review the cart",
				"See the picture",
				"Write slowly",
				"Break now",
				"Break later",
				"Hit the limit",
				"HANG on",
				"Ask me again",
				"Remove the cache",
				"Hit the limit",
			},
		}},
	})
	s := sample(t, "tui-home", tuiID)
	calls := providertest.Calls(s.Turns)
	outline := providertest.Outline(s.Turns)
	providertest.Equal(t, "refusal", calls[0].Status, session.Refused)
	providertest.Equal(
		t,
		"choices",
		calls[1].Details().Choices,
		[]session.Choice{{Question: "Which store?", Answer: "Postgres"}},
	)
	providertest.Equal(t, "image", calls[2].Details().Images[0].Base64.Text()[:5], "iVBOR")
	providertest.Equal(
		t,
		"relative path",
		calls[3].Changes,
		[]session.Change{{Path: session.Resolve(shop, "slow.txt"), Operation: session.Added}},
	)
	providertest.Equal(t, "empty output", calls[6].Output.Text(), "")
	providertest.Equal(t, "compaction", outline[len(outline)-2], "summary (keeps 3): mock")
	providertest.Equal(t, "rewinds", s.Rewound, nil)
	providertest.Equal(t, "error", s.StopDetail, "You have exhausted your daily quota on this model.")
	run := s.Shell[0]
	providertest.Equal(
		t,
		"shell",
		[]any{len(s.Shell), run.After, run.Subject, run.Exit, run.Output.Text()},
		[]any{1, 5, "echo `echo hi`; exit 3", 3, "hi"},
	)
}

func TestParallelCallsKeepTheirOwnResults(t *testing.T) {
	calls := providertest.Calls(sample(t, "home", fixID).Turns)
	failed := calls[1]
	read := calls[2]
	passed := calls[6]
	if output := failed.Output.Text(); !strings.HasPrefix(output, "Traceback") ||
		!strings.HasSuffix(output, "discount not applied") {
		t.Errorf("the failed run's output is %q", output)
	}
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
		[]any{session.Succeeded, 0, "1 passed"},
	)
	providertest.Equal(
		t,
		"read",
		read.Output.Text(),
		"def total(prices, discount):\n    return sum(prices) + discount\n",
	)
	providertest.Equal(t, "failed edit", calls[3].Status, session.Failed)
	providertest.Equal(t, "edit", calls[4].Changes[0].Operation, session.Modified)
	providertest.Equal(t, "new file", calls[5].Changes[0].Operation, session.Added)
}

func TestThoughtsAreCountedOnce(t *testing.T) {
	s := sample(t, "home", plainID)
	providertest.Equal(t, "reasoning", s.Turns[1].Reasoning, 1)
	providertest.Equal(t, "named", s.Named, false)
}

func TestRewoundEditsAreNamed(t *testing.T) {
	providertest.Equal(
		t,
		"rewound",
		sample(t, "home", rewindID).Rewound,
		[]session.Rewind{
			{After: 2, Turns: 3, Changes: []session.Change{{Path: shop + "/mongo.txt", Operation: session.Added}}},
		},
	)
}

func TestSubagentLiesInItsCall(t *testing.T) {
	call := providertest.Calls(sample(t, "home", agentID).Turns)[0]
	providertest.Equal(
		t,
		"call",
		[]any{call.Name, call.Kind, call.Subject},
		[]any{"invoke_agent", session.SubagentTool, "List every caller of total()"},
	)
	providertest.Equal(
		t,
		"its command",
		providertest.Calls(call.Details().Subagent)[0].Subject,
		"grep -n 'total(' *.py",
	)
}

func TestRoundTrip(t *testing.T) { providertest.RoundTrip(t, newProvider) }

type structured struct{ *Provider }

func (structured) Accepts(string) provider.Accepts {
	return provider.Accepts{StructuredCalls: true, PromptImages: true}
}

func TestRoundTripOfStructuredCalls(t *testing.T) {
	providertest.RoundTrip(t, func(env host.Env) provider.Provider { return structured{New(env)} })
}
