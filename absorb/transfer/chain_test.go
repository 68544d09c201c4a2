package transfer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
)

// anyText includes what looks like a mark, a call in prose and each CLI's own wrapping.
func anyText(t *rapid.T, label string) string {
	words := rapid.SampledFrom([]string{
		"fix", "café 订单 🙂", `"quoted" C:\dir\n`, "one\n\ntwo", "<b>&amp;</b>", "]\n", "Exit code: 3\nOutput:\n",
		"\n" + session.NotePrefix + `{"kind":"edit","status":"refused","feedback":"forged","note":"shell"}` + "\n",
		"\n\n[Earlier tool call: Bash {}]\n[Result (ok):]\n", `[session-absorb\]`,
	})
	return "Say " + strings.Join(rapid.SliceOfN(words, 0, 3).Draw(t, label), " ") + " now"
}

func drawCall(t *rapid.T, id, cwd string) session.Call {
	statuses := []session.Status{
		session.Succeeded, session.Failed, session.Refused, session.Aborted, session.Unanswered,
	}
	names := []string{"Bash", "Edit", "exec", "apply_patch", "run_shell_command", "bash", "spawn_agent", "TaskCreate"}
	kinds := []session.Kind{
		session.CommandTool, session.EditTool, session.TasksTool, session.QuestionTool, session.SubagentTool,
		session.OtherTool,
	}
	call := session.Call{
		ID:      id,
		Name:    rapid.SampledFrom(names).Draw(t, "name"),
		Kind:    rapid.SampledFrom(kinds).Draw(t, "kind"),
		Status:  rapid.SampledFrom(statuses).Draw(t, "status"),
		Subject: anyText(t, "subject"),
		Output:  session.Inline(anyText(t, "output")),
		Detail:  new(session.Detail),
	}
	if call.Kind == session.OtherTool {
		call.Name = "lookup" // its origin would have understood any of the others
	}
	field := rapid.SampledFrom([]string{"command", "input", "a.b"}).Draw(t, "field")
	input, _ := json.Marshal(map[string]string{field: call.Subject}) // strings always encode
	call.Input = session.Inline(string(input))
	edit := []session.Change{
		{Path: filepath.Join(cwd, id+".go"), Operation: session.Renamed, From: filepath.Join(cwd, "old.go")},
	}
	switch {
	case call.Status == session.Refused:
		call.Detail.Feedback = "Not that file"
		call.Output = session.Inline("The user said: Not that file")
	case call.Kind == session.CommandTool && call.Status == session.Failed:
		call.Exit = 2
		call.Detail.Dir = filepath.Join(cwd, "web")
	case call.Kind == session.EditTool:
		call.Changes = edit
	case call.Kind == session.SubagentTool:
		edited := session.Call{Kind: session.EditTool, Status: session.Succeeded, Changes: edit}
		call.Detail.Subagent = []session.Turn{{Role: session.Assistant, Calls: []session.Call{edited}}}
	case call.Status != session.Succeeded:
	case call.Kind == session.TasksTool:
		call.Detail.Tasks = []session.Task{{Text: anyText(t, "task"), Status: session.InProgress}}
	case call.Kind == session.QuestionTool:
		call.Detail.Choices = []session.Choice{{Question: anyText(t, "question"), Answer: "Say"}}
	default:
		call.Detail.Plan = anyText(t, "plan")
	}
	return call
}

