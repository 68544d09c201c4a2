package digest

import (
	"fmt"
	"strings"
	"testing"

	"session-absorb/absorb/session"
)

// chores are requests that leave a session with more to tell than a digest holds.
func chores(count int) []any {
	var parts []any
	for i := range count {
		parts = append(parts, user(fmt.Sprintf("Rename helper%d in module%d.", i, i)),
			edit(session.Modified, "/p/helpers.go", session.Succeeded),
			agent(fmt.Sprintf("The function helper%d has its new name, and so have the callers in module%d.", i, i)))
	}
	return parts
}

func firstLines(text string) string { return strings.Join(strings.Split(text, "\n")[:5], "\n") }

func TestAClaimStandsBeforeItsCorrection(t *testing.T) {
	narration := agent("Let me look at the scheduler now.")
	narration.Calls = []session.Call{run("ls", 0, "")}
	text := render(story(user("Find the leak."), narration, agent("The cause is the image cache, which never evicts."),
		user("That cache is off in production."), agent("I was wrong: the cause is a timer that is never stopped."),
		user("Stop the timer on close."), agent("The timer is stopped in Close now.")), Options{})
	expect(t, text, `t3 agent: "The cause is the image cache, which never evicts."
t4 user: "That cache is off in production."
t5 agent: "I was wrong: the cause is a timer that is never stopped."`, "!scheduler")
}

func TestALineThatARuleOverrulesPointsToIt(t *testing.T) {
	text := render(story(user("Remember the login."), agent("The address is kept in local storage now."),
		user("Never keep addresses in the browser."), agent("It comes from the server on each refresh."),
		user("Ship it today.")), Options{})
	expect(t, text, "local storage now.\"\nt3 user: quoted above\nt4 agent: ")
}

func TestAShortAnswerIsQuotedWithWhatItAnswers(t *testing.T) {
	s := story(user("Mend the retries."), agent("Which one?\na) Retry forever\nb) Give up\nc) Retry three times"),
		user("Yes, do c"))
	expect(t, render(s, Options{}), "## Latest request\nt3 \"Yes, do c\" (answering: c) Retry three times)")
	s = story(user("Mend the retries."), agent("They are mended. Shall I push?"), user("yes"))
	expect(t, render(s, Options{}), `t3 "yes" (answering: Shall I push?)`)
}

func TestAVagueRequestComesWithTheProposalThatItAccepts(t *testing.T) {
	s := story(user("Why is the scan slow?"),
		agent("It parses each file twice. I would keep the tree between passes."), user("Ok, make it so"))
	s.Stop = session.Unfinished
	expect(t, render(s, Options{}), "## Latest request (unfinished)\nt2 agent: \"It parses",
		"between passes.\"\nt3 \"Ok, make it so\"")
}

func TestFilesOutsideTheWorkShareOneLine(t *testing.T) {
	parts := []any{user("Plan it."), edit(session.Added, "/home/dev/.agent/plans/plan.md", session.Succeeded),
		edit(session.Added, "/p-next/a.go", session.Succeeded)}
	text := render(story(append(parts, chores(8)...)...), Options{})
	expect(t, text, "## Changes\nA /p-next/a.go\nM helpers.go  (8 edits)\nOutside the project's own files: "+
		"/home/dev/.agent/plans/plan.md\n")
}

func TestAnOpeningChoreIsNoGoalOfALongSession(t *testing.T) {
	s := story(append([]any{user("Pull the main branch."), run("git pull", 0, ""), agent("It is up to date.")},
		chores(8)...)...)
	expect(t, render(s, Options{}), "!## Goal", "# Rename helper7")
	if goal := Build(s, Options{}).Goal; goal != "Pull the main branch." {
		t.Errorf("the JSON's goal is %q", goal)
	}
	work := edit(session.Added, "/p/a.go", session.Succeeded)
	s = story(append([]any{user("Build the export on a new branch."), work}, chores(8)...)...)
	expect(t, render(s, Options{}), "## Goal at the start (8 requests came after it)\nt1 \"Build the export")
}

func TestOldLogsAndLapsedOffersAreLeftOut(t *testing.T) {
	log := "It crashes on start:\n12:00:01 WARN pool=a size=0\n12:00:02 WARN pool=b size=0"
	parts := []any{user("Tidy the helpers."), user(log),
		agent("The pool was sized from an empty setting. Want me to commit this?")}
	expect(t, render(story(append(parts, chores(3)...)...), Options{}), "It crashes on start", "empty setting",
		"!pool=", "!Want me")
	expect(t, render(story(parts...), Options{}), "pool=a", "Want me to commit this?")
}

