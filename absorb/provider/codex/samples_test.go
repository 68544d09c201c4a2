package codex_test

import (
	"fmt"
	"os"
	"strings"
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
	provider.Launcher
	provider.Questioner
	provider.Renamer
	provider.Importer
} = (*codex.Provider)(nil)

func newProvider(env host.Env) provider.Provider { return codex.New(env) }

const shop = "/home/dev/shop"

var noise = []string{
	"Prices are in euros", "<environment_context>", "<user_shell_command>", "permissions instructions",
	"You are Codex", "MongoDB", "Another language model",
}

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
		"01a2d381-7d26": {
			Title: "TMS01 Cart walkthrough", Cwd: shop, Stop: session.Answered,
			Prompts: []string{"What does cart.py do?"},
		},
		"01a2d382-2907": {
			Title: "Fix discount bug", Cwd: shop, Branch: "main", Model: "gpt-6.3-astra", Stop: session.Answered,
			Prompts: []string{"Fix the discount bug in cart.py"}, Calls: 5, Changed: []string{"cart.py"},
			Tasks: []string{
				"completed: Reproduce the failure", "completed: Apply the discount", "pending: Document it",
			},
			Outline: []string{
				"user: Fix the discount bug in cart.py",
				"assistant: I will run the test first. [exec_command failed 1] [update_plan ok]",
				"assistant: [apply_patch ok]",
				"assistant: [exec_command ok] [update_plan ok]",
				"assistant: The discount is applied and the test passes. Documentation is still to do.",
			},
		},
		"01a2d382-4d34": {
			Title: "Choose order storage", Stop: session.Answered,
			Prompts: []string{"Suggest a database for orders", "Go with SQLite"},
		},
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
			Prompts:   append(shipping, "Try weight-based pricing instead"),
			LastReply: "Weight-based would be 1 euro per kilo.",
		},
		"01a2d383-4d27": {
			Title: "Check working tree", Stop: session.Interrupted,
			Prompts: []string{"Is the tree clean?", "Wait for the build"}, Calls: 1,
			Outline: []string{
				"user: Is the tree clean?", "assistant: No, cart.py is modified.",
				"user: Wait for the build", "assistant: Waiting for the build. [exec_command ok]",
			},
		},
		"01a2d383-95ee": {
			Title: "Release notes", Stop: session.RateLimited,
			Prompts: []string{"Write the release notes", "Try once more"},
			Outline: []string{"user: Write the release notes", "user: Try once more"},
		},
		"01a2d383-d016": {
			Title: "Delegate line count", Stop: session.Answered,
			Prompts: []string{"Delegate a line count to a subagent"}, LastReply: "OK.", Calls: 2,
		},
		"01a2d383-daa5": {
			Title: "Subagent counter", Parent: "01a2d383-d016", Stop: session.Answered,
			Outline: []string{"assistant: cart.py has 2 lines."},
		},
		"01a2d387-876f": taxHelper("gpt-5.5"),
	}
}

func TestSamples(t *testing.T) {
	providertest.Run(t, providertest.Suite{
		New: newProvider, Home: "testdata/home", Noise: noise, Sessions: currentSamples(),
	})
}

func TestLegacySamples(t *testing.T) {
	orders := []string{"Suggest a database for orders", "Go with SQLite"}
	providertest.Run(t, providertest.Suite{
		New: newProvider, Home: "testdata/legacy-home", Noise: noise, Sessions: map[string]providertest.Facts{
			"01a2d387-c239": taxHelper("gpt-5.2-codex"),
			"01a2d387-d971": {
				Title: "Order storage", Stop: session.Answered, Prompts: orders, LastReply: "SQLite it is.",
			},
			"01a2d387-dad0": {
				Parent: "01a2d387-d971", Prompts: append(orders, "Count the lines of cart.py"),
				LastReply: "cart.py has 2 lines.",
			},
			"c61ec519": {
				Title: "What does cart.py do?", Cwd: shop, Branch: "main", Stop: session.Answered,
				Prompts: []string{"What does cart.py do?"},
				Outline: []string{
					"user: What does cart.py do?", "assistant: cart.py has one function, total, which sums the prices.",
				},
			},
		},
	})
}

const (
	discountID  = "01a2d382-2907-7c30-b803-2530916114af"
	rewoundID   = "01a2d382-4d34-7cb0-8f5a-ff18e91e6c58"
	forkID      = "01a2d383-32be-7a13-9720-7d65e7a4e7b0"
	shellID     = "01a2d383-4d27-7900-8308-c8488210d6f4"
	archivedID  = "01a2d383-95ee-7101-8d88-57bc4bd1c9e8"
	delegatorID = "01a2d383-d016-7a30-90f8-932c6f12bfb5"
	subagentID  = "01a2d383-daa5-7b82-b41a-f8c8d17172b5"
	steeredID   = "01a2d4b5-34de-7160-868f-e4d34a3ca17d"
	pictureID   = "01a2d4b6-c121-79d1-aae8-6432752fc6c7"
)

func TestSamplesWithoutTheDatabase(t *testing.T) {
	s := newStore(t, "testdata/home")
	must(t, os.Remove(s.path("state_5.sqlite")))
	providertest.Run(t, providertest.Suite{New: newProvider, Home: s.home, Noise: noise, Sessions: currentSamples()})
}

