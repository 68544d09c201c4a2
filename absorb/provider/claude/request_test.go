package claude

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func origin(kind string) object { return object{"isMeta": true, "origin": object{"kind": kind}} }

func command(name, arguments string) string {
	return fmt.Sprintf("<command-name>/%s</command-name>\n<command-message>%[1]s</command-message>\n"+
		"<command-args>%s</command-args>", name, arguments)
}

func queuedCommand(at, words, originKind string) string {
	return attached(at, object{"type": "queued_command", "prompt": words, "origin": object{"kind": originKind}})
}

func TestWhoSpoke(t *testing.T) {
	const mail = `<agent-message from="a">Never touch x</agent-message>`
	const chat = `<channel source="chat" user="dev">Ship it</channel>`
	for name, c := range map[string]struct{ lines, want []string }{
		"a teammate after a lead-in": {
			[]string{user("a>b", "A message:\n<teammate-message teammate_id=\"a\">Never touch x</teammate-message>")},
			[]string{"peer: Never touch x"},
		},
		"a peer's plain words": {[]string{user("a>b", "Done", origin("peer"))}, []string{"peer: Done"}},
		"a peer in the queue": {
			[]string{queueOp("enqueue", mail), queueOp("remove", "")},
			[]string{"peer (mid-turn): Never touch x"},
		},
		"a peer in the queue and in a record": {
			[]string{queueOp("remove", "Done"), queuedCommand("a>b", "Done", "peer")},
			[]string{"peer (mid-turn): Done"},
		},
		"a schedule in the queue and in a record": {
			[]string{queueOp("remove", "Tick"), queuedCommand("a>b", "Tick", "schedule")}, nil,
		},
		"an event in the queue": {[]string{queueOp("enqueue", `{"task_id":"a"}`), queueOp("remove", "")}, nil},
		"a chat app":            {[]string{user("a>b", chat, origin("channel"))}, []string{"user: Ship it"}},
		"a chat app in mid-turn": {
			[]string{queueOp("remove", chat), queuedCommand("a>b", chat, "channel")},
			[]string{"user (mid-turn): Ship it"},
		},
		"a front end": {
			[]string{user("a>b", "<system_instruction>Never push.</system_instruction>\n\nFix it")},
			[]string{"user: Fix it"},
		},
		"a paste": {
			[]string{user("a>b", `<pasted_content id="1">text</pasted_content id="1">`)}, []string{"user: text"},
		},
		"a plan in a new context": {
			[]string{user("a>b", "Do it\n\nIf you need specific details from before exiting plan mode, read /x")},
			[]string{"user: Do it"},
		},
		"the end of a limit": {[]string{user("a>b", "Your claude.ai usage limit has reset. Continue the task.")}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := readLines(t, append([]string{user("a", "go")}, c.lines...)...)
			equal(t, "outline", providertest.Outline(s.Turns[1:]), c.want)
		})
	}
}

func TestACommandAsTheOnlyPrompt(t *testing.T) {
	local := object{"subtype": "local_command", "content": command("goal", "pass")}
	for name, c := range map[string]struct {
		lines []string
		title string
	}{
		"a goal":               {[]string{user("a", command("goal", "pass"))}, "/goal pass"},
		"a system record":      {[]string{treeRecord("system", "a", local)}, "/goal pass"},
		"a plan":               {[]string{user("a", command("plan", "a cart"))}, "/plan a cart"},
		"any that is answered": {[]string{user("a", command("new", "work")), says("a>b", "ok")}, "/new work"},
		"a cleared goal":       {[]string{user("a", command("goal", "clear"))}, ""},
		"a setting": {
			[]string{user("a", command("model", "m")), user("a>b", "go"), says("b>c", "ok")}, "go",
		},
	} {
		s := readLines(t, c.lines...)
		equal(t, name, s.Title, c.title)
		equal(t, name+" is listed", s.HasPrompt, c.title != "")
	}
}

