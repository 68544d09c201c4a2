package digest

import (
	"strings"
	"testing"

	"session-absorb/absorb/session"
)

func TestTheOutlineSaysWhatTheMarkdownSays(t *testing.T) {
	tasks := session.Call{Kind: session.TasksTool, Status: session.Succeeded,
		Detail: &session.Detail{Tasks: []session.Task{{Text: "Write the changelog", Status: session.Pending}}}}
	plan := session.Call{Kind: session.OtherTool, Status: session.Succeeded,
		Detail: &session.Detail{Plan: "Renew the lease in the worker while it sends."}}
	s := story(
		user("Customers get the invoice email twice. Find out why and fix it."),
		agent("The cause is that the lease expires after 30 s. A Redis lock would prevent that."),
		user("Never add a dependency."),
		plan, tasks,
		edit(session.Modified, "/p/schema.sql", session.Refused),
		run("go vet ./...", 0, ""),
		edit(session.Added, "/p/send.go", session.Succeeded),
		agent("The worker now renews its lease while it sends."),
		user("Also cover the retry path with a test."),
		run("go test ./worker", 1, "--- FAIL: TestRetry"),
		agent("The retry skips the sent check, so I am moving it."),
		session.Call{Kind: session.CommandTool, Status: session.Unanswered, Subject: "make deploy"},
	)
	s.Stop = session.Unfinished
	d := Build(s, Options{})
	outline := d.Outline()
	parts := strings.Split(d.Markdown(Label{Now: start}), "\n## ")
	if len(outline.Sections) != 11 || len(parts) != 12 {
		t.Fatalf("%d sections for:\n%s", len(outline.Sections), strings.Join(parts, "\n## "))
	}
	expect(t, parts[0], outline.Status)
	for i, section := range outline.Sections {
		heading, rest, _ := strings.Cut(parts[i+1], "\n")
		if heading != section.Heading {
			t.Errorf("section %d is %q, want %q", i, section.Heading, heading)
		}
		rest, _, _ = strings.Cut(rest, "\n\n")
		lines := strings.Split(strings.ReplaceAll(strings.TrimSpace(rest), "\n     |", ""), "\n")
		if len(lines) != len(section.Lines) {
			t.Fatalf("%s has %+v, want %q", heading, section.Lines, lines)
		}
		for j, line := range section.Lines {
			expect(t, lines[j], append([]string{line.Text, line.Speaker, line.Note}, line.Errors...)...)
		}
	}
}
