// Session-absorb moves context between coding-agent sessions. Each cmd_*.go file
// turns one command's flags into calls to packages absorb and handoff, and their
// results into text.
//
// The setting below spares each start a goroutine that watches the number of cores.
//
//go:debug updatemaxprocs=0
package main

import (
	"context"
	"fmt"
	"os"

	"session-absorb/absorb/host"
	_ "session-absorb/cmd/session-absorb/internal/stack"
)

// version is set by a release build.
var version string

func main() {
	paceCollector()
	env, err := host.Current()
	if err != nil {
		fmt.Fprintln(os.Stderr, "sa:", err)
		os.Exit(exitFailure)
	}
	os.Exit(run(context.Background(), invocation{env: env, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, exits: true}, os.Args[1:]))
}
