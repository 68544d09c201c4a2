package cursor

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
	"session-absorb/absorb/sqlite"
)

func TestSuite(t *testing.T) { providertest.Run(t, suite) }

func FuzzRead(f *testing.F) { providertest.Fuzz(f, suite) }

const (
	inCLI    = "c11c11c1-0000-4000-8000-00000000000a"
	inBoth   = "ed170ed1-0000-4000-8000-00000000000b"
	noCalls  = "f1a7f1a7-0000-4000-8000-00000000000c"
	goal     = "Fix the cart total. Never touch tax.js."
	database = ".config/Cursor/User/globalStorage/state.vscdb"
)

// The sample home is written in the shapes that Cursor is reported to use. It is no recording.
var suite = providertest.Suite{
	New:   func(env host.Env) provider.Provider { return New(env) },
	Home:  "testdata/home",
	Noise: []string{"REDACTED", "user_query", "answers short", "private thought", "MongoDB", "Only the transcript"},
	Sessions: map[string]providertest.Facts{
		inCLI: {
			Title: goal, Cwd: "/home/dev/web-shop.v2", Stop: session.RateLimited,
			Prompts: []string{goal, "Go on"}, Calls: 4,
			Outline: []string{
				"user: " + goal, "assistant: Reading the cart. [Read unknown]",
				"assistant: [StrReplace unknown] [Task unknown]", "assistant: [Shell unknown]",
				"assistant: Multiplication is next.", "user: Go on",
			},
		},
		inBoth: {
			Title: "Cart total", Cwd: "/home/dev/shop", Model: "gpt-5", Stop: session.Answered,
			Prompts: []string{goal, "Run the tests"}, Calls: 7, Changed: []string{"cart.js", "notes.md"},
			Tasks: []string{"completed: Read the cart", "in_progress: Multiply"},
			Outline: []string{
				"user: " + goal, "assistant: Reading the cart.", "assistant: [apply_patch ok]",
				"assistant: [search_replace failed]", "assistant: [edit_file_v2 refused]",
				"assistant: [run_terminal_command_v2 refused]", "assistant: [task_v2 ok]",
				"summary: The cart subtracts now.", "user: Run the tests", "assistant: [todo_write ok]",
				"assistant: [run_terminal_command_v2 failed 1]", "assistant: Multiplication is next.",
			},
		},
		"50b50b50": {
			Parent: inBoth, Cwd: "/home/dev/shop", Prompts: []string{"Write the notes"},
			Calls: 1, Changed: []string{"notes.md"},
		},
		noCalls: {Prompts: []string{"What is a monad?"}, LastReply: "A burrito."}, // its row in the database is empty
	},
}

func TestATranscriptsSubagentAndTime(t *testing.T) {
	s := providertest.Read(t, New(host.At(providertest.Home(t, suite.Home))), inCLI)
	providertest.Equal(t, "the subagent", providertest.Outline(s.Turns[2].Calls[1].Details().Subagent),
		[]string{"user: Write the notes", "assistant: [Write unknown]", "assistant: Written."})
	providertest.Equal(t, "start", s.CreatedAt, time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC))
	for zone, hour := range map[string]int{"UTC": 15, "UTC-5": 20, "UTC+2": 13} {
		at := promptTime("<timestamp>Sunday, Mar 1, 2026, 3:00 PM (" + zone + ")</timestamp>")
		providertest.Equal(t, zone, at, time.Date(2026, 3, 1, hour, 0, 0, 0, time.UTC))
	}
}

func TestAFolderIsNeverGuessedFromAProjectsName(t *testing.T) {
	home := providertest.Home(t, suite.Home)
	p := New(host.At(home))
	providertest.Equal(t, "folder", providertest.Read(t, p, noCalls).Cwd, "")
	trust := filepath.Join(home, ".cursor/projects/home-dev-a-b", trustFile)
	providertest.Equal(t, "write", os.WriteFile(trust, []byte(`{"workspacePath":"/home/dev/a.b"}`), 0o600), nil)
	providertest.Equal(t, "trusted folder", providertest.Read(t, p, noCalls).Cwd, "/home/dev/a.b")

	for path, want := range map[string]string{
		"/home/dev/a/b/c.go": "/home/dev/a/b", "/home/dev/a-b": "/home/dev/a-b",
		"/home/dev/a-bc/d.go": "", "/etc/hosts": "", "home/dev/a/b/c.go": "",
	} {
		providertest.Equal(t, path, parentNamed(path, "home-dev-a-b"), want)
	}
	providertest.Equal(t, "on Windows", parentNamed(`C:\src\shop\a.go`, "c-src-shop"), `C:\src\shop`)
}

func TestOnlyTheCLIsChatsResume(t *testing.T) {
	p := New(host.At(providertest.Home(t, suite.Home)))
	providertest.Equal(t, "the CLI's", p.Resume(providertest.Read(t, p, inCLI).Header),
		[]string{"cursor-agent", "--resume", inCLI})
	providertest.Equal(t, "the editor's", p.Resume(providertest.Read(t, p, inBoth).Header), nil)
}

// FuzzEditor puts arbitrary bytes in one row of the database.
func FuzzEditor(f *testing.F) {
	home := providertest.Home(f, suite.Home)
	db, err := sqlite.Open(filepath.Join(home, database), time.Minute, "synchronous(off)")
	if err != nil {
		f.Fatal(err)
	}
	defer db.Close()
	valueOf := func(row uint8) (value []byte) {
		_ = db.QueryRow("SELECT value FROM cursorDiskKV WHERE rowid = ?", row).Scan(&value) // there may be none
		return value
	}
	const rows = 24
	for row := range uint8(rows) {
		f.Add(row, valueOf(row))
	}
	p := New(host.At(home))
	f.Fuzz(func(t *testing.T, row uint8, data []byte) {
		set := func(value []byte) {
			_, err := db.Exec("UPDATE cursorDiskKV SET value = ? WHERE rowid = ?", value, row%rows)
			providertest.Equal(t, "update", err, nil)
		}
		defer set(valueOf(row % rows))
		set(data)
		refs, err := p.Scan()
		providertest.Equal(t, "one bad row must not fail the list", err, nil)
		for _, ref := range refs {
			providertest.Check(t, providertest.Read(t, p, ref.ID))
		}
	})
}
