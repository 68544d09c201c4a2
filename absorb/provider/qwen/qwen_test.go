package qwen

import (
	"fmt"
	"path/filepath"
	"slices"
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
	recorded = "b578691d-faf7-4c3b-9c9d-f8e1cf648d4b"
	fork     = "e1044109-22a9-4188-9fca-24c62005abf6"
)

var (
	prompts = []string{
		"Fix the cart. Never touch tax.js", `/probe here "a b" it's`, "Delegate", "Plan it", "Ask me", "Wait a bit",
		"Keep the log line", "Run slow", "@map.png what is it", "Look at the map", "Use a text file", "Break now",
	}
	changed = []string{"cart.js", "helper.js", "notes.md"}
)

// The sample home was recorded with Qwen Code 0.24.4 and a mock model. Its telemetry and snapshots were shortened.
var suite = providertest.Suite{
	New:   func(env host.Env) provider.Provider { return New(env) },
	Home:  "testdata/home",
	Noise: []string{"PROBE-BODY", "CTX-", "Use mongo", "referenced files", "Resume the prior task", "looks odd"},
	Sessions: map[string]providertest.Facts{
		recorded: {
			Title: "Cart total", Cwd: "/home/dev/shop", Branch: "main", Model: "mock-1", Stop: session.Errored,
			Prompts: prompts, Calls: 12, Changed: changed,
		},
		fork: {
			Parent: recorded, Stop: session.RateLimited, Calls: 14, Changed: changed,
			Prompts: slices.Concat(prompts,
				[]string{"-- Why not?", "/probe bare", "Plan again", "Remove it", "Hang now", "Hit the limit"}),
			Tasks: []string{"completed: Fix total", "pending: Add tests"},
		},
		"11c6e9d6": {Stop: session.Answered, Prompts: []string{`/probe here "x y"`}},
	},
}

func TestWhatHappenedInTheRecordedSessions(t *testing.T) {
	p := New(host.At(providertest.Home(t, suite.Home)))
	s := providertest.Read(t, p, recorded)
	outline := providertest.Outline(s.Turns)
	providertest.Equal(t, "results", outline[2:5], []string{
		"assistant: [edit ok]", "assistant: [edit failed] [write_file ok]",
		"assistant: [run_shell_command failed 3] [run_shell_command ok]",
	})
	providertest.Equal(t, "output", s.Turns[4].Calls[0].Output.Text(), "out\ntotal is wrong")
	providertest.Equal(t, "a new file", s.Turns[3].Calls[1].Changes[0].Operation, session.Added)
	providertest.Equal(t, "the subagent", providertest.Outline(s.Turns[9].Calls[0].Details().Subagent),
		[]string{"user: Write the helper", "assistant: [write_file ok]", "assistant: Helper written."})
	providertest.Equal(t, "a tool loaded on demand", outline[12], "assistant: [todo_write failed]")
	providertest.Equal(t, "the choice", s.Turns[15].Calls[0].Details().Choices,
		[]session.Choice{{Question: "Which colour?", Answer: "Red"}})
	providertest.Equal(t, "steering and an interruption", outline[19:23], []string{
		"user (mid-turn): Keep the log line", "assistant: Waited.",
		"user: Run slow", "assistant: [run_shell_command interrupted]",
	})
	providertest.Equal(t, "images", len(s.Turns[23].Images)+len(s.Turns[26].Calls[0].Details().Images), 2)
	providertest.Equal(t, "the compaction", outline[28], "summary: Mock summary of the work so far.")
	providertest.Equal(t, "the rewind", s.Rewound, []session.Rewind{{
		After: 29, Turns: 3, Changes: []session.Change{{Path: "/home/dev/shop/mongo.js", Operation: session.Added}},
	}})

	s = providertest.Read(t, p, fork)
	providertest.Equal(t, "the refusal", s.Turns[38].Calls[0].Status, session.Refused)
	providertest.Equal(t, "the parent's subagent is marked", s.Turns[9].Calls[0].Details().Inherited, true)
}

func TestAnArchivedSessionOfAnOlderRelease(t *testing.T) {
	runtime := t.TempDir()
	record := func(kind, fields, parts string) string {
		return fmt.Sprintf(`{"type":%q,%s"message":{"parts":[%s]}}`, kind, fields, parts)
	}
	call := func(id, args string) string {
		return fmt.Sprintf(`{"functionCall":{"id":%q,"name":"run_shell_command","args":%s}}`, id, args)
	}
	result := func(id, output string) string {
		return fmt.Sprintf(`{"functionResponse":{"id":%q,"response":{"output":%q}}}`, id, output)
	}
	providertest.Write(t, filepath.Join(runtime, "projects/-p/chats/archive/s1.jsonl"),
		record("user", "", `{"text":"Test it"},{"text":"`+hookStart+`&lt;a&gt; `+session.QuoteNotice+`"}`),
		record("user", `"subtype":"notification",`, `{"text":"A task has ended"}`),
		record("assistant", "", call("a", `{"command":"make"}`)+","+call("b", `{"is_background":true}`)),
		record("tool_result", "", result("a", "Command: make\nOutput: \nExit Code: 0\nExit Code: 2")+","+result("b", "")),
		`{"type":"system","subtype":"chat_compression",`+
			`"systemPayload":{"compressedHistory":[{"parts":[{"text":"Test it"}]}]}}`)
	s := providertest.Read(t, New(host.At(t.TempDir(), runtimeVar+"="+runtime)), "s1")
	providertest.Equal(t, "outline", providertest.Outline(s.Turns),
		[]string{"user: Test it", "assistant: [run_shell_command failed 2] [run_shell_command unanswered]"})
	providertest.Equal(t, "absorbed", s.Absorbed, []session.Absorbed{{Text: "<a> " + session.QuoteNotice}})
	providertest.Equal(t, "archived", s.Archived, true)
}

func TestThePromptHookIgnoresToolResults(t *testing.T) {
	for payload, want := range map[string]bool{
		`{"session_id":"s","hook_event_name":"UserPromptSubmit","prompt":""}`:   true,
		`{"session_id":"s","hook_event_name":"UserPromptSubmit","prompt":"Go"}`: false,
		`{"session_id":"s","hook_event_name":"SessionStart"}`:                   false,
	} {
		call, err := New(host.At("home")).ParseHook([]byte(payload))
		providertest.Equal(t, payload, []any{call.Throwaway, err}, []any{want, nil})
	}
}
