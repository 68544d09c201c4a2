// Session-absorb moves context between coding-agent sessions. Each cmd_*.go file
// fills one command's options from its flags, makes a call to package absorb or
// handoff, and renders the result. The picker and the MCP server fill the same options.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"session-absorb/absorb/host"
)

// version is set by a release build.
var version string

func main() {
	delayFirstCollection()
	env, err := host.Current()
	if err != nil {
		fmt.Fprintln(os.Stderr, "sa:", err)
		os.Exit(exitFailure)
	}
	in := invocation{env: env, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(run(context.Background(), in, os.Args[1:]))
}

// delayFirstCollection lets the heap reach 32 MiB, and not 4, before the first garbage
// collection. A list or a 5 MB digest ends before that, and is over its budget otherwise.
func delayFirstCollection() {
	usual := debug.SetGCPercent(800)
	restore := func(percent int) { debug.SetGCPercent(percent) }
	runtime.AddCleanup(new([32]byte), restore, usual)
}
