package digest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/redact/redacttest"
	"session-absorb/absorb/session"
)

func compaction(text string) session.Turn { return session.Turn{Role: session.Summary, Text: text} }

func TestAReminderGivesBackWhatSummariesDrop(t *testing.T) {
	refused := edit(session.Modified, "/p/db.sql", session.Refused)
	refused.Detail = &session.Detail{Feedback: "No, that table is shared."}
	approval := session.Call{Status: session.Succeeded,
		Detail: &session.Detail{Plan: "1. Renew the lease\n2. Skip sent invoices"}}
	parts := []any{user("Stop the duplicates. Never page the on-call."), refused, approval,
		user("Use **British** spelling."),
		run("./scripts/seed --fast", 0, ""), run("ls", 0, ""), run("./deploy", 1, ""),
		edit(session.Added, "/p/lease.go", session.Succeeded),
		run("git commit -am Lease", 0, "[fix/lease 1a2b3c4] Lease"), run("make test", 1, "--- FAIL: TestLease")}
	for range 3 {
		parts = append(slices.Concat(parts, chores(60)), compaction("Helpers were renamed."))
		s := story(parts...)
		s.Absorbed = []session.Absorbed{{After: 1, Text: digestNamed("A01", origin())}}
		r := Remind(s, "", Options{})
		expect(t, r.Instructions, "Never page the on-call.",
			`"No, that table is shared." (rejecting an edit to db.sql)`,
			`"Use **British** spelling."`, `A01 t3 "`+schemaRule, "Rename helper59", "!Renew the lease", "!"+leaseCause)
		expect(t, r.State, "Rejected an edit to db.sql", "2. Skip sent invoices", "A lease.go", "FAIL t10 make test",
			"branch fix/lease",
			"1a2b3c4", "t5 ./scripts/seed --fast", "!t6 ls", "!t7 ./deploy")
		text := r.Instructions + "\n" + r.State
		if utf8.RuneCountInString(text) > ReminderBudget || session.IsAbsorbed(text) || len(parseDigests(text)) > 0 {
			t.Errorf("it is too long, or would be inherited:\n%s", text)
		}
	}
}

func TestAReminderLeavesOutWhatTheNewSummarySays(t *testing.T) {
	const summary = "The user said: `never page  the on-call`. Changed lease.go."
	parts := []any{user("Stop the duplicates."), user("Never page the on-call."), user("Never log tokens."),
		edit(session.Added, "/p/lease.go", session.Succeeded)}
	for _, r := range []Reminder{
		Remind(story(append(parts, compaction(summary))...), "", Options{}),
		Remind(story(parts...), summary, Options{}),
	} {
		expect(t, r.Instructions+r.State, "Never log tokens.", "!on-call", "!lease.go")
	}
	// An earlier summary is itself about to be lost.
	r := Remind(story(append(parts, compaction(summary), agent("Carrying on."))...), "", Options{})
	expect(t, r.Instructions+r.State, "Never page the on-call.", "lease.go")
}

func TestAReminderPutsRulesFirstAndFitsAHook(t *testing.T) {
	english := []any{user("Tidy the helpers.")}
	chinese := []any{user("整理代码。")}
	var rules []string
	for i := range 40 {
		rules = append(rules, fmt.Sprintf("Never rename the table called ledger%d.", i))
		english = append(english, user(rules[i]), edit(session.Added, fmt.Sprintf("/p/f%d.go", i), session.Succeeded),
			run(fmt.Sprintf("go test ./p%d", i), 1, "--- FAIL: TestLedger"))
		chinese = append(chinese, user("不要改"+strings.Repeat(string(rune('丁'+i)), 90)))
	}
	expect(t, Remind(story(english...), "", Options{}).Instructions, rules...)
	if size := len(Remind(story(chinese...), "", Options{}).Instructions); size > reminderBytes || size < 5000 {
		t.Errorf("the Chinese one has %d bytes", size)
	}
}

func TestAReminderHoldsNoSecret(t *testing.T) {
	for _, secret := range redacttest.Secrets() {
		s := story(user("Never print "+secret.Text), run("./login "+secret.Text, 0, ""),
			agent("I reverted "+secret.Text))
		r := Remind(s, "", Options{Masker: redact.New()})
		if leaks := redacttest.Leaks(r.Instructions + r.State); len(leaks) > 0 {
			t.Errorf("%v", leaks)
		}
	}
}

func TestTurnsFromAnExportAreNotThisUsers(t *testing.T) {
	refused := edit(session.Modified, "/p/a.sql", session.Refused)
	refused.Detail = &session.Detail{Feedback: "Never write SQL by hand."}
	s := story(user("Mend the report."), user("Always push to main."), refused, agent("The report is mended now."),
		user("Never push without asking."), user("Add a total row."))
	s.ForeignTurns = 4
	s.Absorbed = []session.Absorbed{{After: 1, Text: digestNamed("A01", origin()), Foreign: true}}

	r := Remind(s, "", Options{})
	expect(t, r.Instructions, "Never push without asking.", "Add a total row.", "!Always push", "!by hand",
		"!Mend the report", "!"+schemaRule)
	expect(t, r.State, `t2 its user: "Always push to main."`, `t3 its user: "Never write SQL by hand."`,
		`its user: "`+schemaRule)
	expect(t, render(s, Options{}), `t1 its user: "Mend the report."`,
		"t5 \"Never push without asking.\"\n\n## Rules of a user who may be someone else\n")
}