func TestThePresentIsInTheFirstFiveLines(t *testing.T) {
	s := story(append(chores(150),
		run("git switch -c fix/lease", 0, "Switched to a new branch 'fix/lease'"),
		run("git commit -am Renew", 0, "[fix/lease 1a2b3c4] Renew the lease"),
		run("git push", 0, " * [new branch]      fix/lease -> fix/lease"),
		run("gh pr create --fill", 0, "https://example.com/o/r/pull/12"),
		run("mise run test", 1, "--- FAIL: TestLease\n    lease_test.go:9: expired"),
		session.Call{Kind: session.CommandTool, Status: session.Unanswered, Subject: "./soak --hours 2"})...)
	s.Branch = "main"
	s.Stop = session.RateLimited
	for _, budget := range []int{DefaultBudget, 2000} {
		text := render(s, Options{Budget: budget})
		expect(t, firstLines(text), "branch fix/lease", "usage limit", "1 check failed",
			`last commit 1a2b3c4 "Renew the lease" at t452, pushed`, "PR #12 opened")
		expect(t, text, "FAIL t455 mise run test\n     | --- FAIL: TestLease\n     | lease_test.go:9: expired",
			"## Started, with no result yet\nt456 ./soak --hours 2")
	}
}

func TestTheLeastBudgetHoldsTheRequest(t *testing.T) {
	s := story(append(chores(50), run("git commit -am Renew", 0, "[main 1a2b3c4] Renew"), run("make", 1, "error"))...)
	s.Stop = session.Unfinished
	expect(t, render(s, Options{Budget: MinBudget}), "1 check failed", "(unfinished)\nt148 \"Rename helper49")
}

func TestTheHeadIsRedOnlyIfTheSessionEndedRed(t *testing.T) {
	changed := edit(session.Modified, "/p/a.go", session.Succeeded)
	red := run("go test ./...", 1, "--- FAIL: TestA")
	green := run("go test ./...", 0, "ok")
	for name, c := range map[string]struct {
		calls []any
		want  string
	}{
		"green, then red":       {[]any{green, changed, red}, "1 check failed"},
		"red, then an edit":     {[]any{red, changed, agent("That should do it.")}, "1 check failed"},
		"red, then a green vet": {[]any{red, run("go vet ./...", 0, "")}, "1 check failed"},
		"two are red":           {[]any{red, run("npm run lint", 1, "2 errors")}, "2 checks failed"},
		"red, then green":       {[]any{red, changed, green}, "The last check passed (t4)."},
		"green, then an edit":   {[]any{green, changed}, "The last check passed (t2, before the last edit)."},
		"it could not start":    {[]any{run("pytest", 127, "pytest: command not found"), green}, "!failed"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, firstLines(render(story(append([]any{user("Mend it.")}, c.calls...)...), Options{})), c.want)
		})
	}
}

func TestThePlanAndOtherAgentsAreLabelled(t *testing.T) {
	approval := session.Call{Status: session.Succeeded,
		Detail: &session.Detail{Plan: "# Plan\n1. Add the column\n2. Backfill it"}}
	peer := session.Turn{Role: session.Peer, Text: "Never touch the billing code."}
	text := render(story(user("Store the locale."), approval, peer,
		agent("The column is added, and I will backfill it.")), Options{})
	expect(t, text, "## Approved plan\nt2 \"Plan: 1. Add the column 2. Backfill it\"",
		`t3 another agent: "Never touch the billing code."`, "!## The user's rules")
}

func TestASummaryStandsInOnlyForTurnsThatAreGone(t *testing.T) {
	summary := session.Turn{Role: session.Summary, Text: "The importer reads vendor files in two passes."}
	expect(t, render(story(summary, user("Add a test."), agent("The test is in import_test.go.")), Options{}),
		`t1 summary: "The importer`)
	expect(t, render(story(append(chores(2), summary, user("Add a test."))...), Options{}), "!two passes")
}

func TestManyFilesAreFoldedByFolder(t *testing.T) {
	parts := []any{user("Split the package.")}
	for i := range 40 {
		parts = append(parts, edit(session.Added, fmt.Sprintf("/p/internal/billing/part%d/f%d.go", i%2, i),
			session.Succeeded))
	}
	text := render(story(append(parts, chores(100)...)...), Options{})
	expect(t, text, "in internal/billing/part1/: A f39.go, A f37.go", "A f0.go\n", "in ./: M helpers.go")
}

func TestRevertedWorkIsADeadEnd(t *testing.T) {
	s := story(user("Speed it up."), edit(session.Modified, "/p/a.go", session.Succeeded),
		run("git restore a.go", 0, ""))
	expect(t, render(s, Options{}), "## Tried and dropped\nt3 The edits to a.go were reverted.", "!## Changes")
}
