package antigravity

import (
	"os"
	"path/filepath"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func TestSuite(t *testing.T) { providertest.Run(t, suite) }

func FuzzRead(f *testing.F) { providertest.Fuzz(f, suite) }

const (
	parent = "a11a11a1-0000-4000-8000-00000000000a"
	child  = "50b50b50-0000-4000-8000-00000000000b"
	lost   = "10571057-0000-4000-8000-00000000000d"
	goal   = "Fix the cart total. Never touch tax.js."
)

// The sample home is written in the shapes that Antigravity CLI is reported to use. It is no recording.
var suite = providertest.Suite{
	New:   func(env host.Env) provider.Provider { return New(env) },
	Home:  "testdata/home",
	Noise: []string{"local time", "answers short", "private thought", "truncated", "restarted", "MongoDB", "Cut sho"},
	Sessions: map[string]providertest.Facts{
		parent: {
			Title: goal, Cwd: "/home/dev/shop", Model: "Gemini 3.1 Pro (Low)", Stop: session.Answered,
			Prompts: []string{goal, "Run the checks"}, Calls: 7, Changed: []string{"cart.js", "notes.md"},
			Outline: []string{
				"user: " + goal,
				"assistant: Editing. [replace_file_content ok] [replace_file_content failed] [run_command refused]",
				"assistant: [invoke_subagent ok]", "peer: The notes are written.", "assistant: Noted.",
				"user: Run the checks",
				"assistant: [run_command failed 2] [run_command failed 1] [run_command unanswered]",
				"assistant: Multiplication is next.",
			},
		},
		child: {
			Parent: parent, Prompts: []string{"Write the notes"}, LastReply: "Written.",
			Calls: 1, Changed: []string{"home/dev/shop/notes.md"},
		},
		"01e01e01": {
			Cwd: "/home/dev/tools", Stop: session.RateLimited, Prompts: []string{"Build it"}, Calls: 1,
			Outline: []string{"user: Build it", "assistant: [run_command unknown]"},
		},
		lost: {Prompts: []string{"Build it"}},
	},
}

func TestDetails(t *testing.T) {
	p := New(host.At(providertest.Home(t, suite.Home)))
	s := providertest.Read(t, p, parent)
	providertest.Equal(t, "rewound", s.Rewound, []session.Rewind{{
		After: 5, Turns: 2, Changes: []session.Change{{Path: "/home/dev/shop/mongo.js", Operation: session.Added}},
	}})
	lint := s.Turns[6].Calls[0]
	providertest.Equal(t, "input", lint.Input.Text(),
		`{"CommandLine":"npm run lint","Cwd":"/home/dev/shop","WaitMsBeforeAsync":500}`)
	providertest.Equal(t, "output", lint.Output.Text(), "unused variable")

	subagent := providertest.Read(t, p, child)
	providertest.Equal(t, "is a subagent", subagent.Subagent, true)
	providertest.Equal(t, "the full log's input", subagent.Turns[1].Calls[0].Input.Text(),
		`{"TargetFile":"/home/dev/shop/notes.md","CodeContent":"42"}`)
}

func TestANewPromptChangesOnlyItsOwnSessionsStamp(t *testing.T) {
	p := New(host.At(providertest.Home(t, suite.Home)))
	providertest.Equal(t, "the folder of the same prompt at another time", providertest.Read(t, p, lost).Cwd, "")
	lostBefore, _ := p.Locate(lost)
	parentBefore, _ := p.Locate(parent)

	path := filepath.Join(p.Home, "history.jsonl")
	history, _ := os.ReadFile(path)
	history = append(history, `{"display":"More","workspace":"/found","conversationId":"`+lost+`"}`...)
	providertest.Equal(t, "write", os.WriteFile(path, history, 0o600), nil)

	lostAfter, _ := p.Locate(lost)
	parentAfter, _ := p.Locate(parent)
	providertest.Equal(t, "another session", parentAfter, parentBefore)
	providertest.Equal(t, "its stamp is the same", lostAfter.Stamp == lostBefore.Stamp, false)
	providertest.Equal(t, "its folder", providertest.Read(t, p, lost).Cwd, "/found")
}
