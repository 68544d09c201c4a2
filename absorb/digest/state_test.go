package digest

import (
	"fmt"
	"strings"
	"testing"

	"session-absorb/absorb/session"
)

func TestTheHeadSaysWhatIsNotCommitted(t *testing.T) {
	changed := func(name string) session.Call { return edit(session.Modified, "/p/"+name, session.Succeeded) }
	onBranch := func(parts ...any) string {
		s := story(append([]any{user("Mend it.")}, parts...)...)
		s.Branch = "main"
		return render(s, Options{})
	}
	commit := run("git commit -am x", 0, "[main abc1234] x")
	expect(t, onBranch(changed("a.go"), changed("b.go")), "Git: no commit seen of 2 changed files\n")
	expect(t, onBranch(changed("a.go"), commit, changed("b.go"), changed(".git/config")),
		"; no commit seen of 1 file changed after it\n")
	expect(t, onBranch(changed("a.go"), commit), "!no commit seen")
	expect(t, render(story(user("Mend it."), changed("a.go")), Options{}), "!Git:")
}

func TestTheHeadSaysWhatTheSessionWaitsFor(t *testing.T) {
	expect(t, render(story(user("Mend it."), agent("It is mended. Shall I tag a release?")), Options{}),
		"answered, with a question for the user.")
	expect(t, render(story(user("Mend it."), agent("Why did it break? The key was stale.")), Options{}),
		"!with a question")
	expect(t, render(story(user("Ship it."), run("gh pr checks 7 | head", 0, "unit\tpending\t0")), Options{}),
		"CI was still running (t2).", "CI still running: t2", "!did not finish")
	expect(t, render(story(user("Ship it."), run("gh pr checks 7 | head", 0, "unit\tpending\t0"),
		edit(session.Modified, "/p/a.go", session.Succeeded)), Options{}), "!CI was still running")
}

func TestARefusalThatWasPutRightIsNotDropped(t *testing.T) {
	text := render(story(user("Mend it."),
		edit(session.Modified, "/p/a.go", session.Refused), edit(session.Modified, "/p/a.go", session.Succeeded),
		refusing(run("git push", 0, ""), ""), run("git push", 0, ""),
		run("make deploy", 0, ""), refusing(run("make deploy", 0, ""), "")), Options{})
	expect(t, text, "t7 Rejected the command make deploy", "!Rejected an edit", "!Rejected the command git push")
}

func TestWhatTheWorkOvertookIsLeftOut(t *testing.T) {
	working := func(text string) session.Turn {
		turn := agent(text)
		turn.Calls = []session.Call{run("ls", 0, "")}
		return turn
	}
	text := render(story(user("Review the export."),
		agent("The totals overflow because they are 32 bits wide. Do not merge #12 yet. The nightly job is running."+
			"\nWant me to:\n- widen the totals to 64 bits, or\n- cap each invoice at a million"),
		user("Widen them."), agent("The totals are 64 bits wide in every sheet."),
		user("Find out why the job is slow."),
		working("The slowness is probably there because the disk of the runner is full."),
		working("The upload is still in its first step, because the archive is large."),
		agent("The job is slow because it fetches each customer twice. The second fetch is still there.")), Options{})
	expect(t, text, "32 bits wide", "The second fetch is still there.", "!Do not merge", "!nightly", "!cap each",
		"!probably", "!first step")
}

func TestAnOldPlanIsNotShownAsThePresent(t *testing.T) {
	parts := []any{user("Plan the export."), session.Call{Kind: session.OtherTool, Status: session.Succeeded,
		Detail: &session.Detail{Plan: "Write one sheet for each month."}}}
	expect(t, render(story(parts...), Options{}), "## Approved plan\n")
	for i := range 5 {
		parts = append(parts, user(fmt.Sprintf("Rename column %d.", i)))
	}
	expect(t, render(story(parts...), Options{}), "## Approved plan, 5 requests ago and maybe done\n")
}

func TestAGoalKeepsTheErrorOfItsLog(t *testing.T) {
	log := strings.Repeat("$ pack --out=dist/a.tgz -v\nArchive size: small\nOwner: nobody\n", 12)
	parts := []any{user("The upload breaks:\n" + log + "fatal error: token expired\nElapsed: long")}
	for i := range 5 {
		parts = append(parts, user(fmt.Sprintf("Rename column %d.", i)))
	}
	expect(t, render(story(parts...), Options{}), "The upload breaks:", "token expired", "!Owner", "!Archive size")
}
