package kiro

import (
	"os"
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
	version2 = "2c112c11-0000-4000-8000-00000000000a"
	version3 = "sess_33333333-0000-4000-8000-00000000000c"
	goal     = "Fix the cart total. Never touch tax.js."
)

// The sample home is written in the shapes that Kiro CLI is reported to use. It is no recording.
var suite = providertest.Suite{
	New:   func(env host.Env) provider.Provider { return New(env) },
	Home:  "testdata/home",
	Noise: []string{"private thought", "answers short", "MongoDB", "were interrupted"},
	Sessions: map[string]providertest.Facts{
		version2: {
			Title: goal, Cwd: "/home/dev/shop", Model: "qwen3-coder-next", Stop: session.Answered,
			Prompts: []string{goal, "Run the tests"}, Calls: 5, Changed: []string{"cart.js", "notes.md"},
			Outline: []string{
				"user: " + goal, "assistant: Editing. [write ok] [write failed] [write refused] [write ok]",
				"summary: The cart subtracts now.", "user: Run the tests", "assistant: [shell failed 1]",
				"assistant: Multiplication is next.",
			},
		},
		"f02cf02c": {
			Title: "Rates", Parent: version2, Stop: session.Interrupted, Prompts: []string{"Import the rates"}, Calls: 1,
			Outline: []string{"user: Import the rates", "assistant: [shell interrupted]"},
		},
		version3: {
			Title: "Cart total", Cwd: "/home/dev/shop", Model: "auto", Stop: session.Answered,
			Prompts: []string{goal, "Run the tests"}, Calls: 5, Changed: []string{"cart.js", "notes.md"},
			Outline: []string{
				"user: " + goal, "assistant: Editing. [str_replace ok] [str_replace failed] [invoke_sub_agent ok]",
				"summary: The cart subtracts now.", "user: Run the tests",
				"assistant: [execute_bash failed 1] [execute_bash unknown]", "assistant: Multiplication is next.",
			},
		},
	},
}

func TestDetails(t *testing.T) {
	p := New(host.At(providertest.Home(t, suite.Home)))
	s := providertest.Read(t, p, version2)
	providertest.Equal(t, "is a subagent", s.Subagent, false)
	providertest.Equal(t, "output", s.Turns[4].Calls[0].Output.Text(), "1 test ran\n\nFAIL the total is wrong")
	providertest.Equal(t, "resume", p.Resume(s.Header), []string{"kiro-cli", "chat", "--resume-id", version2})

	mongo := session.Change{Path: session.Resolve("/home/dev/shop", "mongo.js"), Operation: session.Modified}
	providertest.Equal(t, "rewound", providertest.Read(t, p, version3).Rewound,
		[]session.Rewind{{After: 2, Turns: 2, Changes: []session.Change{mongo}}})
}

func TestARewindPastAnEarlierOneTakesItIn(t *testing.T) {
	spans := addSpan([]span{{1, 2}, {5, 7}}, span{4, 9})
	if len(spans) != 2 || spans[0] != (span{1, 2}) || spans[1] != (span{4, 9}) {
		t.Errorf("spans = %v", spans)
	}
}

func TestAListSeesARewindOfMoreThanItReads(t *testing.T) {
	home := providertest.Home(t, suite.Home)
	p := New(host.At(home))
	ref, _ := p.Locate(version3)
	log, _ := os.ReadFile(ref.Path)
	abandoned := `{"id":"long","payload":{"type":"user","content":"Start over"}}` + "\n" +
		strings.Repeat(`{"payload":{"type":"tool_call","toolName":"read_file"}}`+"\n", 2000) +
		`{"payload":{"type":"tombstone","kind":"checkpoint_revert","effectiveFromMessageId":"long"}}` + "\n"
	providertest.Equal(t, "write", os.WriteFile(ref.Path, append(log, abandoned...), 0o600), nil)
	header, err := p.Header(ref)
	providertest.Equal(t, "error", err, nil)
	providertest.Equal(t, "stop", header.Stop, session.Answered)
}
