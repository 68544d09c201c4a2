package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func readCall(t *testing.T, call object, rest ...string) session.Call {
	t.Helper()
	return calls(readLines(t, append([]string{user("a", "go"), assistant("a>b", "m", call)}, rest...)...))[0]
}

func TestHowACallEnded(t *testing.T) {
	const rejected = "The user doesn't want to proceed with this tool use."
	launched := result("b>c", "1", "Started", object{"toolUseResult": object{"backgroundTaskId": "t"}})
	notice := func(status, summary string) string {
		return user("c>d", "<task-notification><task-id>t</task-id><status>"+status+"</status>"+
			"<summary>"+summary+"</summary></task-notification>")
	}
	for name, c := range map[string]struct {
		lines []string
		want  string // status, exit code, output and feedback
	}{
		"no result":    {nil, "unanswered 0 ||"},
		"an exit code": {[]string{failure("b>c", "1", "Exit code 2\nboom")}, "failed 2 |boom|"},
		"a tool's error": {
			[]string{failure("b>c", "1", "<tool_use_error>no</tool_use_error>")}, "failed 0 |no|",
		},
		"a reminder after output": {
			[]string{result("b>c", "1", "out\n\n<system-reminder>x</system-reminder>\n")}, "ok 0 |out|",
		},
		"a reminder in a file": {
			[]string{result("b>c", "1", "1\t<system-reminder>x</system-reminder>")},
			"ok 0 |1\t<system-reminder>x</system-reminder>|",
		},
		"output about a refusal": {
			[]string{failure("b>c", "1", "Exit code 1\n"+rejected)}, "failed 1 |" + rejected + "|",
		},
		"output about a stop": {
			[]string{result("b>c", "1", "[Request interrupted by user]")}, "ok 0 |[Request interrupted by user]|",
		},
		"stopped while it ran": {
			[]string{failure("b>c", "1", "Exit code 137\n[Request interrupted by user for tool use]")},
			"interrupted 137 |[Request interrupted by user for tool use]|",
		},
		"denied by a rule": {
			[]string{failure("b>c", "1", "no", object{"toolDenialKind": "permission-rule"})}, "refused 0 |no|",
		},
		"refused with a hint": {
			[]string{failure("b>c", "1", rejected+correctionHint+".")}, "refused 0 |" + rejected + "|",
		},
		"refused with words": {
			[]string{failure("b>c", "1", rejected+" So the user said:\nUse make."+correctionHint)},
			"refused 0 |" + rejected + " So the user said:\nUse make.|Use make.",
		},
		"answered twice": {
			[]string{result("b>c", "1", "out"), failure("b>d", "1", "[Request interrupted by user]")}, "ok 0 |out|",
		},
		"still in the background": {[]string{launched}, "unanswered 0 |Started|"},
		"done in the background": {
			[]string{launched, notice("completed", "a &amp; b (exit code 0)")}, "ok 0 |a & b (exit code 0)|",
		},
		"failed in the background": {
			[]string{launched, notice("failed", "failed with exit code 3")}, "failed 3 |failed with exit code 3|",
		},
		"killed in the background": {[]string{launched, notice("killed", "stopped")}, "interrupted 0 |stopped|"},
	} {
		t.Run(name, func(t *testing.T) {
			call := readCall(t, use("1", "Bash", object{"command": "x"}), c.lines...)
			equal(t, "call",
				fmt.Sprintf("%s %d |%s|%s", call.Status, call.Exit, call.Output.Text(),
					call.Details().Feedback), c.want)
		})
	}
}

func TestKindsAndSubjects(t *testing.T) {
	for want, call := range map[string]object{
		"edit /p/n.ipynb [{/p/n.ipynb modified }]": use("1", "NotebookEdit",
			object{"new_source": "x", "notebook_path": "/p/n.ipynb"}),
		"edit a [{" + filepath.Join("/p", "a") + " modified }]": use("1", "MultiEdit",
			object{"edits": []object{{"file_path": "no"}}, "file_path": "a"}),
		"edit  []":          use("1", "Write", "not an object"),
		"read TODO []":      use("1", "Grep", object{"path": "/p", "pattern": "TODO"}),
		"command ls []":     use("1", "PowerShell", object{"command": "ls"}),
		"subagent Look []":  use("1", "Task", object{"description": "Look", "prompt": "p"}),
		"other invoices []": use("1", "mcp__db__find", object{"query": "invoices"}),
	} {
		got := readCall(t, call)
		equal(t, "call", fmt.Sprintf("%s %s %v", got.Kind, got.Subject, got.Changes), want)
	}
}

