package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	// edits ID AGE FILE TEXT adds a Write call to a Claude Code session.
	scriptCommands["edits"] = func(ts *testscript.TestScript, _ bool, args []string) {
		input, err := json.Marshal(struct {
			Path    string `json:"file_path"`
			Content string `json:"content"`
		}{ts.MkAbs(args[2]), args[3]})
		ts.Check(err)
		appendCall(ts, args[0], scriptTime(ts, args[1]), "Write", input, `"content":"ok"`)
	}
	// checks ID AGE COMMAND pass|fail adds a shell command to a Claude Code session.
	scriptCommands["checks"] = func(ts *testscript.TestScript, _ bool, args []string) {
		outcome := `"content":"ok"`
		if args[3] == "fail" {
			outcome = `"is_error":true,"content":"Exit code 1\nFAIL"`
		}
		appendCall(ts, args[0], scriptTime(ts, args[1]), "Bash", fmt.Appendf(nil, `{"command":%q}`, args[2]), outcome)
	}
	// record ID JSON… adds records to a Claude Code session, with their $VARIABLES replaced.
	scriptCommands["record"] = func(ts *testscript.TestScript, _ bool, args []string) {
		appendRecords(ts, args[0], os.Expand(strings.Join(args[1:], "\n"), ts.Getenv))
	}
	// padding ID MIB makes a Claude Code session's transcript that much larger.
	scriptCommands["padding"] = func(ts *testscript.TestScript, _ bool, args []string) {
		var mebibytes int
		_, err := fmt.Sscan(args[1], &mebibytes)
		ts.Check(err)
		for range mebibytes {
			appendRecords(ts, args[0], `{"type":"file-history-snapshot","snapshot":"`+strings.Repeat("x", 1<<20)+`"}`)
		}
	}
	// modified ID AGE sets the modification time of a Claude Code session's transcript.
	scriptCommands["modified"] = func(ts *testscript.TestScript, _ bool, args []string) {
		at := scriptTime(ts, args[1])
		ts.Check(os.Chtimes(scriptTranscript(ts, args[0]), at, at))
	}
	// clock NAME AGE sets $NAME to a time as transcripts write it, and $NAME_UNIX to its seconds.
	scriptCommands["clock"] = func(ts *testscript.TestScript, _ bool, args []string) {
		at := scriptTime(ts, args[1])
		ts.Setenv(args[0], at.Format(time.RFC3339Nano))
		ts.Setenv(args[0]+"_UNIX", fmt.Sprint(at.Unix()))
	}
	// setenv NAME sets a variable to the last command's output.
	scriptCommands["setenv"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
	}
}

// scriptTime reads an age, or "yesterday" for that day's noon.
func scriptTime(ts *testscript.TestScript, age string) time.Time {
	now := time.Now()
	if age == "yesterday" {
		return time.Date(now.Year(), now.Month(), now.Day()-1, 12, 0, 0, now.Nanosecond(), now.Location()).UTC()
	}
	length, err := time.ParseDuration(age)
	ts.Check(err)
	return now.Add(-length).UTC()
}

func scriptTranscript(ts *testscript.TestScript, id string) string {
	return filepath.Join(ts.Getenv("HOME"), ".claude", "projects", "-any", id+".jsonl")
}

// appendCall adds a tool call and its result, whose own fields are outcome.
func appendCall(ts *testscript.TestScript, id string, at time.Time, tool string, input []byte, outcome string) {
	common := fmt.Sprintf(`"timestamp":%q,"parentUuid":"lost%d"`, at.Format(time.RFC3339Nano), at.UnixNano())
	call := fmt.Sprintf("toolu_%d", at.UnixNano())
	use := fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, call, tool, input)
	result := fmt.Sprintf(`{"type":"tool_result","tool_use_id":%q,%s}`, call, outcome)
	appendRecords(ts, id,
		fmt.Sprintf(`{"type":"assistant","uuid":"c%s",%s,"message":{"id":"m%[1]s","content":[%[3]s]}}`,
			call, common, use),
		fmt.Sprintf(`{"type":"user","uuid":"r%s",%s,"message":{"content":[%s]}}`, call, common, result))
}

func appendRecords(ts *testscript.TestScript, id string, records ...string) {
	path := scriptTranscript(ts, id)
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	ts.Check(err)
	_, err = fmt.Fprintln(file, strings.Join(records, "\n"))
	ts.Check(cmp.Or(err, file.Close()))
}
