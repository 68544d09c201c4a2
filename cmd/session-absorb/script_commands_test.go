package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"session-absorb/cmd/session-absorb/internal/sample"
)

var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	// status N COMMAND… runs a command that must exit with N.
	"status": func(ts *testscript.TestScript, _ bool, args []string) {
		got := 0
		err := ts.Exec(args[1], args[2:]...)
		if exit, failed := errors.AsType[*exec.ExitError](err); failed {
			got, err = exit.ExitCode(), nil
		}
		ts.Check(err)
		if strconv.Itoa(got) != args[0] {
			ts.Fatalf("exit status %d, want %s", got, args[0])
		}
	},
	// sample lays out the sample sessions and gives them their aliases. In
	// ~/src/tallybird, $CLAUDE is TALL02 and $CODEX is TALL01.
	"sample": func(ts *testscript.TestScript, _ bool, _ []string) {
		home := ts.Getenv("HOME")
		ts.Check(sample.Write(home, time.Now()))
		ts.Setenv("CLAUDE", "7a11b1d0-5c1e-4f6a-9d20-3fa91c2e0001")
		ts.Setenv("CODEX", "019e82f1-4a10-7c30-b803-25309161a002")
		ts.Check(ts.Exec("sa", "db", "--json"))
	},
	// session ID FOLDER AGE PROMPT writes a Claude Code session of one prompt and
	// its reply, or adds them to it.
	"session": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.MkdirAll(ts.MkAbs(args[1]), 0o755))
		ts.Check(addExchange(ts.Getenv("HOME"), args[0], ts.MkAbs(args[1]), scriptTime(ts, args[2]), args[3]))
	},
	// cached TEXT checks that some file of the cache holds a text, or with "!" that none does.
	"cached": func(ts *testscript.TestScript, negated bool, args []string) {
		files, found := 0, false
		ts.Check(filepath.WalkDir(filepath.Join(ts.Getenv("HOME"), ".cache"),
			func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					files++
					found = found || strings.Contains(ts.ReadFile(path), args[0])
				}
				return err
			}))
		if files == 0 || found == negated {
			ts.Fatalf("%q is in the cache's %d files: %t", args[0], files, found)
		}
	},
	// await FILE waits for a program in another terminal to write a file.
	"await": func(ts *testscript.TestScript, _ bool, args []string) {
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
				return
			}
		}
		ts.Fatalf("%s never appeared", args[0])
	},
	// expand FILE… replaces the $VARIABLES in files.
	"expand": func(ts *testscript.TestScript, _ bool, args []string) {
		for _, name := range args {
			ts.Check(os.WriteFile(ts.MkAbs(name), []byte(os.Expand(ts.ReadFile(name), ts.Getenv)), 0o644))
		}
	},
	// fakecli NAME… installs programs that write their folder, arguments and
	// environment to $WORK/NAME.ran.
	"fakecli": func(ts *testscript.TestScript, _ bool, args []string) {
		work := ts.Getenv("WORK")
		ts.Check(os.MkdirAll(filepath.Join(work, "bin"), 0o755))
		for _, name := range args {
			script := "#!/bin/sh\n{ pwd; printf '%s\\n' \"$@\"; env; } >\"$WORK/ran.$$\" && mv \"$WORK/ran.$$\" " +
				"\"$WORK/" + name + ".ran\"\n"
			ts.Check(os.WriteFile(filepath.Join(work, "bin", name), []byte(script), 0o755))
		}
	},
}

func addExchange(home, id, cwd string, at time.Time, prompt string) error {
	path := filepath.Join(home, ".claude", "projects", "-any", id+".jsonl")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text)
		return quoted
	}
	common := fmt.Sprintf(`"sessionId":%s,"cwd":%s,"timestamp":%s`, quote(id), quote(cwd),
		quote(at.UTC().Format(time.RFC3339Nano)))
	_, err = fmt.Fprintf(file, `{"type":"user","uuid":"u%d","parentUuid":"lost%[1]d",%[2]s,"message":{"role":"user","content":%[3]s}}
{"type":"assistant","uuid":"a%[1]d","parentUuid":"u%[1]d",%[2]s,"message":{"id":"m%[1]d","role":"assistant","stop_reason":"end_turn","content":[{"type":"text","text":"Done."}]}}
`, at.UnixNano(), common, quote(prompt))
	return cmp.Or(err, file.Close(), os.Chtimes(path, at, at))
}
