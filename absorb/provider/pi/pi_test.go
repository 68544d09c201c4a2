package pi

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

const recorded = "01a2d93c-75d2-724d-b954-c4d74e7c2291"

var prompts = []string{
	"Fix the cart. Never touch tax.js", `/skill:probe here "a b"`, "Wait a bit", "Keep the log line", "Run slow",
	"Look at the map", "Use a text file",
}

// The sample home was recorded with Pi 1.11.0 and a mock model. Its system prompts were taken out.
var suite = providertest.Suite{
	New:   func(env host.Env) provider.Provider { return New(env) },
	Home:  "testdata/home",
	Noise: []string{"PROBE-BODY", "Use mongo", "different conversation branch", "system prompt"},
	Sessions: map[string]providertest.Facts{
		recorded: {
			Title: "Cart total", Cwd: "/home/dev/shop", Model: "mock-1", Stop: session.Answered,
			Prompts: prompts, Calls: 9, Changed: []string{"cart.js", "notes.md"},
		},
		"01a2d93d": {
			Parent: recorded, Stop: session.RateLimited,
			Prompts: append(prompts, "Hit the limit"), Calls: 9, Changed: []string{"cart.js", "notes.md"},
		},
	},
}

func TestWhatHappenedInTheRecordedSession(t *testing.T) {
	s := providertest.Read(t, New(host.At(providertest.Home(t, suite.Home))), recorded)
	outline := providertest.Outline(s.Turns)
	providertest.Equal(t, "results", outline[1:5], []string{
		"assistant: Reading the cart. [read ok]", "assistant: [edit ok]", "assistant: [edit failed] [write ok]",
		"assistant: [bash failed 3] [bash ok]",
	})
	providertest.Equal(t, "steering and an interruption", outline[10:15], []string{
		"user (mid-turn): Keep the log line", "assistant: Waited.",
		"user: Run slow", "assistant: [bash interrupted]", "user: Look at the map",
	})
	providertest.Equal(t, "images", len(s.Turns[15].Calls[0].Details().Images), 1)
	providertest.Equal(t, "the compaction", []any{s.Turns[17].Role, s.Turns[17].Keeps}, []any{session.Summary, 1})
	providertest.Equal(t, "the rewind", s.Rewound, []session.Rewind{{
		After: 18, Turns: 3, Changes: []session.Change{{Path: "/home/dev/shop/mongo.js", Operation: session.Modified}},
	}})
	if len(s.Shell) != 1 || s.Shell[0].Subject != "echo hi; exit 4" || s.Shell[0].Exit != 4 {
		t.Errorf(`the user's commands are %+v, want the one with a single "!"`, s.Shell)
	}
}

// withEntries returns a provider whose session s1 has these entries, in the folder that the settings choose.
func withEntries(t *testing.T, entries ...string) *Provider {
	t.Helper()
	home := t.TempDir()
	providertest.Write(t, filepath.Join(home, ".pi/agent/settings.json"), `{"sessionDir":"~/chats"}`)
	providertest.Write(t, filepath.Join(home, "chats/2026_s1.jsonl"), entries...)
	return New(host.At(home))
}

func message(role, fields string) string {
	return fmt.Sprintf(`{"type":"message","message":{"role":%q,%s}}`, role, fields)
}

func TestANameInTheMiddleOfALongSessionIsListed(t *testing.T) {
	prompt := message("user", `"content":"`+strings.Repeat("word ", 20_000)+`"`)
	reply := message("assistant", `"model":"m","content":"Done."`)
	p := withEntries(t, prompt, reply, `{"type":"session_info","name":"Refunds"}`, prompt, reply)
	ref, _ := p.Locate("s1")
	h, err := p.Header(ref)
	providertest.Equal(t, "the title", []any{h.Title, err}, []any{"Refunds", nil})
}

func TestCommandsDigestsAndAScriptsCalls(t *testing.T) {
	expanded := provider.CommandTemplate(provider.Skill{Name: "absorb", Body: "Text.\n"}) + " here"
	s := providertest.Read(t, withEntries(t,
		message("user", fmt.Sprintf(`"content":%q`, expanded)),
		`{"type":"custom_message","content":"`+session.QuoteNotice+`"}`,
		message("assistant", `"content":[{"type":"toolCall","id":"c","name":"codemode","arguments":{}}]`),
		message("toolResult", `"toolCallId":"c","nestedCalls":{"calls":[`+
			`{"id":"c/1","name":"write","arguments":{"path":"a.go"},"status":"ok"},`+
			`{"id":"c/2","name":"bash","status":"error","error":"no\nCommand exited with code 2"}]}`),
	), "s1")
	providertest.Equal(t, "outline", providertest.Outline(s.Turns),
		[]string{"user: /absorb here", "assistant: [codemode ok] [write ok] [bash failed 2]"})
	providertest.Equal(t, "absorbed", s.Absorbed, []session.Absorbed{{After: 1, Text: session.QuoteNotice}})
}

func TestACopyGoesWherePiLooks(t *testing.T) {
	home := t.TempDir()
	p := New(host.At(home))
	providertest.Equal(t, "the usual folder", p.folderOf("/p/a_b"), filepath.Join(home, ".pi/agent/sessions/--p-a_b--"))
	p = New(host.At(home, sessionsVar+"=chats"))
	providertest.Equal(t, "a relative one", p.folderOf("/p"), filepath.Join("/p", "chats"))
}
