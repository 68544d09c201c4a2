// Session-absorb moves context between coding-agent sessions. Each cmd_*.go file
// fills one command's options from its flags, makes a call to package absorb or
// handoff, and renders the result. The picker and the MCP server fill the same options.
package main

import (
	"context"
	"fmt"
	"os"

	"session-absorb/absorb/host"
)

// version is set by a release build.
var version string

func main() {
	env, err := host.Current()
	if err != nil {
		fmt.Fprintln(os.Stderr, "sa:", err)
		os.Exit(exitFailure)
	}
	in := invocation{env: env, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(run(context.Background(), in, os.Args[1:]))
}
