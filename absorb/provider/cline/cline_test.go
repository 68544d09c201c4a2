package cline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func TestSuite(t *testing.T) { providertest.Run(t, suite) }

func FuzzRead(f *testing.F) { providertest.Fuzz(f, suite) }

const (
	recorded = "1798917186933_6eixn"
	goal     = "Fix the cart. Never touch tax.js"
)

// The sample home was recorded with Cline 3.0.76 and a mock model. Its system prompts were
// taken out, and its paths and one command were changed.
var suite = providertest.Suite{
	New:   func(env host.Env) provider.Provider { return New(env) },
	Home:  "testdata/home",
	Noise: []string{"user_input", "hook_context", "Continue working"},
	Sessions: map[string]providertest.Facts{
		recorded: {
			Title: goal, Cwd: "/home/dev/shop", Branch: "master", Model: "mock-1", Stop: session.Answered,
			Prompts: []string{goal, "/absorb here now", "Ask me", "Run slow", "Use mongo"},
			Calls:   12, Changed: []string{"cart.js", "mongo.js", "new.js", "notes.md"},
		},
		"ovg5k": {
			Stop: session.Unfinished, Calls: 2,
			Prompts: []string{"-- Show the folder", "Use mongo", "/absorb picked", "Fail now"},
			Outline: []string{
				"user: -- Show the folder", "assistant: [run_commands ok]", "assistant: ok",
				"user: Use mongo", "assistant: [editor refused]", "assistant: Mongo it is",
				"user: /absorb picked", "assistant: MOCK-OK", "user: Fail now",
			},
		},
	},
}

func TestEachCommandHasItsOwnResult(t *testing.T) {
	s := providertest.Read(t, New(host.At(providertest.Home(t, suite.Home))), recorded)
	providertest.Equal(t, "outline", providertest.Outline(s.Turns[2:4]), []string{
		"assistant: [editor ok] [editor failed] [editor ok]",
		"assistant: [run_commands ok] [run_commands failed 3] [run_commands ok] [nosuch failed]",
	})
	failed := s.Turns[3].Calls[1]
	providertest.Equal(t, "command", failed.Subject, "echo out; echo total is wrong >&2; exit 3")
	providertest.Equal(t, "output", failed.Output.Text(), "out\n\n[stderr]\ntotal is wrong\n")
	providertest.Equal(t, "a new file", s.Turns[2].Calls[2].Changes[0].Operation, session.Added)
	providertest.Equal(t, "the choice", s.Turns[9].Calls[0].Details().Choices,
		[]session.Choice{{Question: "Which?", Answer: "Red"}})
	providertest.Equal(t, "the interrupted call", s.Turns[12].Calls[0].Status, session.Aborted)

	summary := s.Turns[13]
	if summary.Role != session.Summary || summary.Keeps != 10 || !strings.HasPrefix(summary.Text, "Mock summary") {
		t.Errorf("turn 14 is %+v, want a summary that keeps turns 4 to 13", summary)
	}
}

// readMessagesOf reads a session of these messages from where a variable puts it.
func readMessagesOf(t *testing.T, messages ...string) *session.Session {
	t.Helper()
	data := t.TempDir()
	dir := filepath.Join(data, "sessions", "s1")
	providertest.Equal(t, "mkdir", os.MkdirAll(dir, 0o700), nil)
	document := `{"version":1,"messages":[` + strings.Join(messages, ",") + `]}`
	providertest.Equal(t, "write", os.WriteFile(filepath.Join(dir, "s1"+messagesSuffix), []byte(document), 0o600), nil)
	return providertest.Read(t, New(host.At(t.TempDir(), dataVar+"="+data)), "s1")
}

func TestARunWithoutATerminal(t *testing.T) {
	skill := New(host.At("home")).SkillFile(provider.Skill{Name: "absorb", Body: "Never edit this.\n"}).Text
	_, body, _ := strings.Cut(skill, "\n---\n")
	expanded := strings.ReplaceAll(strings.TrimSpace(body), "\n", `\n`)
	s := readMessagesOf(t,
		`{"role":"user","content":"<user_input mode=\"yolo\">`+expanded+` here</user_input>"}`,
		`{"role":"user","content":"[SYSTEM] This run is not complete."}`,
		`{"role":"assistant","content":[`+
			`{"type":"tool_use","id":"c","name":"submit_and_exit","input":{"summary":"All done."}}]}`,
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"c","content":"Submitted."}]}`)
	providertest.Equal(t, "outline", providertest.Outline(s.Turns),
		[]string{"user: /absorb here", "assistant: All done."})
	providertest.Equal(t, "stop", s.Stop, session.Answered)
}

func TestARefusalOfSeveralCommandsAndALimit(t *testing.T) {
	s := readMessagesOf(t,
		`{"role":"user","content":"<user_input mode=\"act\"><mode_notice>The user switched mode.</mode_notice>\n`+
			`Push it</user_input>"}`,
		`{"role":"assistant","content":[`+
			`{"type":"tool_use","id":"c","name":"run_commands","input":{"commands":["git commit","git push"]}}]}`,
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"c","is_error":true,`+
			`"content":"{\"error\":\"This tool call was rejected by the user.\"}"}]}`,
		`{"role":"assistant","content":"Rate limit reached","metadata":{"displayRole":"error"}}`)
	providertest.Equal(t, "outline", providertest.Outline(s.Turns),
		[]string{"user: Push it", "assistant: [run_commands refused] [run_commands refused]"})
	providertest.Equal(t, "stop", s.Stop, session.RateLimited)
}