func TestSampleDetails(t *testing.T) {
	s := newStore(t, "testdata/home")

	discount := calls(s.read(discountID))
	providertest.Equal(t, "first command", discount[0].Subject, "python3 test_cart.py")
	providertest.Equal(t, "second run", discount[3].Output.Text(), "1 passed\n")
	if patch := discount[2].Input.Text(); !strings.Contains(patch, `*** Update File: /home/dev/shop/cart.py\n@@`) ||
		!strings.Contains(patch, "(100 - discount)") {
		t.Errorf("the patch is %s", patch)
	}

	providertest.Equal(t, "rewinds", s.read(rewoundID).Rewound, []session.Rewind{{After: 2, Turns: 2}})
	providertest.Equal(t, "a fork's rewinds", s.read(forkID).Rewound, nil)

	var runs []string
	for _, run := range s.read(shellID).Shell {
		runs = append(runs, fmt.Sprint(run.After, " ", run.Subject, " ", run.Exit))
	}
	providertest.Equal(t, "! commands", runs, []string{"0 git status --short 0", "0 ls missing.txt 2"})

	archived := s.read(archivedID)
	providertest.Equal(t, "archived", archived.Archived, true)
	providertest.Equal(t, "error", archived.StopDetail, "exceeded retry limit, last status: 429 Too Many Requests")

	delegator := s.read(delegatorID)
	spawn := calls(delegator)[0]
	providertest.Equal(t, "spawn", describe([]session.Call{spawn}), []string{"subagent ok Count the lines of cart.py"})
	providertest.Equal(t, "its answer", spawn.Output.Text(), "cart.py has 2 lines.")
	providertest.Equal(t, "its turns", providertest.Outline(spawn.Details().Subagent),
		[]string{"assistant: cart.py has 2 lines."})
	providertest.Equal(t, "subagent flags",
		[]bool{delegator.Subagent, s.read(forkID).Subagent, s.read(subagentID).Subagent}, []bool{false, false, true})
}

func TestInteractiveSamples(t *testing.T) {
	const review = "Review the current code changes (staged, unstaged, and untracked files) " +
		"and provide prioritized findings."
	const asked = "assistant: Which database?\n- SQLite\n- Postgres"
	providertest.Run(t, providertest.Suite{
		New: newProvider, Home: "testdata/interactive-home",
		Noise: []string{
			"SKILL BODY", "<image", "</image>", "<user_action>", "codex_internal_context", "question_reply",
			"proposed_plan", "Digest of",
		},
		Sessions: map[string]providertest.Facts{
			steeredID: {
				Title: "$sa here", Stop: session.Answered, Calls: 17,
				Changed: []string{"gone.txt", "late.txt", "new.txt"},
				Prompts: []string{
					"$sa here", "Push it", "Do not push, commit only", "Edit outside", "Slow build",
					"Keep the log line",
					"Background", "Mixed", "Tell me", "Ask me", "$sa here", "Plan it", "Ask me",
				},
				Outline: []string{
					"user: $sa here", "assistant: OK.",
					"user: Push it", "assistant: [exec_command refused]",
					"user: Do not push, commit only", "assistant: OK.",
					"user: Edit outside", "assistant: [apply_patch interrupted]",
					"user: Slow build", "assistant: Building. [exec_command ok]", "user (mid-turn): Keep the log line",
					"assistant: OK.",
					"user: Background", "assistant: [exec ok]", "assistant: [exec_command ok]",
					"assistant: [wait failed]", "assistant: Started. [exec_command failed 3]",
					"user: Mixed",
					"assistant: [apply_patch ok] [exec_command ok] [exec_command ok] [apply_patch ok] " +
						"[apply_patch failed] [exec failed]",
					"assistant: Mixed done.",
					"user: Tell me", "assistant: [send_message_to_user_async ok]", "assistant: Halfway there.",
					"assistant: Told.",
					"user: Ask me", "assistant: [request_user_input_async ok]", asked, "assistant: Asked.",
					"user: $sa here", "assistant: OK.",
					"user: Plan it", "assistant: [request_user_input ok]", "assistant: 1. Add the table",
					"assistant: Here it is.",
					"user: Ask me", "assistant: [request_user_input_async ok]", asked, "assistant: OK.",
				},
			},
			pictureID: {
				Stop: session.Answered, Calls: 1,
				Prompts: []string{"What is this picture?", "Direct edit", review, "/goal finish the cart"},
			},
		},
	})
}

func TestInteractiveDetails(t *testing.T) {
	s := newStore(t, "testdata/interactive-home")
	steered := s.read(steeredID)
	providertest.Equal(t, "hook output", steered.Absorbed, []session.Absorbed{
		{After: 29, Text: "# Digest of the cart\n" + session.QuoteNotice},
	})
	var choices []session.Choice
	for _, call := range calls(steered) {
		choices = append(choices, call.Details().Choices...)
	}
	providertest.Equal(t, "choices", choices, []session.Choice{
		{Question: "Where to keep orders?", Answer: "Table; but keep it small"},
		{Question: "Which database?", Answer: "SQLite"},
	})
	mixed := steered.Turns[18].Calls
	providertest.Equal(t, "folder", mixed[1].Details().Dir, "/tmp")
	providertest.Equal(t, "changes", mixed[3].Changes, []session.Change{
		{Path: shop + "/gone.txt", Operation: session.Deleted},
		{Path: shop + "/new.txt", Operation: session.Renamed, From: shop + "/old.txt"},
	})
	providertest.Equal(t, "images in a result", len(mixed[5].Details().Images), 1)

	picture := s.read(pictureID)
	if images := picture.Turns[0].Images; len(images) != 1 || images[0].MediaType != "image/png" ||
		!strings.HasPrefix(images[0].Base64.Text(), "iVBOR") {
		t.Errorf("the prompt's images are %v", images)
	}
	providertest.Equal(t, "! output", picture.Absorbed, []session.Absorbed{
		{After: 4, Text: session.QuoteNotice + "\n"},
	})
	providertest.Equal(t, "! commands", len(picture.Shell), 1)
}