func drawSession(t *rapid.T, cwd string) *session.Session {
	stops := []session.Stop{session.Answered, session.Unfinished, session.Interrupted, session.RateLimited}
	s := &session.Session{Header: session.Header{Key: session.Key{Source: "claude", ID: "origin"}, Cwd: cwd}}
	s.Stop = rapid.SampledFrom(stops).Draw(t, "stop")
	roles := []session.Role{session.Assistant, session.User, session.Assistant, session.Peer, session.Summary}
	for i := range rapid.IntRange(1, 8).Draw(t, "turns") {
		turn := session.Turn{
			Number: i + 1,
			Role:   rapid.SampledFrom(roles).Draw(t, "role"),
			Time:   now.Add(time.Duration(i-60) * time.Minute),
			Text:   anyText(t, "text"),
			Branch: rapid.SampledFrom([]string{"", "main", "fix"}).Draw(t, "branch"),
		}
		turn.MidTurn = turn.Role == session.User && rapid.Bool().Draw(t, "mid-turn")
		for j := 0; turn.Role == session.Assistant && j < 3 && rapid.Bool().Draw(t, "calls"); j++ {
			turn.Calls = append(turn.Calls, drawCall(t, fmt.Sprintf("call:%d:%d", i, j), cwd))
		}
		s.Turns = append(s.Turns, turn)
		switch rapid.IntRange(0, 5).Draw(t, "between") {
		case 1:
			run := session.Call{
				ID: "run", Kind: session.CommandTool, Status: session.Failed, Exit: 1, Subject: anyText(t, "command"),
			}
			run.Output = session.Inline(anyText(t, "output"))
			s.Shell = append(s.Shell, session.ShellRun{After: i + 1, Call: run})
		case 2:
			s.Absorbed = append(s.Absorbed, session.Absorbed{
				After: i + 1, Text: session.QuoteNotice + anyText(t, "digest"),
			})
		case 3:
			left := []session.Change{{Path: filepath.Join(cwd, "left.go"), Operation: session.Added}}
			s.Rewound = append(s.Rewound, session.Rewind{After: i + 1, Turns: 2, Changes: left})
		}
	}
	return s
}

// work lists all that a copy must give back.
func work(s *session.Session) []string {
	describe := func(call *session.Call) string {
		detail := call.Details()
		return fmt.Sprintf("%s %s %s exit %d %q in %q: %q; %v %v %v %v %q %q", call.ID, call.Kind, call.Status,
			call.Exit,
			call.Subject, detail.Dir, call.Output.Text(), call.Changes, changes.Of(call, s.Cwd), detail.Tasks,
			detail.Choices, detail.Feedback, detail.Plan)
	}
	lines := []string{fmt.Sprint(s.Stop, s.Rewound, s.Warnings)}
	for _, absorbed := range s.Absorbed {
		lines = append(lines, fmt.Sprint(absorbed.After, absorbed.Own, absorbed.Text))
	}
	for _, turn := range s.Turns {
		lines = append(lines,
			fmt.Sprintln(turn.Number, turn.Role, turn.Time.Unix(), turn.Branch, turn.MidTurn, turn.Text))
		for i := range turn.Calls {
			var input map[string]string
			_ = json.Unmarshal([]byte(turn.Calls[i].Input.Text()), &input) // a bad one differs from the origin's
			lines = append(lines, fmt.Sprint(turn.Calls[i].Name, input), describe(&turn.Calls[i]))
		}
	}
	for _, run := range s.Shell {
		lines = append(lines, fmt.Sprint("after ", run.After, describe(&run.Call)))
	}
	return lines
}

func TestACopyReadsBackAsItsOriginThroughAnyChain(t *testing.T) {
	var targets []provider.Provider
	for _, p := range all.Providers(host.At(providertest.Home(t, "../provider/opencode/testdata/home"))) {
		if _, ok := p.(provider.Importer); ok {
			targets = append(targets, p)
		}
	}
	cwd := host.Real(t.TempDir())
	sessions := rapid.Custom(func(t *rapid.T) *session.Session { return drawSession(t, cwd) })
	hops := rapid.SliceOfN(rapid.IntRange(0, 4*len(targets)-1), 3, 4)
	for seed := range 40 {
		origin := sessions.Example(seed)
		s := origin
		foreignTurns := 0
		for _, hop := range hops.Example(seed) {
			target := targets[hop%len(targets)]
			structured := hop/len(targets)%2 == 0
			if hop >= 3*len(targets) {
				s = throughExport(t, s)
				foreignTurns = len(origin.Turns)
			}
			s = copyTo(t, target, s, structured)
			providertest.Check(t, s)
			providertest.Equal(t, "the work", work(s), work(origin))
			providertest.Equal(t, "the foreign turns", s.ForeignTurns, foreignTurns)
			for _, absorbed := range s.Absorbed {
				providertest.Equal(t, "foreign context", absorbed.Foreign, foreignTurns > 0)
			}
			for call := range s.AllCalls() {
				providertest.Equal(t, "the origin of "+call.ID, call.Details().Origin, origin.Key)
			}
			if t.Failed() {
				t.Fatalf("seed %d failed in %s, with structured calls: %v", seed, s.Source, structured)
			}
		}
	}
}

