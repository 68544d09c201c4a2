package claude

import (
	"testing"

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
			"<system-reminder>", "<command-", "<local-command", "<bash-", "<task-notification>", "[Request interrupted", "MongoDB",
			"Base directory for this skill", "Draft one changelog line", "Context Usage", "This session is TMS01", "A tiny web shop",
			"The shop is European", "API Error", "This session is being continued", "read the full transcript",
		},
		Sessions: map[string]providertest.Facts{
			"11111111": {
				Title: "Shop currency question", Cwd: "/home/dev/shop", Branch: "main", Model: "claude-opus-5-6", Stop: session.Answered,
				Prompts: currency,
				Outline: []string{
					"user: " + currency[0], "assistant: Use euros and store amounts as integer cents.",
					"user: " + currency[1], "assistant: Round half up, once, on the order total.",
				},
			},
			"22222222": {
				Title: "Percentage discount fix", Stop: session.Answered, Prompts: []string{"Make the cart discount a percentage and get the test passing."},
				Calls: 11, Changed: []string{"NOTES.md", "cart.py"},
				Tasks: []string{"completed: Fix discount maths", "pending: Document discounts"},
			},
			"33333333": {
				Title: "Project survey", Stop: session.Interrupted, Calls: 6,
				Prompts: []string{"Survey the project.", "Also mention the licence, please.", "Run the slow import job."},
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
				Prompts: []string{"Let us plan the shipping rules.", "Make it free above 50 EUR.", "What about islands?", "Add an express option."},
				Outline: []string{
					"user: Let us plan the shipping rules.", "assistant: Start with a flat rate of 5 EUR.",
					"user: Make it free above 50 EUR.", "assistant: Shipping is free above 50 EUR.",
					"user: What about islands?", "assistant: Islands pay a 3 EUR surcharge.",
					"summary (keeps 1): The user is planning shipping rules. Decided: flat 5 EUR, free above 50 EUR.",
					"user: Add an express option.", "assistant: Express costs 12 EUR.",
				},
			},
			"66666666": {
				Title: "Find discount usages", Stop: session.Answered, Calls: 1, LastReply: "Two files mention discounts: cart.py and NOTES.md.",
				Prompts: []string{"Use a helper agent to find where discounts are used."},
			},
			"77777777": {
				Title: "Shop currency question", Parent: "11111111", Stop: session.Answered,
				Prompts: append(currency[:2:2], "Could we also support dollars?"),
			},
			"88888888": {
				Title: "TMS01 shop", Stop: session.RateLimited, Calls: 2, LastReply: "Launch list saved.",
				Prompts: []string{`/changelog the "discount" fix`, "Track the launch steps.", "Write the release notes."},
				Tasks:   []string{"completed: Buy domain", "in_progress: Set up payments", "pending: Announce"},
			},
		},
	})
}

func TestRoundTrip(t *testing.T) { providertest.RoundTrip(t, New) }
