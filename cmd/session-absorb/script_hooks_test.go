package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"session-absorb/absorb/host"
	"session-absorb/hooks"
)

func init() {
	// types CLI ID PROMPT [FIELD=VALUE…] runs the prompt hook of a session in the current folder.
	scriptCommands["types"] = func(ts *testscript.TestScript, _ bool, args []string) {
		payload := scriptPayload(ts, args[0], args[1], args[3:])
		payload["prompt"] = jsonString(args[2])
		scriptHook(ts, "prompt", args[0], payload)
	}
	// starts CLI ID [FIELD=VALUE…] runs its session-start hook.
	scriptCommands["starts"] = func(ts *testscript.TestScript, _ bool, args []string) {
		scriptHook(ts, "session-start", args[0], scriptPayload(ts, args[0], args[1], args[2:]))
	}
	// changes CLI ID FILE [FIELD=VALUE…] runs its edit hook, as after that CLI's own tool.
	scriptCommands["changes"] = func(ts *testscript.TestScript, _ bool, args []string) {
		tool := editTools[args[0]]
		payload := scriptPayload(ts, args[0], args[1], args[3:])
		payload["tool_name"] = jsonString(tool.name)
		payload["tool_input"] = fmt.Appendf(nil, "{%q:%s}", tool.field, jsonString(fmt.Sprintf(tool.format, args[2])))
		scriptHook(ts, "edit", args[0], payload)
	}
}

var editTools = map[string]struct{ name, field, format string }{
	"claude":   {"Edit", "file_path", "%s"},
	"codex":    {"apply_patch", "command", "*** Begin Patch\n*** Update File: %s\n*** End Patch"},
	"gemini":   {"replace", "file_path", "%s"},
	"opencode": {"edit", "filePath", "%s"},
}

type hookPayload map[string]json.RawMessage

func jsonString(text string) json.RawMessage {
	quoted, _ := json.Marshal(text)
	return quoted
}

func scriptPayload(ts *testscript.TestScript, source, id string, fields []string) hookPayload {
	payload := hookPayload{"session_id": jsonString(id), "cwd": jsonString(ts.MkAbs("."))}
	if source == "claude" {
		payload["transcript_path"] = jsonString(scriptTranscript(ts, id))
	}
	for _, field := range fields {
		name, value, _ := strings.Cut(field, "=")
		payload[name] = jsonString(value)
	}
	return payload
}

// scriptHook prints what a hook tells the model, and on stderr what it shows the user.
// $LATER puts the hook's clock ahead by that long.
func scriptHook(ts *testscript.TestScript, event, source string, payload hookPayload) {
	input, err := json.Marshal(payload)
	ts.Check(err)
	env := host.At(ts.Getenv("HOME"))
	for _, name := range []string{"PATH", "WORK", "CLAUDE_PID", "SESSION_ABSORB_TERMINAL", hooks.QuietVar} {
		env = env.With(name + "=" + ts.Getenv(name))
	}
	later, err := time.ParseDuration(cmp.Or(ts.Getenv("LATER"), "0s"))
	ts.Check(err)
	env.Now = func() time.Time { return time.Now().Add(later) }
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
