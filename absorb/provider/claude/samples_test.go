package claude

import (
	"fmt"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

// The samples were recorded from Claude Code 2.1.358 with scripted replies.
const sampleHome = "testdata/home"

func TestSamples(t *testing.T) {
	currency := []string{"Which currency should the shop use?", "And how should we round? (½ cent, café prices)"}
	providertest.Run(t, providertest.Suite{
		New: New, Home: sampleHome,
		Noise: []string{
			"<system-reminder>", "<command-", "<local-command", "<bash-", "<task-notification>", "[Request interrupted",
			"MongoDB",
			"Base directory for this skill", "Draft one changelog line", "Context Usage", "This session is TMS01",
			"A tiny web shop",
			"The shop is European", "API Error", "This session is being continued", "read the full transcript",
		},
		Sessions: map[string]providertest.Facts{
			"11111111": {
				Title: "Shop currency question", Cwd: "/home/dev/shop", Branch: "main", Model: "claude-opus-5-6",
				Stop:    session.Answered,
				Prompts: currency,
				Outline: []string{
					"user: " + currency[0], "assistant: Use euros and store amounts as integer cents.",
					"user: " + currency[1], "assistant: Round half up, once, on the order total.",
				},
			},
			"22222222": {
				Title: "Percentage discount fix", Stop: session.Answered,
				Prompts: []string{"Make the cart discount a percentage and get the test passing."},
				Calls:   11, Changed: []string{"NOTES.md", "cart.py"},
				Tasks: []string{"completed: Fix discount maths", "pending: Document discounts"},
			},
			"33333333": {
				Title: "Project survey", Stop: session.Interrupted, Calls: 6,
				Prompts: []string{
					"Survey the project.", "Also mention the licence, please.", "Run the slow import job.",
				},
				Outline: []string{
					"user: Survey the project.",
					"assistant: Looking at three things at once. [Read ok] [Bash ok] [Read ok]",
					"assistant: [Bash ok]",
					"assistant: [Bash ok]",
					"user (mid-turn): Also mention the licence, please.",
					"assistant: One Python file, a README, a logo, and no licence file.",
					"user: Run the slow import job.",
					"assistant: [Bash interrupted]",
				},
			},
			"44444444": {
				Title: "orders-db", Stop: session.Answered, LastReply: "SQLite it is.",
				Prompts: []string{"Help me pick a database for orders.", "Go with SQLite."},
			},
			"55555555": {
				Title: "Shipping rules", Stop: session.Answered, LastReply: "Express costs 12 EUR.",
				Prompts: []string{
					"Let us plan the shipping rules.", "Make it free above 50 EUR.", "What about islands?",
					"Add an express option.",
				},
				Outline: []string{
					"user: Let us plan the shipping rules.", "assistant: Start with a flat rate of 5 EUR.",
					"user: Make it free above 50 EUR.", "assistant: Shipping is free above 50 EUR.",
					"user: What about islands?", "assistant: Islands pay a 3 EUR surcharge.",
					"summary (keeps 1): The user is planning shipping rules. Decided: flat 5 EUR, free above 50 EUR.",
					"user: Add an express option.", "assistant: Express costs 12 EUR.",
				},
			},
			"66666666": {
				Title: "Find discount usages", Stop: session.Answered, Calls: 1,
				LastReply: "Two files mention discounts: cart.py and NOTES.md.",
				Prompts:   []string{"Use a helper agent to find where discounts are used."},
			},
			"77777777": {
				Title: "Shop currency question", Parent: "11111111", Stop: session.Answered,
				Prompts: append(currency[:2:2], "Could we also support dollars?"),
			},
			"88888888": {
				Title: "TMS01 shop", Stop: session.RateLimited, Calls: 2, LastReply: "Launch list saved.",
				Prompts: []string{
					`/changelog the "discount" fix`, "Track the launch steps.", "Write the release notes.",
				},
				Tasks: []string{"completed: Buy domain", "in_progress: Set up payments", "pending: Announce"},
			},
		},
	})
}

func sample(t *testing.T, home, digit string) *session.Session {
	t.Helper()
	id := strings.ReplaceAll("00000000-0000-4000-8000-000000000000", "0", digit)
	return providertest.Read(t, New(host.At(providertest.Home(t, home))), id)
}

func TestSampleEditsAndChecks(t *testing.T) {
	var got []string
	for _, call := range calls(sample(t, sampleHome, "2")) {
		switch call.Kind {
		case session.CommandTool:
			got = append(got, fmt.Sprint(call.Subject, " ", call.Status, " ", call.Exit))
		case session.EditTool:
			got = append(got, fmt.Sprint(call.Changes[0].Operation, " ", call.Changes[0].Path, " ", call.Status))
		}
		if call.Exit == 1 {
			equal(t, "output", call.Output.Text(), "FAIL: got 190 want 180")
		}
	}
	equal(t, "calls", got, []string{
		"./test_cart.sh failed 1", "modified /home/dev/shop/cart.py failed", "modified /home/dev/shop/cart.py ok",
		"added /home/dev/shop/NOTES.md ok", "./test_cart.sh ok 0",
	})
}

func TestSampleResults(t *testing.T) {
	all := calls(sample(t, sampleHome, "3"))
	equal(t, "a result off the chain", all[0].Output.Text(), "1\t# shop\n2\tA tiny web shop.\n3\t")
	equal(t, "a result on the chain", all[1].Output.Text(), "cart.py")
	image := all[2].Details().Images[0]
	equal(t, "image", image.MediaType+" "+image.Base64.Text()[:11], "image/png iVBORw0KGgo")
	spilled := strings.Fields(all[3].Output.Text())
	equal(t, "spilled output", []string{spilled[0], spilled[len(spilled)-1]}, []string{"1", "7000"})
}

func TestSampleThinkingIsOnlyCounted(t *testing.T) {
	equal(t, "reasoning", sample(t, sampleHome, "1").Turns[1].Reasoning, 1)
}

func TestSampleRewind(t *testing.T) {
	equal(t, "rewound", sample(t, sampleHome, "4").Rewound, []session.Rewind{{After: 2, Turns: 2}})
}

func TestSampleSubagent(t *testing.T) {
	call := calls(sample(t, sampleHome, "6"))[0]
	equal(t, "answer", call.Output.Text(), "cart.py and NOTES.md mention discount.")
	equal(t, "turns", providertest.Outline(call.Details().Subagent), []string{
		"user: List every file that mentions discount.", "assistant: [Bash ok]",
		"assistant: cart.py and NOTES.md mention discount.",
	})
}

func TestSampleForkKeepsIDsAndTimes(t *testing.T) {
	parent, fork := sample(t, sampleHome, "1"), sample(t, sampleHome, "7")
	equal(t, "the parent's parent", parent.ParentID, "")
	for i, turn := range parent.Turns {
		equal(t, "turn", fmt.Sprint(fork.Turns[i].ID, fork.Turns[i].Time), fmt.Sprint(turn.ID, turn.Time))
	}
}

func TestSampleShellAndRateLimit(t *testing.T) {
	s := sample(t, sampleHome, "8")
	equal(t, "shell", shellRuns(s), []string{"0 cat README.md ok: # shop\nA tiny web shop."})
	equal(t, "absorbed", s.Absorbed, nil)
	equal(t, "detail", s.StopDetail, "API Error: Request rejected (429) · This request would exceed your rate limit.")
}

// choicesHome was recorded in the same way. Only its messages, queue operations
// and titles are kept, without token counts or the text of injected attachments.
const choicesHome = "testdata/choices"

func TestRecordedChoices(t *testing.T) {
	providertest.Run(t, providertest.Suite{
		New: New, Home: choicesHome, Noise: []string{"<", "Use the digest", "Other session"},
		Sessions: map[string]providertest.Facts{
			"99999999": {
				Title: "Schema work", Stop: session.Answered, Calls: 5, Changed: []string{"forked.md", "notes.md"},
				Prompts: []string{
					"Write the schema.", "Write the notes.", "Keep them short.", "Ask me.", "Check in the background.",
					"/absorb here",
					"/forked it", "Be slow.", "One more thing.", "After the summary.", "Last prompt.",
					"After the second summary.",
				},
			},
			"cc0fda39": {
				Title: "Last prompt. (Branch)", Parent: "99999999",
				Prompts: []string{"Last prompt.", "After the second summary.", "In the branch."},
			},
		},
	})
	s := sample(t, choicesHome, "9")
	all, outline := calls(s), providertest.Outline(s.Turns)
	equal(t, "refusal", fmt.Sprint(all[0].Status, ": ", all[0].Details().Feedback),
		"refused: Leave the schema alone, it ships Friday.")
	equal(t, "words beside an approval", outline[5], "user (mid-turn): Keep them short.")
	equal(t, "choices", all[2].Details().Choices, []session.Choice{{Question: "Which store?", Answer: "Postgres"}})
	equal(t, "background command", outline[11], "assistant: [Bash failed 3]")
	equal(t, "forked skill", fmt.Sprint(all[4].Status, ": ", all[4].Output.Text()), "ok: Fork done.")
	equal(t, "failed shell command", shellRuns(s)[0],
		"14 echo \"a < b && c &lt;\"; echo oops >&2; exit 4 failed: a < b && c &lt;\noops")
	equal(t, "shell command that only wrote to stderr", shellRuns(s)[2], "28 echo only-stderr >&2 ok: only-stderr")
	equal(t, "absorbed", s.Absorbed,
		[]session.Absorbed{{After: 17, Text: "# Other session\n" + session.QuoteNotice + "\nGoal: a < b"}})
	equal(t, "summarize from here", outline[25], "summary (keeps 25): Mock summary.")
	equal(t, "summarize up to here", outline[31], "summary (keeps 2): Mock summary.")
	equal(t, "rewound", s.Rewound, nil)
}

func TestRoundTrip(t *testing.T) { providertest.RoundTrip(t, New) }
