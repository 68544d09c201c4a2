package codex_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func TestResults(t *testing.T) {
	for _, test := range []struct {
		output string
		status session.Status
		exit   int
		text   string // "" if it is the output itself
	}{
		{
			"Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code 2\nOutput:\nboom\nOutput:\nx",
			session.Failed, 2, "boom\nOutput:\nx",
		},
		{
			"Command: bash -lc x\nProcess exited with code 0\nOutput:\nProcess exited with code 1", session.Succeeded,
			0, "Process exited with code 1",
		},
		{"Exit code: -1\nWall time: 1 seconds\nOutput:\nkilled", session.Failed, -1, "killed"},
		{
			`{"output":"\"exit_code\":0","metadata":{"exit_code":3,"duration_seconds":0.1}}`, session.Failed, 3,
			`"exit_code":0`,
		},
		{`{"output":"a tool's own JSON"}`, session.Succeeded, 0, ""},
		{`ends in a backslash \`, session.Succeeded, 0, ""},
		{"the log says: exec command rejected by user", session.Succeeded, 0, ""},
		{"exec command rejected by user", session.Refused, 0, ""},
		{`exec_command failed: CreateProcess { message: "Rejected(\"rejected by user\")" }`, session.Refused, 0, ""},
		{"patch rejected: writing is blocked by read-only sandbox", session.Refused, 0, ""},
		{"aborted by user after 3.0s", session.Aborted, 0, ""},
		{"Wall time: 3.0 seconds\naborted by user", session.Aborted, 0, ""},
		{"aborted", session.Aborted, 0, ""},
		{"unsupported call: f", session.Failed, 0, ""},
	} {
		call := calls(readLines(t, typed("go"), function("1", "shell", `{"command":["ls"]}`),
			output("1", test.output)))[0]
		if test.text == "" {
			test.text = test.output
		}
		providertest.Equal(t, test.output, fmt.Sprint(call.Status, call.Exit, call.Output.Text()),
			fmt.Sprint(test.status, test.exit, test.text))
	}
}

func TestDirectCalls(t *testing.T) {
	const running = "Chunk ID: 1\nProcess running with session ID 7\nOutput:\nstarting"
	const applied = "Exit code: 0\nOutput:\nSuccess."
	for name, test := range map[string]struct{ lines, want []string }{
		"parallel calls, answered out of order": {
			[]string{
				function("1", "exec_command", `{"cmd":"a"}`), function("2", "exec_command", `{"cmd":"b"}`),
				function("3", "exec_command", `{"cmd":"c"}`),
				output("2", "Exit code: 1\nOutput:\n"), output("1", applied), output("unknown", "x"),
			},
			[]string{"command ok a", "command failed b", "command unanswered c"},
		},
		"argv": {
			[]string{
				function("1", "shell", `{"command":["rm","a b"]}`),
				function("2", "shell", `{"command":["C:\\bin\\pwsh.exe","-NoProfile","-Command","dir"]}`),
				line("response_item",
					`"type":"local_shell_call","call_id":"3","action":{"type":"exec","command":["zsh","-lc",`+
						`"ls | wc"]}`),
			},
			[]string{"command unanswered rm 'a b'", "command unanswered dir", "command unanswered ls | wc"},
		},
		"a command that ends in a later poll": {
			[]string{function("1", "exec_command", `{"cmd":"make"}`), output("1", running),
				function("2", "write_stdin", `{"session_id":7}`), output("2", running),
				function("3", "write_stdin", `{"session_id":7}`),
				output("3", "Chunk ID: 2\nProcess exited with code 2\nOutput:\nboom")},
			[]string{"command failed make", "other ok", "other ok"},
		},
		"an event outranks the model's text": {
			[]string{
				function("1", "exec_command", `{"cmd":"make"}`), ran("1", "make", 2, "boom"), output("1", running),
			},
			[]string{"command failed make"},
		},
		"patches through the shell": {
			[]string{
				function("1", "shell", `{"command":["apply_patch",`+quote(patchAdding("a"))+`],"workdir":"sub"}`),
				output("1", applied),
				function("2", "exec_command",
					`{"cmd":`+quote("cd lib && apply_patch <<'EOF'\n"+patchAdding("b")+"\nEOF")+`}`),
				output("2", applied),
				function("3", "exec_command", `{"cmd":"grep '*** Begin Patch' x"}`),
			},
			[]string{"edit ok /p/sub/a", "edit ok /p/lib/b", "command unanswered grep '*** Begin Patch' x"},
		},
		"a patch that the user declined": {
			[]string{
				custom("1", "apply_patch", patchAdding("a")),
				event("patch_apply_end", `,"call_id":"1","success":false,"status":"declined"`), output("1", "aborted"),
			},
			[]string{"edit refused /p/a"},
		},
		"paths follow the request's folder": {
			[]string{
				line("turn_context", `"cwd":"/p/sub"`), custom("1", "apply_patch", patchAdding("a")),
				function("2", "view_image", `{"path":"b.png"}`),
			},
			[]string{"edit unanswered /p/sub/a", "read unanswered /p/sub/b.png"},
		},
		"a plan that was not taken": {
			[]string{
				function("1", "update_plan", `{"plan":[]}`), output("1", "update_plan is not allowed in Plan mode"),
			},
			[]string{"tasks failed"},
		},
		"MCP and search": {
			[]string{
				function("1", "mcp__db__find", `{"query":"q"}`), item("McpToolCall", `,"id":"1","status":"failed"`),
				output("1", "no table"),
				line("response_item",
					`"type":"web_search_call","status":"completed","action":{"type":"search","query":"go iterators"}`),
			},
			[]string{"other failed q", "other ok go iterators"},
		},
		"arguments that are not an object": {
			[]string{
				function("1", "f", `{"cut`), function("2", "f", ``),
				line("response_item", `"type":"function_call","call_id":"3","name":"f","arguments":{"path":"x"}`),
			},
			[]string{"other unanswered", "other unanswered", "other unanswered x"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := readLines(t, append([]string{typed("go")}, test.lines...)...)
			providertest.Equal(t, "calls", describe(calls(s)), test.want)
			providertest.Equal(t, "cwd", s.Cwd, "/p")
		})
	}
}

