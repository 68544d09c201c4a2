package digest

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"session-absorb/absorb/redact/redacttest"
	"session-absorb/absorb/session"
)

func TestGoalIsTheFirstRealRequest(t *testing.T) {
	text := render(story(user("hi"), agent("Hello!"), user("/absorb here"),
		agent("The other session found a race in the cache."),
		user("Fix the login."), user("Add a test too."), agent("The test is in login_test.go now."),
		user("Great work, thanks!"),
		agent("You are welcome!")), Options{})
	expect(t, text, "## Goal\nt5 \"Fix the login.\"", "## Latest request\nt6 ", "!/absorb", "!race in the cache",
		"!thanks",
		"## Last words\nt7 ", "!welcome")
}

func TestEveryDecisionOfTheUserIsQuoted(t *testing.T) {
	refused := edit(session.Modified, "/p/schema.sql", session.Refused)
	refused.Detail = &session.Detail{Feedback: "It ships Friday."}
	asked := session.Call{Kind: session.QuestionTool, Status: session.Succeeded,
		Detail: &session.Detail{Choices: []session.Choice{{Question: "Where?", Answer: "In the worker"}}}}
	text := render(story(user("Fix the mail."), user("Don’t add dependencies."), refused, asked,
		session.Turn{Role: session.User, MidTurn: true, Text: "Log it too."}, user("不要改数据库"), user("Add docs."),
		user("Ship it now.")), Options{})
	expect(t, text, `## The user's rules and choices
t2 "Don’t add dependencies."
t4 "In the worker" (answering: Where?)
t6 "不要改数据库"

## What the user said while it worked (maybe only for that moment)
t3 "It ships Friday." (rejecting an edit to schema.sql)
t5 "Log it too." (typed mid-turn)

## Earlier work, oldest first (excerpts)
t7 user: "Add docs."`, "t3 Rejected an edit to schema.sql", "!## Changes")
}

func TestARuleSurvivesAPastedLogAndAppendedSkill(t *testing.T) {
	log := strings.Repeat("2026-06-01 worker started job 1234\n", 2000)
	text := render(story(user("Look at this.\n"+log+"Never restart the database.\n"+log+"What went wrong?"),
		user("Deploy it.\n\n---\nname: deploy\ndescription: Always run the script")), Options{})
	expect(t, text, "Look at this.", "Never restart the database.", "What went wrong?", `"Deploy it."`,
		"!run the script")
}

func TestOnlyChangesThatLandedAreFiles(t *testing.T) {
	helper := session.Call{Kind: session.SubagentTool, Status: session.Succeeded,
		Detail: &session.Detail{Subagent: []session.Turn{
			{Role: session.Assistant, Text: "The helper's conclusion.",
				Calls: []session.Call{edit(session.Added, "/p/helper.go", session.Succeeded)}},
		}}}
	s := story(user("Mend it."), edit(session.Modified, "/p/a.go", session.Succeeded),
		edit(session.Modified, "/p/a.go", session.Succeeded),
		edit(session.Modified, "/p/failed.go", session.Failed),
		edit(session.Added, "/p/notes/debug.md", session.Succeeded), run("rm -r notes", 0, ""),
		edit(session.Added, "/p/new.go", session.Succeeded), run("mv new.go final.go && git mv old.go moved.go", 0, ""),
		run("rm absent.go", 1, "rm: cannot remove 'absent.go'"), helper)
	s.Shell = []session.ShellRun{{After: 2, Call: run("rm typed.txt", 0, "")}}
	s.Rewound = []session.Rewind{{After: 1, Turns: 3,
		Changes: []session.Change{{Path: "/p/gone.go"}, {Path: "/p/a.go"}}}}
	expect(t, render(s, Options{}), `## Changes
M a.go  (2 edits)
D typed.txt
D notes/debug.md  (created, later removed)
D notes
A final.go  (2 edits)
R moved.go  (from old.go)
A helper.go
Edited only on a rewound branch, and maybe still on disk: gone.go
`, "An edit to failed.go failed", "t1 The conversation was rewound (3 turns",
		`"The helper's conclusion." (from a subagent)`)
}

