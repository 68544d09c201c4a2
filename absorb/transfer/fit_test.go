package transfer

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/redact/redacttest"
	"session-absorb/absorb/session"
)

var now = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

func numbered(turns ...session.Turn) *session.Session {
	for i := range turns {
		turns[i].Number = i + 1
	}
	return &session.Session{Header: session.Header{Cwd: "/p"}, Turns: turns}
}

func user(text string) session.Turn { return session.Turn{Role: session.User, Text: text} }

func agent(text string, outputs ...string) session.Turn {
	turn := session.Turn{Role: session.Assistant, Text: text}
	for _, output := range outputs {
		turn.Calls = append(turn.Calls, session.Call{ID: "id", Name: "run", Status: session.Succeeded, Input: session.Inline(`{"a":1}`), Output: session.Inline(output)})
	}
	return turn
}

func options(budget int) Options {
	return Options{Accepts: provider.Accepts{Characters: budget, StructuredCalls: true, PromptImages: true}, Masker: redact.New(), Origin: "P01", Cwd: "/p", Now: now,
		Digest: func(turns, budget int) string {
			return fmt.Sprintf("%-*s", budget, fmt.Sprintf("digest of %d.", turns))
		}}
}

func flatten(s *session.Session) string {
	var text strings.Builder
	for _, turn := range s.Turns {
		text.WriteString(turn.Text + "|")
		for _, call := range turn.Calls {
			text.WriteString(call.Input.Text() + call.Output.Text() + "|")
		}
	}
	return text.String()
}

func expect(t *testing.T, s *session.Session, pattern string) {
	t.Helper()
	if text := flatten(s); !regexp.MustCompile("(?s)" + pattern).MatchString(text) {
		t.Errorf("want %q in:\n%.3000s", pattern, text)
	}
}

func TestHistoryStartsAtTheLastSummary(t *testing.T) {
	s := numbered(user("old"), session.Turn{Role: session.Summary, Text: "first"}, user("kept"), session.Turn{Role: session.Summary, Text: "second", Keeps: 1}, user("new"))
	s.Absorbed = []session.Absorbed{{After: 1, Text: "stale"}, {After: 4, Text: "fresh"}}
	s.Shell = []session.ShellRun{{After: 5, Call: session.Call{Subject: "ls", Output: session.Inline("a.go")}}}
	fitted, report := Fit(s, options(10_000))
	expect(t, fitted, `^[^|]*Summary[^|]*second\|kept\|[^|]*absorbed[^|]*fresh\|new\|[^|]*ran: ls\na.go\|[^|]*moved here from P01[^|]*your own tools[^|]*\|[^|]*\|$`)
	if report.Dropped.Compacted != 2 || report.Carried != (Carried{Turns: 2, Absorbed: 1, Summary: true}) {
		t.Errorf("%+v", report)
	}
}

func TestADigestStandsInForAnEncryptedSummary(t *testing.T) {
	fitted, _ := Fit(numbered(user("old"), agent("older"), session.Turn{Role: session.Summary}, user("new")), options(10_000))
	expect(t, fitted, `^[^|]*digest of 2\. *\|new\|`)
}

func TestOldOutputIsShortenedBeforeAnyTurnIsDropped(t *testing.T) {
	long := strings.Repeat("o", 3000)
	fitted, report := Fit(numbered(user("goal"), agent("", long, long, long, long), agent("", "<"+long+">")), options(14_000))
	expect(t, fitted, `^goal\|.*bytes cut.*<o+>\|[^|]*Left out: \d long text`)
	if report.Dropped.OverBudget != 0 || report.Dropped.Shortened == 0 {
		t.Errorf("%+v", report)
	}
}

func TestOldBulkIsLeftOutAndAnOldFailureKeepsItsEnds(t *testing.T) {
	long := "start " + strings.Repeat("o", 3000) + " end"
	turn := agent("", long, long, long, long, long, long, long)
	for i := range turn.Calls {
		turn.Calls[i].Kind = session.CommandTool
	}
	turn.Calls[1].Status = session.Failed
	fitted, _ := Fit(numbered(user("goal"), turn), options(10_000))
	expect(t, fitted, `^goal\|\|\{"a":1\}\[… about 3010 bytes cut …\]\|\{"a":1\}start o+\n[^|]* end\|.*start o+[^|]* end\|[^|]*moved here`)
}

func TestTurnsThatCannotFitGiveWayToADigest(t *testing.T) {
	var turns []session.Turn
	for i := range 1000 {
		turns = append(turns, user(fmt.Sprintf("request %03d", i)))
	}
	fitted, report := Fit(numbered(turns...), options(4000))
	expect(t, fitted, fmt.Sprintf(`^[^|]*digest of %d\. *\|request %[1]d\|.*request 999\|`, report.Dropped.OverBudget))
}