func TestCommandKnowsItsFolder(t *testing.T) {
	s := readLines(t, user("a", "go"),
		treeRecord("assistant", "a>b",
			object{
				"cwd": "/p/sub", "message": object{"content": []object{use("1", "Bash", object{"command": "rm x"})}},
			}))
	equal(t, "the session's folder", s.Cwd, "/p")
	equal(t, "the command's folder", calls(s)[0].Details().Dir, "/p/sub")
}

func TestChoices(t *testing.T) {
	call := readCall(t, use("1", "AskUserQuestion", nil), result("b>c", "1", "answered", object{"toolUseResult": object{
		"answers":     object{"A?": "one", "B?": []string{"x", "y"}},
		"annotations": object{"A?": object{"notes": "but later"}},
	}}))
	equal(t, "choices", call.Details().Choices,
		[]session.Choice{{Question: "A?", Answer: "one (but later)"}, {Question: "B?", Answer: "x, y"}})
}

func taskCalls(steps ...object) []string {
	lines := []string{user("a", "go")}
	parent := "a"
	for i, input := range steps {
		id := fmt.Sprint(i + 1)
		name, output := "TaskUpdate", "Updated"
		if input["taskId"] == nil {
			name, output = "TaskCreate", "Task #"+id+" created successfully"
		}
		lines = append(lines, assistant(parent+">c"+id, "m"+id, use(id, name, input)),
			result("c"+id+">r"+id, id, output))
		parent = "r" + id
	}
	return lines
}

func TestTaskList(t *testing.T) {
	all := calls(readLines(t, taskCalls(object{"subject": "a"}, object{"subject": "b"}, object{"subject": "c"},
		object{"taskId": "1", "status": "deleted"}, object{"taskId": 2, "status": "in_progress"},
		object{"taskId": "2", "subject": "B"}, object{"taskId": "9", "status": "completed"})...))
	equal(t, "the second list", all[1].Details().Tasks,
		[]session.Task{{Text: "a", Status: session.Pending}, {Text: "b", Status: session.Pending}})
	equal(t, "the last list", all[6].Details().Tasks,
		[]session.Task{{Text: "B", Status: session.InProgress}, {Text: "c", Status: session.Pending}})
}

func TestFullTaskListForgetsWhatIsDone(t *testing.T) {
	steps := slices.Repeat([]object{{"subject": "open"}}, maxTasks)
	all := calls(
		newStore(t).read(
			taskCalls(append(steps, object{"taskId": "5", "status": "completed"}, object{"subject": "open"})...)...,
		),
	)
	equal(t, "tasks", all[len(all)-1].Details().Tasks,
		slices.Repeat([]session.Task{{Text: "open", Status: session.Pending}}, maxTasks))
}

func TestSubagentLayouts(t *testing.T) {
	const folder = scriptID + "/subagents/"
	side := object{"isSidechain": true}
	own := []string{
		user("s", "look", side),
		treeRecord("assistant", "s>t", side,
			object{"message": object{"content": []object{use("w", "Write", object{"file_path": "/p/x"})}}}),
		result("t>u", "w", "ok", side),
	}
	done := result("b>c", "1", "found", object{"toolUseResult": object{"agentId": "x"}})
	for name, c := range map[string]struct {
		file  string
		lines []string
	}{
		"in a folder":          {folder + "agent-x.jsonl", []string{done}},
		"still running":        {folder + "agent-y.jsonl", nil},
		"beside the session":   {"agent-x.jsonl", []string{done}},
		"in the fork's parent": {"parent/subagents/agent-x.jsonl", []string{done}},
		"inline":               {"unused.txt", append(own[:3:3], result("b>c", "1", "found"))},
	} {
		t.Run(name, func(t *testing.T) {
			st := newStore(t)
			st.write(c.file, own...)
			st.write(folder+"agent-y.meta.json", `{"toolUseId":"1"}`)
			s := st.read(append([]string{
				user("a", "go", object{"forkedFrom": object{"sessionId": "parent"}}),
				assistant("a>b", "m", use("1", "Agent", object{"prompt": "look"})),
			}, c.lines...)...)
			equal(t, "turns", len(s.Turns), 2)
			equal(t, "inherited", calls(s)[0].Details().Inherited, strings.HasPrefix(c.file, "parent/"))
			equal(t, "subagent", providertest.Outline(calls(s)[0].Details().Subagent),
				[]string{"user: look", "assistant: [Write ok]"})
		})
	}
}