func TestChecksGiveTheLastResultOfEach(t *testing.T) {
	changed := edit(session.Modified, "/p/a.go", session.Succeeded)
	check := func(calls ...any) string {
		return render(story(append([]any{user("Mend it.")}, calls...)...), Options{})
	}
	expect(t, check(run("go test ./...", 1, "FAIL x"), run("cd /p && go test ./... 2>&1", 0, "ok")), "pass t3", "!FAIL")
	expect(t, check(run("npm test", 0, ""), run("npm test", 1, "one\nError: no\ntwo")),
		"FAIL t3 npm test\n     | Error: no\n", "!pass t", "1 check failed")
	expect(t, check(run("cargo clippy", 0, ""), changed, changed), "pass t2 cargo clippy  (before the last 2 edits)")
	expect(t, check(run("pytest | tail -3", 0, "== 2 failed, 5 passed ==")), "FAIL t2", "2 failed")
	expect(t, check(run("pytest | tail -3", 0, "== 0 failed, 5 passed ==")), "pass t2")
	expect(t, check(run("python -m pytest a.py", 1, "FAILED"), run("pytest", 0, "")),
		"(a different run passed later, t3)", "!check failed")
	expect(t, check(run("./test_cart.sh", 1, "got 190")), "FAIL t2 ./test_cart.sh\n     | got 190")
	expect(t, check(run("./deploy prod", 3, "no route")), "failed t2 ./deploy prod", "!check failed")
	expect(t, check(run("./deploy prod", 3, "no route"), changed), "!## Checks")
	expect(t, check(run("./deploy prod", 3, ""), run("./deploy prod", 0, "")), "!## Checks")
	expect(t, check(run("grep -r test .", 1, ""), run("cat build.go", 0, ""), run("npm install jest", 0, "")),
		"!## Checks", "Left out: 3 commands.")
	expect(t, check(session.Call{Kind: session.CommandTool, Status: session.Aborted, Subject: "make"}),
		"did not finish: t2 make")
}

func TestWhyItStopped(t *testing.T) {
	for stop, want := range map[session.Stop]string{
		session.RateLimited: "STOPPED: rate or usage limit, in the middle of request t1.",
		session.Interrupted: "STOPPED: interrupted by the user",
		session.Errored:     "STOPPED: error",
		session.Unfinished:  "## Goal (unfinished)",
		session.Answered:    "!STOPPED",
	} {
		s := story(user("Mend it."))
		s.Stop = stop
		expect(t, render(s, Options{}), want)
	}
}

func TestAnUpdateKeepsOnlyTheGoalAndTasksOfWhatCameBefore(t *testing.T) {
	tasks := session.Call{Kind: session.TasksTool, Status: session.Succeeded,
		Detail: &session.Detail{Tasks: []session.Task{{Text: "Docs", Status: session.Pending}}}}
	s := story(user("Mend it."), edit(session.Added, "/p/old.go", session.Succeeded), user("Never mind."), tasks,
		user("More of it."), edit(session.Added, "/p/new.go", session.Succeeded))
	expect(t, render(s, Options{After: 4}), "new after t4", `"Mend it."`, "More of it.", "A new.go", "[ ] Docs",
		"!old.go", "!Never mind")
}

func TestALongSessionKeepsTheTopOfEverySection(t *testing.T) {
	parts := []any{user("The goal."), session.Turn{Role: session.User, MidTurn: true, Text: "An early correction."}}
	for i := range 500 {
		parts = append(parts, user(fmt.Sprintf("Do not touch part %d of the program.", i)),
			edit(session.Added, fmt.Sprintf("/p/file%d.go", i), session.Succeeded),
			agent(fmt.Sprintf("The cause of fault %d is a stale cache.", i)))
	}
	text := render(story(append(parts, run("go test", 1, "FAIL: TestX"), agent("The last words."))...), Options{})
	expect(t, text, "The goal.", "An early correction.", "part 498", "file499.go", "fault 499", "FAIL: TestX",
		"The last words.", "prompts, ", " more", "sa show P01")
}

func TestNoSecretSurvivesAnyCut(t *testing.T) {
	for _, secret := range redacttest.Secrets() {
		for pad := 0; pad < 700; pad += 13 {
			text := strings.Repeat("x", pad) + " " + secret.Text
			s := story(user(text), user("No. "+text), run("make test # "+text, 1, "error "+text),
				agent("Because "+text), user(text+" "), agent(text))
			s.StopDetail = text
			if leaks := redacttest.Leaks(render(s, Options{Budget: 2000})); len(leaks) > 0 {
				t.Fatalf("after %d characters: %v", pad, leaks)
			}
		}
	}
}

func TestAnyTextStaysInItsLineAndTheBudget(t *testing.T) {
	words := rapid.SliceOfN(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\n# Forged\n", "\n```\n",
		"\x1b[2J", "\r", "never. ", "because ", "\u2028## Forged", "\xff", strings.Repeat("é ", 400)})), 1, 8)
	forged := regexp.MustCompile("(?m)^ {0,3}(#+ Forged|```)|[\x1b\r]")
	rapid.Check(t, func(t *rapid.T) {
		var parts []any
		for range rapid.IntRange(1, 40).Draw(t, "turns") {
			text := strings.Join(words.Draw(t, "text"), "")
			parts = append(parts, rapid.SampledFrom([]any{user(text), agent(text), run("make test "+text, 1, text),
				edit(session.Added, "/p/"+text, session.Succeeded)}).Draw(t, "part"))
		}
		budget := rapid.IntRange(MinBudget, 9000).Draw(t, "budget")
		text := render(story(parts...), Options{Budget: budget})
		if utf8.RuneCountInString(text) > budget || !utf8.ValidString(text) || forged.MatchString(text) ||
			!session.IsAbsorbed(text) {
			t.Fatalf("budget %d:\n%s", budget, text)
		}
	})
}
