package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"session-absorb/absorb/host"
	"session-absorb/hooks"
)

func init() {
	// types CLI ID PROMPT runs the prompt hook of a session in the current folder.
	scriptCommands["types"] = func(ts *testscript.TestScript, _ bool, args []string) {
		scriptHook(ts, "prompt", args[0], map[string]string{"session_id": args[1], "prompt": args[2]})
	}
	// starts CLI ID [FIELD=VALUE…] runs its session-start hook.
	scriptCommands["starts"] = func(ts *testscript.TestScript, _ bool, args []string) {
		payload := map[string]string{"session_id": args[1]}
		for _, field := range args[2:] {
			name, value, _ := strings.Cut(field, "=")
			payload[name] = value
		}
		scriptHook(ts, "session-start", args[0], payload)
	}
}

// scriptHook prints what a hook tells the model, and on stderr what it shows the user.
func scriptHook(ts *testscript.TestScript, event, source string, payload map[string]string) {
	payload["cwd"] = ts.MkAbs(".")
	input, err := json.Marshal(payload)
	ts.Check(err)
	env := host.At(ts.Getenv("HOME"))
	for _, name := range []string{"PATH", "WORK", "CLAUDE_PID", "SESSION_ABSORB_TERMINAL"} {
		env = env.With(name + "=" + ts.Getenv(name))
	}
	var output strings.Builder
	in := invocation{env: env, stdin: strings.NewReader(string(input)), stdout: &output, stderr: os.Stderr}
	run(context.Background(), in, []string{"hook", event, "--source", source})
	if fault := hooks.LastFault(env); fault != "" || output.Len() > hooks.MaxReply {
		ts.Fatalf("the hook printed %d bytes, and logged %q", output.Len(), fault)
	}
	var reply hookReply
	if output.Len() > 0 {
		ts.Check(json.Unmarshal([]byte(output.String()), &reply))
	}
	fmt.Fprint(ts.Stdout(), reply.Output.AdditionalContext)
	fmt.Fprint(ts.Stderr(), reply.SystemMessage)
	if reply.Decision != "" {
		fmt.Fprintf(ts.Stderr(), "%s: %s", reply.Decision, reply.Reason)
	}
	if reply.Output.SessionTitle != "" {
		fmt.Fprintf(ts.Stderr(), "\ntitle: %s", reply.Output.SessionTitle)
	}
}
