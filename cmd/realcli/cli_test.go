//go:build realcli

package realcli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"session-absorb/cmd/realcli/mock"
)

// cli is all that the suite knows about one agent CLI.
type cli struct {
	name       string // of the program, and in the product's flags
	npmPackage string
	version    string
	// folder is an npm prefix of its own, below the suite's. Such a CLI is in a world only after add.
	folder string
	api    mock.API
	// transcripts matches the files that hold conversations, for find -path. A database has none.
	transcripts string
	// configure points the CLI at the mock and answers its first-run questions.
	configure func(*world)

	// headless runs one prompt from standard input with tools allowed, in session id if given.
	headless   func(id string) []string
	unattended []string                 // arguments with which tools need no approval
	resume     func(id string) []string // arguments that open a session
	picker     string                   // the command that lists sessions
	quit       string
	skill      string // what comes before a skill's name

	compact   string   // the command
	compacted string   // on the screen when it is done
	interrupt []string // keys
	// rewind takes back the last turn, which puts its prompt in the input box.
	rewind func(*terminal)
	// ignoresImages is set if an image in a prompt does not reach the model.
	ignoresImages bool

	ready     string         // on the screen once the prompt is there
	busy      *regexp.Regexp // on the screen while a prompt would have to wait
	shellMode string         // on the screen after "!"

	// guardsPastes is set if Enter soon after a paste is a line break. On a busy machine, soon is long.
	guardsPastes bool
	answersShell bool     // the model replies to a "!" command at once
	leaveShell   []string // keys, if shell mode outlasts the command

	alwaysOffersTools bool // even to a live question

	// The CLI's own tools, for the model to call.
	shell func(command string) mock.Call
	read  func(path string) mock.Call
	mcp   func(tool string, input mock.Args) mock.Call // of the product's server
	edit  func(path, oldLine, newLine string) mock.Call
}

// clis are in every world.
var clis = []*cli{claude, codex, gemini, opencode}

// ring are the further CLIs that take transfers. They are tested in a ring, and not in every pair.
var ring = []*cli{copilot, pi, qwen}

var clisAndRing = slices.Concat(clis, ring)

// apart are the programs that have a folder.
var apart = []*cli{
	node22,
	cline, copilot, pi, qwen,
	opencode2,
}

// node22 runs the CLIs that add puts in a world, whichever Node.js the machine has.
var node22 = &cli{name: "node", npmPackage: "node", version: "22.24.0", folder: "node22"}

// bin is the folder that holds the CLI's program.
func (c *cli) bin(prefix string) string { return filepath.Join(prefix, c.folder, "node_modules/.bin") }

// add puts CLIs on the world's PATH and sets them up, unless they are there.
func (w *world) add(added ...*cli) *world {
	w.t.Helper()
	prefix, err := npmPrefix()
	w.must(err)
	for _, c := range added {
		launcher := filepath.Join(w.root, "bin", c.name)
		if _, err := os.Stat(launcher); err == nil || c.folder == "" {
			continue
		}
		const script = "#!/bin/sh\nPATH='%s':$PATH exec '%s' \"$@\"\n"
		w.write(launcher, fmt.Sprintf(script, node22.bin(prefix), filepath.Join(c.bin(prefix), c.name)))
		w.must(os.Chmod(launcher, 0o755))
		c.configure(w)
	}
	return w
}

// hooked are the CLIs whose prompt hook runs a chat command before the model sees it.
var hooked = []*cli{claude, codex}

// other is the one of the hooked CLIs that c is not.
func other(c *cli) *cli {
	if c == claude {
		return codex
	}
	return claude
}

// each runs test once for each of the CLIs, in a world of its own.
func each(t *testing.T, clis []*cli, test func(*world, *cli)) {
	for _, c := range clis {
		t.Run(c.name, func(t *testing.T) { test(newWorld(t).add(c), c) })
	}
}

var sessionIDField = regexp.MustCompile(`"(?:session_id|thread_id|sessionI[Dd]|session","version":3,"id)":\s*"([^"]+)"`)

// prompt starts a session without a terminal and returns its id.
func (w *world) prompt(c *cli, text string) string {
	w.t.Helper()
	id, _ := w.headless(c, "", text)
	return id
}

// followUp adds a turn to a session without a terminal, and returns the turn's first request.
func (w *world) followUp(c *cli, id, text string) mock.Request {
	w.t.Helper()
	resumed, requests := w.headless(c, id, text)
	if resumed != id {
		w.t.Fatalf("%s answered in session %s, not %s", c.name, resumed, id)
	}
	return requests[0]
}

func (w *world) headless(c *cli, id, text string) (string, []mock.Request) {
	w.t.Helper()
	before := len(w.model.Turns())
	out := w.feed(text, c.headless(id)...)
	found, requests := sessionIDField.FindStringSubmatch(out), w.model.Turns()[before:]
	if found == nil || len(requests) == 0 {
		w.t.Fatalf("%s made %d requests and printed:\n%s", c.name, len(requests), out)
	}
	return found[1], requests
}

// start opens the CLI in tmux and waits for its prompt.
func (w *world) start(c *cli, args ...string) *terminal {
	w.t.Helper()
	term := w.open(c, append([]string{c.name}, args...)...)
	term.waitIdle()
	return term
}

// withID is argv, followed by flag and id if there is an id.
func withID(flag, id string, argv ...string) []string {
	if id == "" {
		return argv
	}
	return append(argv, flag, id)
}
