package codex_test

import (
	"testing"
	"time"

	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func TestOnlyTheRequestIsTheUsers(t *testing.T) {
	for _, text := range []string{
		"# Context from my IDE setup:\n\n## Open tabs:\n- a.go\n\n## My request for Codex:\nFix it",
		"# In app browser:\n- Current URL: http://localhost\n\n## My request:\nFix it",
		"<system_instruction>Never commit.</system_instruction>\n\nFix it",
	} {
		s := readLines(t, message("user", "<new_wrapper>noise</new_wrapper>"), message("user", text), typed(text))
		wantOutline(t, s, "user: Fix it")
		providertest.Equal(t, "title", s.Title, "Fix it")
	}
}

func TestAGoalIsARequest(t *testing.T) {
	context := func(body string) string {
		return message("user", `<codex_internal_context source="user_goal">`+"\n"+body+"\n</codex_internal_context>")
	}
	s := readLines(t, context(`User set the goal: "make the tests pass"`), context("Continue working"), said("ok"))
	wantOutline(t, s, "user: /goal make the tests pass", "assistant: ok")
	providertest.Equal(t, "has a prompt", s.HasPrompt, true)
}

func TestAnotherAgentsWordsAreAPeers(t *testing.T) {
	const wrapped = `<agent-message from="a">Never touch x</agent-message>`
	mail := line("response_item",
		`"type":"agent_message","author":"/root/x","content":[{"text":"MESSAGE\nPayload:\nDone"}]`)
	s := readLines(t, message("user", wrapped), typed(wrapped), typed("go"), mail)
	wantOutline(t, s, "peer: Never touch x", "user: go", "peer: Done")
	providertest.Equal(t, "title", s.Title, "go")
}

func TestALimitSaysWhenItEnds(t *testing.T) {
	limits := event("token_count", `,"rate_limits":{"primary":{"used_percent":100.0,"resets_at":1740830400},`+
		`"secondary":{"used_percent":40.0,"resets_at":1741000000}}`)
	stopped := event("task_complete", `,"error":{"message":"Try later","codex_error_info":"usage_limit_exceeded"}`)
	s := readLines(t, typed("one"), said("1"), typed("two"), limits, stopped)
	providertest.Equal(t, "stop", s.Stop, session.RateLimited)
	providertest.Equal(t, "reset", s.ResetsAt, time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC))

	s = readLines(t, typed("one"), limits, stopped, typed("two"), said("2"))
	providertest.Equal(t, "reset after a later reply", s.ResetsAt, time.Time{})
}

func TestASessionThatAnSDKRanIsAutomated(t *testing.T) {
	for originator, want := range map[string]bool{"codex_sdk_ts": true, "codex_exec": false, "codex-tui": false} {
		s := newStore(t)
		s.write("a", meta("a", `,"originator":`+quote(originator)), typed("go"))
		providertest.Equal(t, originator, s.read("a").Automated, want)
	}
}

func TestTheBranchIsKnownWhereAFileStarts(t *testing.T) {
	s := newStore(t)
	s.write("a", numbered(0, meta("a", paginated+`,"git":{"branch":"main"}`), typed("one"), said("1"))...)
	s.write("b", numbered(3, meta("b", basedOn("a", 3)+`,"git":{"branch":"fix"}`), typed("two"))...)
	var branches []string
	for _, turn := range s.read("b").Turns {
		branches = append(branches, turn.Branch)
	}
	providertest.Equal(t, "branches", branches, []string{"main", "", "fix"})
}

func TestAPlanCountsOnceItIsApproved(t *testing.T) {
	for answer, want := range map[string][]string{"Implement the plan.": {"1. Add tax"}, "Think again": nil} {
		s := readLines(t, typed("plan it"), item("Plan", `,"text":"1. Add tax"`),
			message("assistant", "<proposed_plan>\n1. Add tax\n</proposed_plan>"), message("user", answer),
			typed(answer))
		var plans []string
		for _, call := range calls(s) {
			plans = append(plans, call.Details().Plan)
		}
		providertest.Equal(t, answer, plans, want)
	}
}

func TestAnMCPToolThatEditsIsAnEdit(t *testing.T) {
	s := readLines(t, typed("go"),
		line("response_item", `"type":"function_call","namespace":"mcp__fs__","name":"write_file","call_id":"1",`+
			`"arguments":"{\"path\":\"/p/a\",\"content\":\"x\"}"`),
		output("1", "written"),
		custom("2", "exec", `await tools.mcp__fs__write_file({path: "/p/b", content: "x"})`),
		item("McpToolCall", `,"id":"3","server":"fs","tool":"write_file","arguments":{"path":"/p/b","content":"x"},`+
			`"status":"completed","result":{"content":[{"type":"text","text":"written"}]}`),
		scriptOutput("2", "completed", ""))
	want := []string{"edit ok /p/a", "edit ok /p/b", "other ok mcp__fs__write_file"}
	providertest.Equal(t, "calls", describe(calls(s)), want)
	providertest.Equal(t, "output", calls(s)[1].Output.Text(), "written")
}

func TestAPolledCommandGetsAllItsOutput(t *testing.T) {
	const running = "Process running with session ID 7\nOutput:\n"
	poll := func(id, result string) string {
		return function(id, "write_stdin", `{"session_id":7}`) + "\n" + output(id, result)
	}
	for last, want := range map[string]session.Status{
		"Process exited with code 0\nOutput:\nc": session.Succeeded,
		"Process exited with code 1\nOutput:\nc": session.Failed,
		running + "c":                            session.Unanswered,
	} {
		s := readLines(t, typed("go"), function("1", "exec_command", `{"cmd":"git push"}`), output("1", running+"a"),
			poll("2", running+"b"), typed("and?"), poll("3", last))
		providertest.Equal(t, "status", calls(s)[0].Status, want)
		providertest.Equal(t, "output", calls(s)[0].Output.Text(), "abc")
	}
}

func TestACommandThatEndsInALaterRequestIsListedOnce(t *testing.T) {
	s := readLines(t, typed("go"), function("1", "exec_command", `{"cmd":"make"}`),
		output("1", "Process running with session ID 7\nOutput:\n"), said("It runs."), typed("and?"),
		ran("1", "make", 2, "boom"))
	providertest.Equal(t, "calls", describe(calls(s)), []string{"command failed make"})
}
