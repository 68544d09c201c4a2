package codex_test

import (
	"strings"
	"testing"

	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func TestMessages(t *testing.T) {
	const environment = "<environment_context>\n<cwd>/p</cwd>\n</environment_context>"
	const lateAnswer = "<send_user_message_question_reply>\n[{\"answer\":\"Red\"," +
		"\"question\":\"Colour?\"}]\n</send_user_message_question_reply>"
	started := event("task_started", "")
	completed := event("task_complete", "")
	for name, test := range map[string]struct{ lines, want []string }{
		"injected text goes block by block": {
			[]string{
				message("user", "# AGENTS.md instructions for /p\n\nBe brief.", environment, "Fix it",
					"<skill>\nbody\n</skill>", "<new_notice a=\"b\">x</new_notice>"),
			},
			[]string{"user: Fix it"},
		},
		"a prompt that looks injected": {
			[]string{message("user", environment), typed(environment)},
			[]string{"user: " + environment},
		},
		"a prompt in HTML": {[]string{message("user", "<div>why?</div>")}, []string{"user: <div>why?</div>"}},
		"unknown injected text before the event": {
			[]string{message("user", "Some new notice"), typed("Fix it")},
			[]string{"user: Fix it"},
		},
		"copies in either order": {
			[]string{
				typed("a"), message("user", "a"), message("assistant", "b"), said("b"), message("user", "c"),
				typed("c"), said("d"), message("assistant", "d"),
			},
			[]string{"user: a", "assistant: b", "user: c", "assistant: d"},
		},
		"the same words twice": {
			[]string{
				message("user", "go"), typed("go"), message("user", "go"), typed("go"), said("ok"),
				message("assistant", "ok"), said("ok"), message("assistant", "ok"),
			},
			[]string{"user: go", "user: go", "assistant: ok", "assistant: ok"},
		},
		"the model's copies alone": {
			[]string{message("user", "go"), message("user", "go"), message("assistant", "a", "b")},
			[]string{"user: go", "user: go", "assistant: a\n\nb"},
		},
		"a lost copy costs nothing else": {
			[]string{typed("go"), message("assistant", "first"), said("second"), message("assistant", "second")},
			[]string{"user: go", "assistant: first", "assistant: second"},
		},
		"citation markup": {
			[]string{typed("go"), said("Done."), message("assistant", "Done.\n<oai-mem-citation>x</oai-mem-citation>")},
			[]string{"user: go", "assistant: Done."},
		},
		"editor context": {
			[]string{
				typed("# Context from my IDE setup:\n\n## Open tabs:\n- a.go\n\n## My request for Codex:\nFix it\n"),
			},
			[]string{"user: Fix it"},
		},
		"mid-turn only inside a task": {
			[]string{started, typed("a"), typed("b"), completed, started, typed("c"), started, typed("after a crash")},
			[]string{"user: a", "user (mid-turn): b", "user: c", "user: after a crash"},
		},
		"an answer to an earlier request's question": {
			[]string{
				typed("a"), function("1", "request_user_input_async", "{}"), output("1", "{}"), typed("b"),
				message("user", lateAnswer), typed(lateAnswer),
			},
			[]string{"user: a", "assistant: [request_user_input_async ok]", "user: b", "user: Re: Colour?\nRed"},
		},
		"an encrypted summary": {
			[]string{
				typed("a"), said("b"),
				line("compacted",
					`"message":"","replacement_history":[{"type":"message","role":"user","content":[{"text":"a"}]}]`),
				typed("c"),
			},
			[]string{"user: a", "assistant: b", "summary:", "user: c"},
		},
		"a summary without its own reply": {
			[]string{typed("a"), said("b"), line("compacted", `"message":"So far: b"`)},
			[]string{"user: a", "assistant: b", "summary: So far: b"},
		},
		"fields in any order": {
			[]string{
				`{"payload":{"content":[{"text":"a","type":"input_text"}],"role":"user","type":"message"},` +
					`"timestamp":"2025-03-01T10:00:00Z","type":"response_item"}`,
				`{"payload":{"arguments":"{}","call_id":"1","name":"f","type":"function_call"},` +
					`"timestamp":"2025-03-01T10:00:00Z","type":"response_item"}`,
				`{"payload":{"output":"Exit code: 4\nOutput:\n","call_id":"1","type":"function_call_output"},` +
					`"timestamp":"2025-03-01T10:00:00Z","type":"response_item"}`,
			},
			[]string{"user: a", "assistant: [f failed 4]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := readLines(t, test.lines...)
			wantOutline(t, s, test.want...)
			providertest.Equal(t, "warnings", s.Warnings, nil)
		})
	}
}

func TestStop(t *testing.T) {
	started := event("task_started", "")
	completed := event("task_complete", "")
	commentary := event("agent_message", `,"message":"Looking.","phase":"commentary"`)
	failed := func(info string) string {
		return event("task_complete", `,"error":{"message":"It broke.","codex_error_info":`+info+`}`)
	}
	padding := line("world_state", `"state":`+quote(strings.Repeat("x", 100<<10)))
	for name, test := range map[string]struct {
		lines []string
		want  session.Stop
	}{
		"no reply":                 {nil, session.Unfinished},
		"commentary":               {[]string{commentary}, session.Unfinished},
		"an open call":             {[]string{said("a"), function("1", "f", "{}")}, session.Unfinished},
		"completed":                {[]string{commentary, completed}, session.Answered},
		"far from the end":         {[]string{said("a"), completed, padding}, session.Answered},
		"killed, then a ! command": {[]string{commentary, started, completed}, session.Unfinished},
		"interrupted":              {[]string{event("turn_aborted", "")}, session.Interrupted},
		"interrupted, then /compact": {
			[]string{
				event("turn_aborted", ""), padding, started, message("assistant", "S"),
				line("compacted", `"message":"S"`), completed,
			}, session.Interrupted,
		},
		"usage limit": {[]string{failed(`"usage_limit_exceeded"`)}, session.RateLimited},
		"429": {
			[]string{failed(`{"response_too_many_failed_attempts":{"http_status_code":429}}`)}, session.RateLimited,
		},
		"context window": {[]string{failed(`"context_window_exceeded"`)}, session.Errored},
		"legacy error":   {[]string{event("error", `,"message":"stream closed"`), completed}, session.Errored},
		"recovered": {
			[]string{failed(`"other"`), started, typed("again"), said("ok"), completed}, session.Answered,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := readLines(t,
				append([]string{line("turn_context", `"cwd":"/p","model":"m"`), started, typed("go")},
					test.lines...)...)
			providertest.Equal(t, "stop", s.Stop, test.want)
		})
	}
}

