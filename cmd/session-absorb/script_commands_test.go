package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"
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
			script := "#!/bin/sh\n{ pwd; printf '%s\\n' \"$@\"; env; } >\"$WORK/ran.$$\" && mv \"$WORK/ran.$$\" \"$WORK/" + name + ".ran\"\n"
			ts.Check(os.WriteFile(filepath.Join(work, "bin", name), []byte(script), 0o755))
		}
	},
}
