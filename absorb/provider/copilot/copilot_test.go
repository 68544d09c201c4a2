package copilot

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func TestSuite(t *testing.T) { providertest.Run(t, suite) }

func TestRoundTrip(t *testing.T) { providertest.RoundTrip(t, suite.New) }

func FuzzRead(f *testing.F) { providertest.Fuzz(f, suite) }

const (
	recorded = "ce35828c-cde8-4f38-b31a-aa67ca2ebfe6"
	refusal  = "0545f82f-0854-4239-9488-b9b0dda5c277"
	picture  = "a39f406b-d0b6-43c1-aaa2-87e97427175a"
)

// The sample home was recorded with Copilot CLI 1.0.102 and a mock model. Its system prompts and
// its events of hooks, turns and usage were taken out.
var suite = providertest.Suite{
	New:   func(env host.Env) provider.Provider { return New(env) },
	Home:  "testdata/home",
	Noise: []string{"PROBE-BODY", "CTX-", "current_datetime", "Write the helper", "system_notification"},
	Sessions: map[string]providertest.Facts{
		recorded: {
			Title: `Cart: the "total"`, Cwd: "/home/dev/shop", Branch: "main", Model: "mock-1", Stop: session.RateLimited,
			Prompts: []string{
				"Fix the cart. Never touch tax.js", `/probe here "a b" it's`, "Delegate", "Run late", "Ask me",
				"Ask again", "Wait a bit", "Keep the log line", "Run slow", "Look at the map", "Use a text file",
				"Remove it", "Never delete notes", "Use mongo", "Hit the limit",
			},
			Calls: 18, Changed: []string{"cart.js", "helper.js", "notes.md"},
		},
		refusal: {
			Title: "Remove it", Stop: session.Interrupted, Prompts: []string{"Remove it", "Use mongo"}, Calls: 2,
			Outline: []string{
				"user: Remove it", "assistant: [bash refused]", "assistant: Left it.",
				"user: Use mongo", "assistant: [create interrupted]",
			},
		},
		picture:    {Stop: session.Answered, Prompts: []string{"@map.png what is it"}},
		"f277c6b4": {Title: "@map.png what is it (fork)", Parent: picture, Prompts: []string{"@map.png what is it"}},
	},
}

func TestWhatHappenedInTheRecordedSessions(t *testing.T) {
	p := New(host.At(providertest.Home(t, suite.Home)))
	s := providertest.Read(t, p, recorded)
	outline := providertest.Outline(s.Turns)
	providertest.Equal(t, "results", outline[2:5],
		[]string{"assistant: [edit ok]", "assistant: [edit failed] [create ok]", "assistant: [bash failed 3] [bash ok]"})
	providertest.Equal(t, "output", s.Turns[4].Calls[0].Output.Text(), "out\ntotal is wrong\n")
	providertest.Equal(t, "the subagent", providertest.Outline(s.Turns[9].Calls[0].Details().Subagent),
		[]string{"user: Write the helper", "assistant: [create ok]", "assistant: Helper written."})
	providertest.Equal(t, "a command that failed in the background", outline[12:14],
		[]string{"assistant: [bash failed 2]", "assistant: [read_bash ok]"})
	providertest.Equal(t, "its output", s.Turns[12].Calls[0].Output.Text(), "late failure\n")
	providertest.Equal(t, "the choice", s.Turns[19].Calls[0].Details().Choices,
		[]session.Choice{{Question: "Which colour?", Answer: "Red"}})
	providertest.Equal(t, "steering", outline[22:24],
		[]string{"assistant: [bash ok]", "user (mid-turn): Keep the log line"})
	providertest.Equal(t, "an interruption", outline[28], "assistant: [bash interrupted]")
	providertest.Equal(t, "a result's images", len(s.Turns[30].Calls[0].Details().Images), 1)
	providertest.Equal(t, "the compaction", outline[32], "summary: MOCK-OK")
	if len(s.Shell) != 1 || s.Shell[0].Exit != 4 || !strings.Contains(s.Shell[0].Output.Text(), recorded) {
		t.Errorf("the user's commands are %+v, want one that printed the id and failed", s.Shell)
	}
	feedback := providertest.Read(t, p, refusal).Turns[1].Calls[0].Details().Feedback
	providertest.Equal(t, "feedback", feedback, "Never delete notes")
	providertest.Equal(t, "a prompt's images", len(providertest.Read(t, p, picture).Turns[0].Images), 1)
}

func TestAForkHasItsParentsTurns(t *testing.T) {
	p := New(host.At(providertest.Home(t, suite.Home)))
	parent := providertest.Read(t, p, recorded)
	id, err := p.CopyForFork(t.Context(), parent.Header)
	if err != nil {
		t.Fatal(err)
	}
	fork := providertest.Read(t, p, id)
	providertest.Equal(t, "turns", providertest.Outline(fork.Turns), providertest.Outline(parent.Turns))
	providertest.Equal(t, "the header", []string{fork.ParentID, fork.Title}, []string{recorded, parent.Title + " (fork)"})

	parent.Path += ".gone"
	if _, err := p.CopyForFork(t.Context(), parent.Header); err == nil {
		t.Error("a session with no transcript was forked")
	}
}