func TestAPromptDequeuedBeforeACompaction(t *testing.T) {
	start := []string{user("a", "one"), says("a>b", "1")}
	compaction := []string{
		treeRecord("system", "x", object{"subtype": "compact_boundary", "logicalParentUuid": "b"}),
		user("x>c", "short", object{"isCompactSummary": true}),
	}
	for name, c := range map[string]struct {
		typed       string
		after, want []string
	}{
		"with no record": {"two", nil, []string{"user: two", "summary: short"}},
		"with a record":  {"two", []string{user("c>d", "two")}, []string{"summary: short", "user: two"}},
		"the command":    {"/compact now", nil, []string{"summary: short"}},
		"said again": {
			"two", []string{says("c>d", "2"), user("d>e", "two")},
			[]string{"user: two", "summary: short", "assistant: 2", "user: two"},
		},
	} {
		queued := []string{queueOp("enqueue", c.typed), queueOp("dequeue", "")}
		s := readLines(t, slices.Concat(start, queued, compaction, c.after)...)
		equal(t, name, providertest.Outline(s.Turns[2:]), c.want)
	}
}

func TestAPromptUnderAnOldProgressRecord(t *testing.T) {
	start := []string{user("a", "one"), says("a>b", "1"), treeRecord("progress", "b>p")}
	for name, c := range map[string]struct{ lines, want []string }{
		"off the chain": {
			[]string{user("b>c", "two"), says("c>d", "2"), user("p>e", "three")},
			[]string{"user: two", "assistant: 2", "user: three"},
		},
		"sent again": {
			[]string{user("p>c", "two"), says("c>d", "2"), user("p>e", "two")},
			[]string{"user: two", "assistant: 2", "user: two"},
		},
		"a rewind": {[]string{user("p>c", "old"), says("c>d", "2"), user("p>e", "new")}, []string{"user: new"}},
	} {
		equal(t, name, providertest.Outline(readLines(t, slices.Concat(start, c.lines)...).Turns[2:]), c.want)
	}
}

func TestOnlyAnApprovedPlanCounts(t *testing.T) {
	for want, answer := range map[string]string{
		"proposed": result("b>c", "1", "User has approved your plan."),
		"edited":   result("b>c", "1", "Approved", object{"toolUseResult": object{"plan": "edited"}}),
		"quoted":   result("b>c", "1", "Approved\n\n## Approved Plan (edited by user):\nquoted"),
		"":         failure("b>c", "1", "The agent proposed a plan that was rejected"),
	} {
		call := readCall(t, use("1", "ExitPlanMode", object{"plan": "proposed"}), answer)
		equal(t, "plan", call.Details().Plan, want)
	}
}

func TestWorkflowAgents(t *testing.T) {
	launch := assistant("a>b", "m", use("1", "Workflow", object{"script": "x"}))
	named := result("b>c", "1", "Launched", object{"toolUseResult": object{"runId": "wf_1", "taskId": "t"}})
	for name, lines := range map[string][]string{
		"named by the result": {launch, named},
		"with no result":      {launch},
		"with no call":        {says("a>b", "Started")},
	} {
		st := newStore(t)
		for _, agent := range []string{"1", "2"} {
			st.write(scriptID+"/subagents/workflows/wf_1/agent-"+agent+extension, user("s", "task "+agent),
				assistant("s>t", "m", use("w", "Write", object{"file_path": "/p/" + agent})), result("t>u", "w", "ok"))
		}
		all := calls(st.read(append([]string{user("a", "go")}, lines...)...))
		equal(t, name+": calls", len(all), 1)
		equal(t, name, providertest.Outline(all[0].Details().Subagent),
			[]string{"user: task 1", "assistant: [Write ok]", "user: task 2", "assistant: [Write ok]"})
	}
}

func TestMCPToolsThatEditOrRun(t *testing.T) {
	file := object{"path": "/p/a", "content": "x"}
	for _, c := range []struct {
		name  string
		input object
		want  string
	}{
		{"mcp__filesystem__write_file", file, "edit [{/p/a modified }]"},
		{
			"mcp__ide__replaceText", object{"filePath": "/p/a", "oldText": "a", "newText": "b"},
			"edit [{/p/a modified }]",
		},
		{"mcp__fs__delete_file", object{"path": "/p/a"}, "edit [{/p/a deleted }]"},
		{"mcp__fs__move_file", object{"source": "/p/a", "destination": "/p/b"}, "edit [{/p/b renamed /p/a}]"},
		{"mcp__term__exec", object{"command": "make"}, "command []"},
		{"mcp__fs__edit_file", object{"path": "/p/a", "edits": []object{}, "dryRun": true}, "other []"},
		{"mcp__fs__create_directory", object{"path": "/p/a"}, "other []"},
		{"mcp__write__read_file", file, "other []"},
		{"mcp__forge__create_or_update_file", object{"repo": "r", "path": "a", "content": "x"}, "other []"},
		{"mcp__ssh__run_command", object{"host": "h", "command": "make"}, "other []"},
	} {
		call := readCall(t, use("1", c.name, c.input), result("b>c", "1", "ok"))
		equal(t, c.name, fmt.Sprint(call.Kind, " ", call.Changes), c.want)
	}
}