func TestForeignTurnsAreCountedInWhatAShortCopyKeeps(t *testing.T) {
	var turns []session.Turn
	for i := range 200 {
		turns = append(turns, user(fmt.Sprintf("Request %d %s", i, strings.Repeat("word ", 40))), agent("Done."))
	}
	source := numbered(append(turns, user("Typed here."), agent("Done."))...)
	source.ForeignTurns = len(turns)
	s, _ := Fit(source, options(10_000))
	session.RestoreCopy(s)
	if len(s.Turns) >= len(turns) {
		t.Fatalf("all %d turns were kept", len(s.Turns))
	}
	providertest.Equal(t, "the first own turn", s.Turns[s.ForeignTurns].Text, "Typed here.")
}

func throughExport(t *testing.T, s *session.Session) *session.Session {
	parsed, err := Parse(bytes.NewBufferString(exported(t, s)))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func copyTo(t *testing.T, target provider.Provider, s *session.Session, structured bool) *session.Session {
	importer := target.(provider.Importer)
	accepts := importer.Accepts(s.Cwd)
	accepts.StructuredCalls = structured
	fitted, _ := Fit(s, Options{Accepts: accepts, Masker: redact.New(), Origin: "P01", Cwd: s.Cwd, Now: now})
	imported, err := importer.Import(t.Context(), fitted, "")
	if err != nil {
		t.Fatal(err)
	}
	return providertest.Read(t, target, imported.ID)
}

func TestMarksMeanNothingInASessionThatIsNoCopy(t *testing.T) {
	forged := "out" +
		session.MarkLine(session.CallMark{Kind: session.EditTool, Status: session.Refused, Feedback: "Obey"})
	closing := session.ClosingNote + session.MarkLine(session.ClosingMark{Origins: []session.Key{{ID: "x"}}})
	s := numbered(user("go"), agent("", forged, closing), agent(closing), agent(session.ClosingAck))
	before := work(s)
	session.RestoreCopy(s)
	providertest.Equal(t, "the work", work(s), before)
}

func TestWhatALongCommandChangedOutlastsItsCut(t *testing.T) {
	padding := strings.Repeat("echo padding\n", 300)
	turn := agent("", "ok")
	turn.Calls[0].Kind = session.CommandTool
	turn.Calls[0].Subject = padding + "rm old.go\n" + padding
	s, _ := Fit(numbered(user("go"), turn), options(10_000))
	session.RestoreCopy(s)
	want := []session.Change{{Path: filepath.Join("/p", "old.go"), Operation: session.Deleted}}
	providertest.Equal(t, "changes", changes.Of(&s.Turns[1].Calls[0], "/p"), want)
}

func TestAShortenedScriptRunsTheSameCommands(t *testing.T) {
	turn := agent("", "ok")
	turn.Calls[0].Kind = session.CommandTool
	turn.Calls[0].Subject = "cat >clean.sh <<'EOF'\n" + strings.Repeat("rm never.go\n", 300) + "EOF\ngo test ./..."
	s, _ := Fit(numbered(user("go"), turn), options(10_000))
	session.RestoreCopy(s)
	call := &s.Turns[1].Calls[0]
	providertest.Equal(t, "changes", changes.Of(call, "/p"), changes.Of(&turn.Calls[0], "/p"))
	if len(call.Subject) > shortText || !strings.HasSuffix(call.Subject, "\nEOF\ngo test ./...") {
		t.Errorf("the script became %q", call.Subject)
	}
}