func line(kind, data string) string { return fmt.Sprintf(`{"type":%q,"data":{%s}}`, kind, data) }

func withEvents(t *testing.T, workspace string, events ...string) *Provider {
	t.Helper()
	p := New(host.At(t.TempDir()))
	providertest.Write(t, p.transcript("s1"), events...)
	providertest.Write(t, filepath.Join(filepath.Dir(p.transcript("s1")), workspaceFile), workspace)
	return p
}

func TestOnlyANameThatIsNotThePromptIsATitle(t *testing.T) {
	const prompt = "Fix the cart now"
	for workspace, want := range map[string]string{
		"name: Fix the cart...":                 prompt,
		"name: |-\n  Fix the\n  name: cart":     prompt,
		"name: Fix the\r\nuser_named: true":     "Fix the",
		"summary: 'It''s a cart: fixed'":        "It's a cart: fixed",
		`name: "Tabs\tand \"quotes\""`:          `Tabs and "quotes"`,
		"name: '\nname: \"\nuser_named: true\n": prompt,
	} {
		p := withEvents(t, workspace, line("user.message", `"content":"`+prompt+`"`))
		providertest.Equal(t, workspace, providertest.Read(t, p, "s1").Title, want)
	}
}

func TestAForkAndAMoveInTheMiddleOfALongSessionAreListed(t *testing.T) {
	prompt := line("user.message", `"content":"`+strings.Repeat("word ", 20_000)+`"`)
	reply := line("assistant.message", `"model":"m","toolRequests":[{"name":"bash","arguments":{"command":"ls"}}]`)
	p := withEvents(t, "", line("session.start", `"context":{"cwd":"/a"}`), prompt, reply,
		line("session.info", `"message":"Forked from \"x (y)\" (p1) as \"z\" (s1)."`),
		line("session.context_changed", `"cwd":"/b"`), prompt, reply)
	ref, _ := p.Locate("s1")
	h, _ := p.Header(ref)
	providertest.Equal(t, "the header", []any{h.ParentID, h.Cwd, h.EarlierCwds}, []any{"p1", "/b", []string{"/a"}})
	s := providertest.Read(t, p, "s1")
	providertest.Equal(t, "where the commands ran",
		[]string{s.Turns[1].Calls[0].Details().Dir, s.Turns[3].Calls[0].Details().Dir}, []string{"/a", ""})
}

func TestAPatchAnOlderExitCodeAndAutopilot(t *testing.T) {
	s := providertest.Read(t, withEvents(t, "",
		line("user.message", `"content":"Go"`),
		line("assistant.message", `"toolRequests":[{"toolCallId":"a","name":"bash","arguments":{"command":"make"}},`+
			`{"toolCallId":"b","name":"apply_patch","arguments":"*** Begin Patch\n*** Delete File: /a.go\n"}]`),
		line("tool.execution_complete", `"toolCallId":"a","success":true,"result":{"content":"<exited with exit code 2>"}`),
		line("tool.execution_complete", `"toolCallId":"b","success":true`),
		line("user.message", `"content":"Keep working","isAutopilotContinuation":true`),
		line("session.task_complete", `"summary":"All done."`)), "s1")
	providertest.Equal(t, "outline", providertest.Outline(s.Turns),
		[]string{"user: Go", "assistant: [bash failed 2] [apply_patch ok]", "assistant: All done."})
	providertest.Equal(t, "the patch", s.Turns[1].Calls[1].Changes,
		[]session.Change{{Path: "/a.go", Operation: session.Deleted}})
}

func TestHookPayloads(t *testing.T) {
	p := New(host.At("home"))
	const skill = `"prompt":"The user explicitly invoked the \"/absorb\" skill.\n\n<skill-context>\nText.\n`
	for fields, want := range map[string]provider.HookCall{
		skill + `\n\nARGUMENTS: a \"b\"\nc\n</skill-context>"`: {Prompt: "/absorb a \"b\"\nc"},
		skill + `</skill-context>"`:                            {Prompt: "/absorb"},
		`"prompt":"<system_notification>"`:                     {Prompt: "<system_notification>", Throwaway: true},
		`"tool_input":"*** Begin Patch\n*** Add File: a.go\n"`: {Edited: []string{"a.go"}},
	} {
		got, _ := p.ParseHook([]byte(`{"session_id":"s1",` + fields + `}`))
		want.SessionID = "s1"
		want.Transcript = p.transcript("s1")
		providertest.Equal(t, fields, got, want)
	}
	got, _ := p.ParseHook([]byte(`{"session_id":"a","agent_id":"a","parent_agent_id":"s1","tool_input":{"path":"b"}}`))
	providertest.Equal(t, "a subagent's edit", []any{got.SessionID, got.Subagent, got.Edited},
		[]any{"s1", true, []string{"b"}})
}