func TestSubagentThatSpawnsItself(t *testing.T) {
	st := newStore(t)
	lines := []string{
		user("a", "go"), assistant("a>b", "m", use("1", "Agent", nil)),
		result("b>c", "1", "", object{"toolUseResult": object{"agentId": "x"}}),
	}
	st.write(scriptID+"/subagents/agent-x.jsonl", lines...)
	inner := calls(st.read(lines...))[0].Details().Subagent
	equal(t, "the subagent's own subagent", len(inner[1].Calls[0].Details().Subagent), 0)
}

func TestTranscriptCannotChooseWhichFilesAreRead(t *testing.T) {
	st := newStore(t)
	private := st.write("private.txt", "private")
	st.write("private.jsonl", user("s", "private"))
	all := calls(st.read(user("a", "go"), assistant("a>b", "m", use("1", "Bash", nil), use("2", "Agent", nil)),
		result("b>c", "1", "<persisted-output>\nFull output saved to: "+private+"\n</persisted-output>"),
		result("c>d", "2", "", object{"toolUseResult": object{"agentId": "/../private"}})))
	equal(t, "output", all[0].Output.Text(), "Full output saved to: "+private)
	equal(t, "subagent", len(all[1].Details().Subagent), 0)
}

func TestVanishedSpillFailsClose(t *testing.T) {
	st := newStore(t)
	path := st.write(scriptID+"/tool-results/x.txt", "whole")
	s, err := st.Read(st.ref(user("a", "go"), assistant("a>b", "m", use("1", "Bash", nil)),
		result("b>c", "1", "<persisted-output>\nFull output saved to: C:\\elsewhere\\x.txt\n</persisted-output>")))
	must(t, err)
	equal(t, "output", calls(s)[0].Output.Text(), "whole\n")
	must(t, os.Remove(path))
	if output := calls(s)[0].Output.Text(); output != "" || s.Close() == nil {
		t.Errorf("output = %q, and Close did not fail", output)
	}
}

func TestALongResultReadsTheSameInAnyKeyOrder(t *testing.T) {
	piece := rapid.SampledFrom(
		[]string{`"`, `\`, `",`, `"}`, "\n", "é", `_result","content":"`, strings.Repeat("x", 600)},
	)
	st := newStore(t)
	rapid.Check(t, func(r *rapid.T) {
		output := strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(r, "output"), "") +
			strings.Repeat("y", 1000) + piece.Draw(r, "end")
		failed := rapid.Bool().Draw(r, "failed")
		const secondResult = `,{"type":"tool_result","tool_use_id":"2","content":"second"}`
		another := rapid.SampledFrom([]string{"", secondResult}).Draw(r, "another")
		cutOff := rapid.SampledFrom([]int{0, 500}).Draw(r, "bytes of a record before it")
		for _, order := range []string{`"type":"tool_result","content":%s`, `"content":%s,"type":"tool_result"`} {
			line := fmt.Sprintf(`{"parentUuid":"b","type":"user","message":{"content":[{"tool_use_id":"1",`+
				order+`,"is_error":%t}%s]},"uuid":"c"}`, encode(output), failed, another)
			s := st.read(user("a", "go"), assistant("a>b", "m", use("1", "Bash", object{}), use("2", "Bash", object{})),
				line[:cutOff]+line)
			first := calls(s)[0]
			second := calls(s)[1].Output.Text()
			if first.Output.Text() != output || (first.Status == session.Failed) != failed ||
				(second == "second") != (another != "") || (len(s.Warnings) > 0) != (cutOff > 0) {
				r.Fatalf("%s gives %s, %q, %q and %q", line, first.Status, first.Output.Text(), second, s.Warnings)
			}
		}
	})
}

func TestDamageInALongResultShows(t *testing.T) {
	before := strings.Repeat("x", 1000)
	for _, damage := range []string{"\x00\x00", `\q`} {
		line := `{"parentUuid":"b","type":"user","message":{"content":[{"tool_use_id":"1",` +
			`"type":"tool_result","content":"\n` + before + damage + `y"}]},"uuid":"c"}`
		s := readLines(t, user("a", "go"), assistant("a>b", "m", use("1", "Bash", object{})), line)
		equal(t, "status", calls(s)[0].Status, session.Unanswered)
		equal(t, "warnings", len(s.Warnings), 1)
	}
}