func TestPatchNamesEveryFile(t *testing.T) {
	const patch = "*** Begin Patch\r\n*** Add File: new \"é\".txt\r\n+*** Delete File: quoted\n" +
		"+a\\n*** Delete File: escaped\n" +
		"*** Update File: old\n*** Move to: moved\n@@\n*** End of File\n*** Update File: C:\\w\\notes\n" +
		"*** Delete File: /abs\n*** End Patch"
	providertest.Equal(t, "changes", calls(readLines(t, typed("go"), custom("1", "apply_patch", patch)))[0].Changes,
		[]session.Change{
			{Path: filepath.Join("/p", `new "é".txt`), Operation: session.Added},
			{Path: filepath.Join("/p", "moved"), Operation: session.Renamed, From: filepath.Join("/p", "old")},
			{Path: `C:\w\notes`, Operation: session.Modified},
			{Path: "/abs", Operation: session.Deleted},
		})
}

func TestScripts(t *testing.T) {
	const test = `await tools.exec_command({cmd: "go test"});`
	const plan = `await tools.update_plan({plan: [{step: "a", status: "completed"}]});`
	patch := "await tools.apply_patch(" + quote(patchAdding("a")) + ");"
	for name, test := range map[string]struct {
		mode, source string
		lines, want  []string
	}{
		"commands made at run time": {
			paginated, "for (const d of dirs) await tools.exec_command({cmd: `ls ${d}`})",
			[]string{ran("x", "ls a", 0, ""), ran("y", "ls b", 2, ""), scriptOutput("1", "completed", "")},
			[]string{"command ok ls a", "command failed ls b"},
		},
		"a branch that was not taken": {
			paginated, test + "if (false) {" + patch + "}",
			[]string{ran("x", "go test", 0, ""), scriptOutput("1", "completed", "")},
			[]string{"command ok go test"},
		},
		"a patch's failure was caught": {
			paginated, "try {" + patch + "} catch (e) { text(e) }",
			[]string{scriptOutput("1", "completed", "apply_patch verification failed: no such line")},
			[]string{"edit failed /p/a"},
		},
		"a plan after the failure": {
			paginated, patch + plan,
			[]string{scriptOutput("1", "failed", "Script error:\napply_patch verification failed")},
			[]string{"edit failed /p/a"},
		},
		"a plan alone": {paginated, plan, []string{scriptOutput("1", "completed", "")}, []string{"tasks ok"}},
		"an error of its own": {
			paginated, patch + "oops()" + test,
			[]string{added("x", "/p/a"), scriptOutput("1", "failed", "Script error:\nReferenceError")},
			[]string{"edit ok /p/a", "other failed apply_patch, exec_command"},
		},
		"refused by policy": {
			paginated, test,
			[]string{scriptOutput("1", "failed", "Script error:\napproval policy is Never; reject command")},
			[]string{"command refused go test"},
		},
		"still running": {
			paginated, patch + test, []string{added("x", "/p/a")},
			[]string{"edit ok /p/a", "command unanswered go test"},
		},
		"another tool": {
			paginated, "text(await tools.mcp__db__find({}))", []string{scriptOutput("1", "completed", "3 rows")},
			[]string{"other ok mcp__db__find"},
		},
		"no events, exit code printed": {
			"", patch + "text(" + test + ")",
			[]string{scriptOutput("1", "completed", `{"exit_code":1,"output":"FAIL"}`)},
			[]string{"edit ok /p/a", "command failed go test"},
		},
		"no events, and no exit code to go by": {
			"", test, []string{scriptOutput("1", "completed", "FAIL")}, []string{"other ok exec_command"},
		},
		"comments and strings are not code": {
			paginated,
			"// tools.update_plan({step: 'x'})\n/* " + test + " */ text(/'/.test(`tools.exec_command({cmd: 'x'})`))",
			nil, []string{"other unanswered"},
		},
		"escapes": {
			paginated, `tools.exec_command({'cmd': 'echo \'\u00e9\ud83d\ude42\' \"a\\b\"'})`,
			nil, []string{`command unanswered echo 'é🙂' "a\b"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			s.write("a",
				append([]string{meta("a", test.mode), typed("go"), custom("1", "exec", test.source)}, test.lines...)...)
			providertest.Equal(t, "calls", describe(calls(s.read("a"))), test.want)
		})
	}
}

func TestScriptKeepsItsLastPlan(t *testing.T) {
	s := readLines(t, typed("go"), custom("1", "exec", `
		await tools.update_plan({plan: [{step: "old", status: "pending"}]});
		const plan = [{status: "completed", step: "a } b"}, {"step": `+"`c`"+`, status: 'in_progress'}];
		await tools.update_plan({plan});`), scriptOutput("1", "completed", ""))
	providertest.Equal(t, "tasks", calls(s)[0].Details().Tasks, []session.Task{
		{Text: "a } b", Status: session.Completed}, {Text: "c", Status: session.InProgress},
	})
}
