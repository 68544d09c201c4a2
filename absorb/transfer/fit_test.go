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
		turn.Calls = append(turn.Calls, session.Call{
			ID: "id", Name: "run", Status: session.Succeeded, Input: session.Inline(`{"a":1}`),
			Output: session.Inline(output),
		})
	}
	return turn
}

func summary(text string, keeps int) session.Turn {
	return session.Turn{Role: session.Summary, Text: text, Keeps: keeps}
}

func options(budget int) Options {
	accepts := provider.Accepts{Characters: budget, StructuredCalls: true, PromptImages: true}
	digest := func(turns, budget int) string {
		return fmt.Sprintf("%-*s", budget, fmt.Sprintf("digest of %d.", turns))
	}
	return Options{Accepts: accepts, Masker: redact.New(), Origin: "P01", Cwd: "/p", Now: now, Digest: digest}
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

// expect matches what the model reads, apart from the marks.
func expect(t *testing.T, s *session.Session, pattern string) {
	t.Helper()
	text := regexp.MustCompile(`\n\[session-absorb\] \{.*?\}+(\n|\|)`).ReplaceAllString(flatten(s), "$1")
	if !regexp.MustCompile("(?s)" + pattern).MatchString(text) {
		t.Errorf("want %q in:\n%.3000s", pattern, text)
	}
}

func compacted(old string) *session.Session {
	s := numbered(user(old), summary("first", 0), user("kept"), summary("second", 1), user("new"))
	s.Absorbed = []session.Absorbed{{After: 1, Text: "stale"}, {After: 4, Text: "fresh"}}
	s.Shell = []session.ShellRun{{After: 5, Call: session.Call{Subject: "ls", Output: session.Inline("a.go")}}}
	return s
}

func TestAHistoryThatFitsIsCarriedWhole(t *testing.T) {
	fitted, report := Fit(compacted("old"), options(10_000))
	expect(t, fitted, `^old\|[^|]*stale\|[^|]*first\|kept\|[^|]*second\|[^|]*fresh\|new\|[^|]*ran:\s+ls\na.go\|`+
		`[^|]*moved here from P01[^|]*your own tools[^|]*\|[^|]*\|$`)
	if report.Dropped != (Dropped{}) {
		t.Errorf("%+v", report)
	}

	fitted, _ = Fit(numbered(user("old"), agent("older"), summary("", 0), user("new")), options(10_000))
	expect(t, fitted, `^old\|older\|new\|`)
}

func TestALongerHistoryStartsAtTheLastSummaryBehindADigest(t *testing.T) {
	long := user(strings.Repeat("old ", 500))
	s := compacted("old")
	s.Turns = numbered(append([]session.Turn{long, long, long, long, long}, s.Turns...)...).Turns
	s.Absorbed[1].After += 5
	s.Shell = nil
	fitted, report := Fit(s, options(10_000))
	expect(t, fitted,
		`^[^|]*digest of 7\. *\|[^|]*Summary[^|]*second\|kept\|[^|]*absorbed[^|]*fresh\|new\|[^|]*moved here`)
	if report.Dropped != (Dropped{Compacted: 7}) || report.Carried != (Carried{Turns: 2, Absorbed: 1, Summary: true}) {
		t.Errorf("%+v", report)
	}
}

func TestOldOutputIsShortenedBeforeAnyTurnIsDropped(t *testing.T) {
	long := strings.Repeat("o", 3000)
	fitted, report := Fit(numbered(user("goal"), agent("", long, long, long, long), agent("", "<"+long+">")),
		options(14_000))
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
	expect(t, fitted,
		`^goal\|\|\{"a":1\}\[… about 3010 bytes cut …\]\|\{"a":1\}start o+\n[^|]* end\|`+
			`.*start o+[^|]* end\|[^|]*moved here`)
}

func TestTheLastRunOfACheckKeepsItsOutputHoweverOld(t *testing.T) {
	log := strings.Repeat("ok  \tshop/other\n", 60)
	check := agent("", log+"--- FAIL: TestTotal\n"+log)
	check.Calls[0].Kind = session.CommandTool
	check.Calls[0].Subject = "go test ./... | tee log"
	newer := agent("", strings.Repeat("o", 5000))
	fitted, _ := Fit(numbered(user("goal"), check, newer, newer, newer, newer, newer), options(16_000))
	expect(t, fitted, `FAIL: TestTotal`)
}

func TestTurnsThatCannotFitGiveWayToADigest(t *testing.T) {
	var turns []session.Turn
	for i := range 1000 {
		turns = append(turns, user(fmt.Sprintf("request %03d", i)))
	}
	fitted, report := Fit(numbered(turns...), options(4000))
	expect(t, fitted, fmt.Sprintf(`^[^|]*digest of %d\. *\|request %[1]d\|.*request 999\|`, report.Dropped.OverBudget))
}

func TestDigestsOfTheStartDoNotPileUp(t *testing.T) {
	s := numbered()
	for hop := range 4 {
		for range 100 {
			s.Turns = append(s.Turns, user(strings.Repeat("request ", 10)))
		}
		s.Turns = numbered(s.Turns...).Turns
		s, _ = Fit(s, options(6000))
		session.RestoreCopy(s)
		if len(s.Absorbed) != 1 || !s.Absorbed[0].Own || s.Absorbed[0].After != 0 {
			t.Fatalf("after hop %d: %+v", hop, s.Absorbed)
		}
	}
}

func TestTheNotesOfACopyWithoutMarksAreReplaced(t *testing.T) {
	s := numbered(user("goal"), agent("done"), user(session.ClosingNote+" from Q01."), agent(session.ClosingAck))
	fitted, _ := Fit(s, options(10_000))
	expect(t, fitted, `^goal\|done\|[^|]*moved here from P01[^|]*\|[^|]*\|$`)
}

func TestHalfAnEmojiIsMended(t *testing.T) {
	turn := agent("", "ok")
	turn.Calls[0].Input = session.Inline(`{"n":12345678901234567890,"text":"\ud83d\ude42 <\ud83d"}`)
	fitted, _ := Fit(numbered(user("goal"), turn), options(10_000))
	expect(t, fitted, `\{"n":12345678901234567890,"text":"🙂 <\x{fffd}"\}`)
}

func TestCallsAsProseKeepTheUsersWords(t *testing.T) {
	turn := agent("Editing.", "rejected", "")
	turn.Calls[0].Status = session.Refused
	turn.Calls[0].Detail = &session.Detail{Feedback: "not that file"}
	turn.Calls[1].Status = session.Unanswered
	prose := options(10_000)
	prose.StructuredCalls = false
	fitted, _ := Fit(numbered(user("goal"), turn), prose)
	expect(t, fitted, `^goal\|Editing\.[^|]*run \{"a":1\}[^|]*refused[^|]*The user said: not that file[^|]*interrupted`)
}

func TestNoSecretSurvivesAnyCut(t *testing.T) {
	for _, secret := range redacttest.Secrets() {
		for pad := 0; pad < 400; pad += 11 {
			padding := strings.Repeat("x", pad) + " "
			text := padding + secret.Text + strings.Repeat("\nlog line", 2000) + "\n" + secret.Text + "\n" + padding
			turn := agent(text, text, text, text)
			input, _ := json.Marshal(map[string]string{"command": text})
			turn.Calls[0].ID = secret.Text
			turn.Calls[0].Name = secret.Text
			turn.Calls[0].Input = session.Inline(string(input))
			turn.Calls[1].Subject = text
			turn.Calls[1].Detail = &session.Detail{Plan: text, Feedback: secret.Text}
			fitted, report := Fit(numbered(user(text), turn), options(16_000))
			call := fitted.Turns[1].Calls[0]
			leaks := redacttest.Leaks(flatten(fitted) + call.ID + " " + call.Name)
			if len(leaks) > 0 || report.Dropped.Secrets == 0 {
				t.Fatalf("after %d characters: %v, %+v", pad, leaks, report)
			}
		}
	}
}

func drawTurn(t *rapid.T) session.Turn {
	long := rapid.Map(rapid.IntRange(0, 3000), func(words int) string { return strings.Repeat("wörd ", words) })
	text := rapid.OneOf(rapid.StringN(0, 20, -1), long)
	roles := []session.Role{session.Assistant, session.User, session.Assistant, session.Summary, session.Peer}
	turn := session.Turn{
		Text:  text.Draw(t, "text"),
		Role:  rapid.SampledFrom(roles).Draw(t, "role"),
		Time:  now.Add(time.Duration(rapid.IntRange(-5, 5).Draw(t, "hours")) * time.Hour),
		Keeps: rapid.IntRange(-1, 40).Draw(t, "keeps"),
	}
	for range rapid.IntRange(0, 6).Draw(t, "calls") {
		turn.Calls = append(turn.Calls, session.Call{
			ID:      text.Draw(t, "id"),
			Name:    text.Draw(t, "name"),
			Kind:    session.ReadTool,
			Status:  rapid.SampledFrom([]session.Status{session.Succeeded, session.Unanswered}).Draw(t, "status"),
			Subject: text.Draw(t, "subject"),
			Input:   session.Inline(text.Draw(t, "input")),
			Output:  session.Inline(text.Draw(t, "output")),
		})
	}
	return turn
}

func TestAnySessionMeetsTheImportersPromises(t *testing.T) {
	isIdentifier := regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`).MatchString
	rapid.Check(t, func(t *rapid.T) {
		turns := rapid.SliceOfN(rapid.Custom(drawTurn), 1, 30).Draw(t, "turns")
		budget := rapid.IntRange(MinBudget, 100_000).Draw(t, "budget")
		fitted, _ := Fit(numbered(turns...), options(budget))
		if size := len(flatten(fitted)); size > budget || fitted.Turns[0].Role != session.User {
			t.Fatalf("%d characters for a budget of %d, opened by the %s", size, budget, fitted.Turns[0].Role)
		}
		ids := map[string]bool{}
		var last time.Time
		for _, turn := range fitted.Turns {
			hasRole := turn.Role == session.User || turn.Role == session.Assistant
			isEmpty := strings.TrimSpace(turn.Text) == "" && len(turn.Calls) == 0
			if !hasRole || isEmpty || turn.Time.After(now) || turn.Time.Before(last) {
				t.Fatalf("%+v", turn)
			}
			last = turn.Time
			for _, call := range turn.Calls {
				var object map[string]json.RawMessage
				isNamed := !ids[call.ID] && isIdentifier(call.ID) && isIdentifier(call.Name)
				isAnswered := call.Status != session.Unanswered && call.Output.Size() > 0
				if !isNamed || !isAnswered || json.Unmarshal([]byte(call.Input.Text()), &object) != nil {
					t.Fatalf("%+v", call)
				}
				ids[call.ID] = true
			}
		}
	})
}
