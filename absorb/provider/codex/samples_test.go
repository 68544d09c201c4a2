package codex_test

import (
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/codex"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

var _ interface {
	provider.Provider
	provider.Annotator
	provider.Tailer
	provider.Launcher
	provider.Questioner
	provider.Renamer
	provider.Importer
} = (*codex.Provider)(nil)

func newProvider(env host.Env) provider.Provider { return codex.New(env) }

const shop = "/home/dev/shop"

var noise = []string{"Prices are in euros", "<environment_context>", "<user_shell_command>", "permissions instructions", "You are Codex", "MongoDB", "Another language model"}

func taxHelper(model string) providertest.Facts {
	return providertest.Facts{
		Title: "Add a tax helper", Cwd: shop, Branch: "main", Model: model, Stop: session.Answered,
		Prompts: []string{"Add a tax helper"}, Calls: 6, Changed: []string{"tax.py"},
		Tasks: []string{"completed: Write tax.py", "completed: Test it"},
		Outline: []string{
			"user: Add a tax helper",
			"assistant: [update_plan ok]",
			"assistant: [exec_command failed 1]",
			"assistant: [apply_patch failed]",
			"assistant: [apply_patch ok]",
			"assistant: [exec_command ok]",
			"assistant: [update_plan ok]",
			"assistant: Added tax.py with vat().",
		},
	}
}

func currentSamples() map[string]providertest.Facts {
	shipping := []string{"How should shipping be priced?", "Make it free above 50 euros", "Now name the function"}
	return map[string]providertest.Facts{
		"01a2d381-7d26": {Title: "TMS01 Cart walkthrough", Cwd: shop, Stop: session.Answered, Prompts: []string{"What does cart.py do?"}},
		"01a2d382-2907": {
			Title: "Fix discount bug", Cwd: shop, Branch: "main", Model: "gpt-6.3-astra", Stop: session.Answered,
			Prompts: []string{"Fix the discount bug in cart.py"}, Calls: 5, Changed: []string{"cart.py"},
			Tasks: []string{"completed: Reproduce the failure", "completed: Apply the discount", "pending: Document it"},
			Outline: []string{
				"user: Fix the discount bug in cart.py",
				"assistant: I will run the test first. [exec_command failed 1] [update_plan ok]",
				"assistant: [apply_patch ok]",
				"assistant: [exec_command ok] [update_plan ok]",
				"assistant: The discount is applied and the test passes. Documentation is still to do.",
			},
		},
		"01a2d382-4d34": {Title: "Choose order storage", Stop: session.Answered, Prompts: []string{"Suggest a database for orders", "Go with SQLite"}},
		"01a2d382-eff7": {
			Title: "Shipping rules", Stop: session.Answered, Prompts: shipping,
			Outline: []string{
				"user: " + shipping[0], "assistant: Charge a flat 5 euros.",
				"user: " + shipping[1], "assistant: Free above 50 euros, noted.",
				"summary: Summary: the user chose flat shipping of 5 euros, free above 50. Nothing is implemented yet.",
				"user: " + shipping[2], "assistant: Call it shipping_fee.",
			},
		},
		"01a2d383-32be": {
			Title: "Shipping rules", Parent: "01a2d382-eff7", Stop: session.Answered,
			Prompts: append(shipping, "Try weight-based pricing instead"), LastReply: "Weight-based would be 1 euro per kilo.",
		},
		"01a2d383-4d27": {
			Title: "Check working tree", Stop: session.Interrupted, Prompts: []string{"Is the tree clean?", "Wait for the build"}, Calls: 1,
			Outline: []string{
				"user: Is the tree clean?", "assistant: No, cart.py is modified.",
				"user: Wait for the build", "assistant: Waiting for the build. [exec_command ok]",
			},
		},
		"01a2d383-95ee": {
			Title: "Release notes", Stop: session.RateLimited, Prompts: []string{"Write the release notes", "Try once more"},
			Outline: []string{"user: Write the release notes", "user: Try once more"},
		},
		"01a2d383-d016": {Title: "Delegate line count", Stop: session.Answered, Prompts: []string{"Delegate a line count to a subagent"}, LastReply: "OK.", Calls: 2},
		"01a2d383-daa5": {Title: "Subagent counter", Parent: "01a2d383-d016", Stop: session.Answered, Outline: []string{"assistant: cart.py has 2 lines."}},
		"01a2d387-876f": taxHelper("gpt-5.5"),
	}
}

func TestSamples(t *testing.T) {
	providertest.Run(t, providertest.Suite{New: newProvider, Home: "testdata/home", Noise: noise, Sessions: currentSamples()})
}

func TestLegacySamples(t *testing.T) {
	orders := []string{"Suggest a database for orders", "Go with SQLite"}
	providertest.Run(t, providertest.Suite{New: newProvider, Home: "testdata/legacy-home", Noise: noise, Sessions: map[string]providertest.Facts{
		"01a2d387-c239": taxHelper("gpt-5.2-codex"),
		"01a2d387-d971": {Title: "Order storage", Stop: session.Answered, Prompts: orders, LastReply: "SQLite it is."},
		"01a2d387-dad0": {Parent: "01a2d387-d971", Prompts: append(orders, "Count the lines of cart.py"), LastReply: "cart.py has 2 lines."},
		"c61ec519": {
			Title: "What does cart.py do?", Cwd: shop, Branch: "main", Stop: session.Answered, Prompts: []string{"What does cart.py do?"},
			Outline: []string{"user: What does cart.py do?", "assistant: cart.py has one function, total, which sums the prices."},
		},
	}})
}

func TestRoundTrip(t *testing.T) { providertest.RoundTrip(t, newProvider) }