func TestASessionThatMoved(t *testing.T) {
	in := func(at, cwd string) string { return user(at, "on", object{"cwd": cwd}) }
	relocated := `{"type":"relocated","relocatedCwd":"/p/app"}`
	for want, tail := range map[string][]string{
		"/p []":                       {in("b>c", "/other"), in("c>d", "/p/sub")},
		"/p2 [/p]":                    {in("b>c", "/p2"), in("c>d", "/p2/sub")},
		"/r [/p /q]":                  {in("b>c", "/q"), in("c>d", "/r")},
		"/p/app [/p]":                 {relocated},
		"/p/.claude/worktrees/w [/p]": {in("b>c", "/p/.claude/worktrees/w")},
	} {
		atBothSizes(t, []string{user("a", "one"), says("a>b", "1")}, tail, func(s *session.Session) {
			equal(t, "folders", fmt.Sprint(s.Cwd, " ", s.EarlierCwds), want)
		})
	}
}

func TestBranches(t *testing.T) {
	s := readLines(t, user("a", "go", object{"gitBranch": "main"}), assistant("a>b", "m", use("1", "Bash", nil)),
		result("b>c", "1", "", object{"gitBranch": "fix", "toolUseResult": object{}}))
	equal(t, "branches", []string{s.Turns[0].Branch, s.Turns[1].Branch, s.Branch}, []string{"main", "main", "fix"})
}

func TestWhenTheLimitResets(t *testing.T) {
	for words, fields := range map[string]object{
		"You've hit your limit":                    {"quotaLimits": object{"resetsAt": 1800000000}},
		"Claude AI usage limit reached|1800000000": nil,
	} {
		limit := treeRecord("assistant", "a>b", fields,
			object{"isApiErrorMessage": true, "message": object{"model": "<synthetic>", "content": words}})
		equal(t, words, readLines(t, user("a", "go"), limit).ResetsAt, time.Unix(1800000000, 0).UTC())
		equal(t, "after a new prompt", readLines(t, user("a", "go"), limit, user("b>c", "on")).ResetsAt, time.Time{})
	}
}

func TestAutomated(t *testing.T) {
	for name, c := range map[string]struct {
		entrypoint string
		next       object
		want       bool
	}{
		"a plugin":            {"sdk-ts", nil, true},
		"a script":            {"sdk-py", nil, true},
		"claude -p":           {"sdk-cli", nil, false},
		"an editor":           {"claude-vscode", nil, false},
		"a front end's word":  {"sdk-ts", object{"origin": object{"kind": "human"}}, false},
		"a person's pace":     {"sdk-ts", object{"timestamp": "2026-01-02T03:06:00Z"}, false},
		"resumed by a person": {"sdk-ts", object{"entrypoint": "cli"}, false},
	} {
		entrypoint := object{"entrypoint": c.entrypoint}
		head := []string{user("a", "one", entrypoint), says("a>b", "1")}
		tail := []string{user("b>c", "two", entrypoint, c.next), says("c>d", "2")}
		atBothSizes(t, head, tail, func(s *session.Session) { equal(t, name, s.Automated, c.want) })
	}
}

func TestTheStampCoversWhatAReadDependsOn(t *testing.T) {
	st := newStore(t)
	last := st.ref(user("a", "one"))
	lastScanned := last
	for _, name := range []string{
		scriptID + "/subagents/agent-x.jsonl", scriptID + "/subagents/workflows/r/agent-1.jsonl",
		scriptID + "/tool-results/x.txt", scriptID + "/custom-title.json", "agent-y.jsonl",
	} {
		for _, content := range []string{"{}", "{ }"} {
			st.write(name, content)
			located, _ := st.Locate(scriptID)
			scanned, err := st.Scan()
			must(t, err)
			equal(t, "Scan beside Locate", scanned[0], located)
			stamped, err := st.WithContentStamps(scanned)
			must(t, err)
			equal(t, name+" changes it", stamped[0].Stamp != last.Stamp, true)
			if strings.HasSuffix(name, "title.json") {
				equal(t, "the title changes a scan's", located.Stamp != lastScanned.Stamp, true)
			}
			last = stamped[0]
			lastScanned = located
		}
	}
}