func TestOnlyDigestsAreAbsorbed(t *testing.T) {
	digest := "# Cart\n" + session.QuoteNotice
	s := readLines(t,
		message("developer", "Permissions.", digest), typed("go"),
		message("user", "<skill>\nA digest says: "+session.QuoteNotice+"\n</skill>"),
		message("user",
			"<user_shell_command>\n<command>\nsa here\n</command>\n<result>\nExit code: 0\n"+
				"Duration: 0.1 seconds\nOutput:\n"+digest+"\n</result>\n</user_shell_command>"),
		message("user",
			"<user_shell_command>\n<command>\nfalse\n</command>\n<result>\nExit code: 1\n"+
				"Duration: 0.1 seconds\nOutput:\n\n</result>\n</user_shell_command>"))
	wantOutline(t, s, "user: go")
	providertest.Equal(t, "absorbed", s.Absorbed, []session.Absorbed{
		{After: 0, Text: digest}, {After: 1, Text: digest},
	})
	providertest.Equal(t, "! commands", describe([]session.Call{s.Shell[0].Call, s.Shell[1].Call}), []string{
		"command ok sa here", "command failed false",
	})
}

func TestReasoningIsCountedAndNotRead(t *testing.T) {
	thought := line("response_item", `"type":"reasoning","summary":[{"text":"hmm"}]`)
	s := readLines(t, typed("go"), item("Reasoning", `,"summary_text":["hmm"]`), thought, thought,
		function("1", "f", "{}"), output("1", "x"), thought, said("done"))
	wantOutline(t, s, "user: go", "assistant: [f ok]", "assistant: done")
	providertest.Equal(t, "counts", []int{s.Turns[1].Reasoning, s.Turns[2].Reasoning}, []int{2, 1})
}

func TestTitleSkipsTheNoteOfATransfer(t *testing.T) {
	s := readLines(t, typed(session.NotePrefix+"Summary"), said("ok"), typed("Fix\n  it"), said("ok"), typed("More"))
	providertest.Equal(t, "title", s.Title, "Fix it")
}
