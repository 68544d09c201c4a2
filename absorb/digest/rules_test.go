package digest

import (
	"strings"
	"testing"

	"session-absorb/absorb/session"
)

func refusing(call session.Call, reason string) session.Call {
	call.Status = session.Refused
	call.Detail = &session.Detail{Feedback: reason}
	return call
}

// rulesAfter returns the lines under the rules, and the whole digest, of a session with parts in its middle.
func rulesAfter(parts ...any) (rules, text string) {
	parts = append([]any{user("Build the invoice export.")}, parts...)
	text = render(story(append(parts, user("Add a footer."), agent("The footer is on each page now."))...), Options{})
	_, rules, _ = strings.Cut(text, "## "+headingRules)
	rules, _, _ = strings.Cut(rules, "\n\n")
	return rules, text
}

func TestWhatOnlySoundsLikeARuleIsToldInItsPlace(t *testing.T) {
	changed := edit(session.Modified, "/p/export.go", session.Succeeded)
	const advice = "Never stream the rows before the totals are known."
	for name, c := range map[string]struct {
		parts []any
		want  string
	}{
		"an observation": {[]any{user("I think it writes commas instead of tabs"), changed}, "commas instead of tabs"},
		"options in a question": {
			[]any{user("Which is safer?\n1. Always round up\n2. Round to even"), agent("The second is unbiased.")},
			"Always round up",
		},
		"the agent's words": {
			[]any{agent("Two things matter. " + advice), user(advice + " Why is that?"), agent("The header has them.")},
			`Why is that?" (quoting the agent)`,
		},
		"how to do one task": {
			[]any{user("Move the currency column next to the amount and give the sheet a title row in bold. " +
				"Make sure the sample file is rebuilt afterwards."), changed},
			"Make sure the sample file",
		},
		"a refusal that was put right": {
			[]any{refusing(changed, "show me the diff first"), changed}, `user: "show me the diff first" (rejecting`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			rules, text := rulesAfter(c.parts...)
			if rules != "" {
				t.Errorf("the rules are %s", rules)
			}
			expect(t, text, c.want)
		})
	}
}

func TestRulesThatCameWithWorkStayRules(t *testing.T) {
	changed := edit(session.Modified, "/p/export.go", session.Succeeded)
	rules, _ := rulesAfter(user("Use semicolons."), changed,
		user("Move the currency column next to the amount and give the sheet a title row in bold. "+
			"Never write a customer's address into it."), changed,
		refusing(changed, "I want the totals on top"), changed,
		user("I think we should avoid floats"), changed)
	expect(t, rules, "Use semicolons.", "Never write a customer's address", "totals on top", "avoid floats")
}

func TestAShortAnswerComesWithWhatItMeans(t *testing.T) {
	rules, _ := rulesAfter(agent("The sample has real names.\n1. Publish the sample\n2. Hold the sample private"),
		user("keep it private"), agent("Understood."))
	expect(t, rules, `"keep it private" (answering: 2. Hold the sample private)`)

	rules, _ = rulesAfter(agent("Done.\n1. Moved the private helpers"),
		user("Commit it, private repo. Use a short title."), agent("Understood."))
	expect(t, rules, "Use a short title.", "!answering")

	_, text := rulesAfter(agent("Which format?\n- (a) One sheet\n- (b) A sheet for each month"), user("a"),
		agent("Starting on the single sheet."), user("wait, take b"), agent("Splitting the rows by month."))
	expect(t, text, `"wait, take b" (answering: - (b) A sheet for each month)`)
}

func TestACorrectionStaysOneWhenItIsInherited(t *testing.T) {
	first := story(user("Build the export."), refusing(run("make deploy", 0, ""), "the office is closed"),
		user("Add a footer."))
	expect(t, render(absorbing(digestNamed("A01", first), user("Add a header.")), Options{}),
		"(maybe only for that moment)\nA01 t2 \"the office is closed\"", "!## "+headingRules)
}