func TestNotesDoNotPileUp(t *testing.T) {
	once, _ := Fit(numbered(user("goal"), agent("done")), options(10_000))
	twice, _ := Fit(once, options(10_000))
	if flatten(once) != flatten(twice) {
		t.Errorf("%s\nbecame\n%s", flatten(once), flatten(twice))
	}
}

func TestCallsAsProseKeepTheUsersWords(t *testing.T) {
	turn := agent("Editing.", "rejected", "")
	turn.Calls[0].Status, turn.Calls[0].Detail = session.Refused, &session.Detail{Feedback: "not that file"}
	turn.Calls[1].Status = session.Unanswered
	prose := options(10_000)
	prose.StructuredCalls = false
	fitted, _ := Fit(numbered(user("goal"), turn), prose)
	expect(t, fitted, `^goal\|Editing\.[^|]*run \{"a":1\}[^|]*refused[^|]*The user said: not that file[^|]*interrupted`)
}

func TestImagesAreKeptOnlyIfTheTargetCanUseThem(t *testing.T) {
	turn := user("")
	turn.Images = []session.Image{{MediaType: "image/png", Base64: session.Inline("aGk=")}, {MediaType: "image/png", Base64: session.Inline("?")}, {MediaType: "image/tiff", Base64: session.Inline("aGk=")}}
	fitted, report := Fit(numbered(turn), options(10_000))
	if len(fitted.Turns[0].Images) != 1 || report.Carried.Images != 1 || report.Dropped.Images != 2 {
		t.Errorf("%+v", report)
	}
}

func TestNoSecretSurvivesAnyCut(t *testing.T) {
	for _, secret := range redacttest.Secrets() {
		for pad := 0; pad < 400; pad += 11 {
			padding := strings.Repeat("x", pad) + " "
			text := padding + secret.Text + strings.Repeat("\nlog line", 2000) + "\n" + secret.Text + "\n" + padding
			turn := agent(text, text, text, text)
			input, _ := json.Marshal(map[string]string{"command": text})
			turn.Calls[0].ID, turn.Calls[0].Name = secret.Text, secret.Text
			turn.Calls[0].Input = session.Inline(string(input))
			fitted, report := Fit(numbered(user(text), turn), options(8000))
			if leaks := redacttest.Leaks(flatten(fitted) + fitted.Turns[1].Calls[0].ID + " " + fitted.Turns[1].Calls[0].Name); len(leaks) > 0 || report.Dropped.Secrets == 0 {
				t.Fatalf("after %d characters: %v, %+v", pad, leaks, report)
			}
		}
	}
}

func TestAnySessionMeetsTheImportersPromises(t *testing.T) {
	text := rapid.OneOf(rapid.StringN(0, 20, -1), rapid.Custom(func(t *rapid.T) string { return strings.Repeat("wörd ", rapid.IntRange(0, 3000).Draw(t, "words")) }))
	identifier := regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	rapid.Check(t, func(t *rapid.T) {
		var turns []session.Turn
		for range rapid.IntRange(1, 30).Draw(t, "turns") {
			turn := session.Turn{Text: text.Draw(t, "text"), Role: rapid.SampledFrom([]session.Role{session.Assistant, session.User, session.Assistant, session.Summary}).Draw(t, "role"),
				Time: now.Add(time.Duration(rapid.IntRange(-5, 5).Draw(t, "hours")) * time.Hour), Keeps: rapid.IntRange(-1, 40).Draw(t, "keeps")}
			for range rapid.IntRange(0, 6).Draw(t, "calls") {
				turn.Calls = append(turn.Calls, session.Call{ID: text.Draw(t, "id"), Name: text.Draw(t, "name"), Kind: session.ReadTool,
					Status: rapid.SampledFrom([]session.Status{session.Succeeded, session.Unanswered}).Draw(t, "status"),
					Input:  session.Inline(text.Draw(t, "input")), Output: session.Inline(text.Draw(t, "output"))})
			}
			turns = append(turns, turn)
		}
		budget := rapid.IntRange(MinBudget, 100_000).Draw(t, "budget")
		fitted, _ := Fit(numbered(turns...), options(budget))
		if size := len(flatten(fitted)); size > budget || fitted.Turns[0].Role != session.User {
			t.Fatalf("%d characters for a budget of %d, opened by the %s", size, budget, fitted.Turns[0].Role)
		}
		ids, last := map[string]bool{}, time.Time{}
		for _, turn := range fitted.Turns {
			if turn.Role == session.Summary || strings.TrimSpace(turn.Text) == "" && turn.Calls == nil || turn.Time.After(now) || turn.Time.Before(last) {
				t.Fatalf("%+v", turn)
			}
			last = turn.Time
			for _, call := range turn.Calls {
				var object map[string]json.RawMessage
				if ids[call.ID] || !identifier.MatchString(call.ID) || !identifier.MatchString(call.Name) || call.Status == session.Unanswered ||
					call.Output.Size() == 0 || json.Unmarshal([]byte(call.Input.Text()), &object) != nil {
					t.Fatalf("%+v", call)
				}
				ids[call.ID] = true
			}
		}
	})
}
