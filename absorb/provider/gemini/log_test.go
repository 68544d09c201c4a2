package gemini

import (
	"fmt"
	"strings"
	"testing"

	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func TestReplay(t *testing.T) {
	two := strings.Join([]string{user("u1", "one"), model("g1", "1"), user("u2", "two"), model("g2", "2")}, "\n")
	compaction := strings.Join(
		[]string{
			user("s", snapshotStart+"sum"+snapshotEnd),
			copied("t", snapshotThanks),
			user("cu", "two"),
			copied("cg", "2"),
		},
		"\n",
	)
	const removal = `{"$patch":{"removeIds":["u1","g1","u2","g2"]}}`
	history := func(messages ...string) string {
		return `{"$set":{"messages":[` + strings.ReplaceAll(
			strings.Join(messages, ","),
			"\n",
			",",
		) + `],"lastUpdated":"` + testTime + `"}}`
	}
	cancelled := msg("i", "info", `"content":"Request cancelled."`)
	for name, test := range map[string]struct {
		records []string
		want    string
		rewound int
	}{
		"a repeated id replaces in place": {[]string{two, model("g1", "I")}, "one I two 2", 0},
		"a patch replaces text": {
			[]string{two, `{"$patch":{"updates":[{"id":"g1","content":"I"}]}}`,
				`{"$patch":{"id":"u2","content":"II"}}`}, "one I II 2", 0,
		},
		"a new order is only the model's": {
			[]string{two, `{"$patch":{"orderIds":["u2","g2","u1","g1"]}}`}, "one 1 two 2", 0,
		},
		"rewind":                               {[]string{two, rewindTo("u2"), user("u3", "three")}, "one 1 three", 2},
		"a stamped rewind of an answered turn": {[]string{two, rewindTo("u2"), stamp}, "one 1", 2},
		"a rewind to an unknown id":            {[]string{two, rewindTo("gone"), user("u3", "three")}, "three", 4},
		"a rewind past an earlier one": {
			[]string{two, rewindTo("u2"), user("u3", "x"), rewindTo("u1"), user("u4", "four")}, "four", 5,
		},
		"a rewound id is used again": {[]string{two, rewindTo("u2"), user("u2", "again")}, "one 1 again", 2},
		"a cancelled request stays":  {[]string{two, cancelled, rewindTo("u2"), stamp}, "one 1 two 2", 0},
		"the user rewinds after cancelling": {
			[]string{two, cancelled, rewindTo("u2"), user("u3", "three")}, "one 1 three", 2,
		},
		"a failed prompt stays": {
			[]string{two, user("u3", "three"), rewindTo("u3"), stamp}, "one 1 two 2 three", 0,
		},
		"the user rewinds a prompt": {[]string{two, user("u3", "three"), rewindTo("u3")}, "one 1 two 2", 1},
		"a whole history that is shorter": {
			[]string{two, history(user("u1", "one"), model("g1", "1"))}, "one 1", 2,
		},
		"a whole history that is new": {[]string{two, history(user("n", "new"))}, "new", 4},
		"a whole history after a rewind": {
			[]string{two, rewindTo("u2"), history(user("u1", "one"), copied("g1", "1"))}, "one 1", 2,
		},
		"compaction": {
			[]string{two, compaction, removal, user("u3", "three")}, "one 1 two 2 sum/2 three", 0,
		},
		"compaction as a whole history": {[]string{two, history(compaction)}, "one 1 two 2 sum/2", 0},
		"compaction closed by a whole history": {
			[]string{two, compaction, history(compaction), user("u3", "three"),
				history(compaction, user("u3", "three"))}, "one 1 two 2 sum/2 three", 0,
		},
		"compaction that keeps the ids": {
			[]string{two, history(user("s", snapshotStart+"sum"), user("u2", "two"), copied("g2", "2"))},
			"one 1 two 2 sum/2", 0,
		},
		"a snapshot after other words": {
			[]string{two, strings.Replace(compaction, snapshotStart, "Thinking. "+snapshotStart, 1), removal},
			"one 1 two 2 sum/2", 0,
		},
		"a fork has only the copies": {
			[]string{compaction, user("u3", "three"), `{"$patch":{"removeIds":["u3"]}}`}, "sum two 2 three", 0,
		},
		"a rewind into what a compaction kept": {
			[]string{two, compaction, removal, user("u3", "x"), rewindTo("cu"), user("u4", "four")}, "one 1 sum four",
			3,
		},
		"copies are patched after a resume": {
			[]string{two, compaction, removal,
				`{"$patch":{"updates":[{"id":"cg","content":"x"},{"id":"t","content":"y"}]}}`}, "one 1 two 2 sum/2", 0,
		},
		"messages without ids are all distinct": {[]string{user("", "one"), model("", "1")}, "one 1", 0},
	} {
		t.Run(name, func(t *testing.T) {
			p := chat(t, test.records...)
			s := read(t, p)
			var words []string
			for _, turn := range s.Turns {
				words = append(words, strings.TrimSuffix(fmt.Sprint(turn.Text, "/", turn.Keeps), "/0"))
			}
			rewound := 0
			for _, rewind := range s.Rewound {
				rewound += rewind.Turns
			}
			providertest.Equal(t, "turns", strings.Join(words, " "), test.want)
			providertest.Equal(t, "rewound turns", rewound, test.rewound)
		})
	}
}

func TestOnlyTheUsersWordsArePrompts(t *testing.T) {
	typed := func(id, sent, shown string) string {
		return msg(id, "user", `"content":`+parts(sent)+`,"displayContent":`+parts(shown))
	}
	s := read(t, chat(
		t,
		user("1", "<session_context>\nx\n</session_context>", "Fix it."),
		user("2", hookStart+"noise"+hookEnd+"\n\nAfter a hook.", hookStart+"more"+hookEnd),
		user("3", "See @a.go", "\n"+attachedFiles, "package a", "--- End of content ---"),
		typed("4", "System: Potential loop detected. Details", "See @a.go"),
		typed("5", "Please continue.", "See @a.go"),
		user("6", "Please continue."),
		user("7", "Here is the user's editor context as a JSON object. {}"),
		user("8", "Background execution update:\n<background_output>x"),
		msg(
			"9",
			"user",
			`"content":[{"text":"User steering update:\n<user_input>\nKeep the log.\n</user_input>\nInternal `+
				`instruction"},`+response(
				"c",
				"output",
				"x",
			)+`]`,
		),
		msg(
			"10",
			"user",
			`"content":[`+response("c", "output", "x")+`,{"text":"Typed after."},`+response("d", "output", "x")+`]`,
		),
		user("11", "First block.", "Second block."),
		msg("12", "warning", `"content":"Careful."`),
	))
	wantOutline(t, s, "user: Fix it.", "user: After a hook.", "user: See @a.go", "user: Please continue.",
		"user (mid-turn): Keep the log.", "user: Typed after.", "user: First block.\n\nSecond block.")
}

func TestAbsorbedDigests(t *testing.T) {
	const digest = "> " + session.QuoteNotice
	s := read(t, chat(t,
		user("1", "Go on.", hookStart+"&gt; "+session.QuoteNotice+hookEnd),
		msg("2", "user", `"content":`+parts("Template\n"+digest)+`,"displayContent":`+parts("/absorb TMS01")),
		user("3", shellStart+"sa digest TMS01"+shellResult+digest+"\n```"),
	))
	wantOutline(t, s, "user: Go on.", "user: /absorb TMS01")
	providertest.Equal(
		t,
		"absorbed",
		s.Absorbed,
		[]session.Absorbed{{After: 1, Text: digest}, {After: 2, Text: "Template\n" + digest}, {After: 2, Text: digest}},
	)
}

func TestHowCallsEnd(t *testing.T) {
	command := func(output string) string { return tool(shellTool, `{"command":"x"}`, "success", "output", output) }
	edit := func(status, text string) string { return tool("replace", `{"file_path":"a"}`, status, "error", text) }
	for _, test := range []struct {
		call, output string
		status       session.Status
		exit         int
	}{
		{command("Output: Exit Code: 7\nmore\nProcess Group PGID: 1"), "Exit Code: 7\nmore", session.Succeeded, 0},
		{command("Output: x\nSignal: 9\nProcess Group PGID: 1"), "x", session.Failed, 0},
		{command("<untrusted_context>\nOutput: x\nExit Code: 2\n</untrusted_context>\n\n" + hookStart +
			strings.Repeat("y", 900) + hookEnd), "x", session.Failed, 2},
		{command("Command was cancelled by user."), "Command was cancelled by user.", session.Aborted, 0},
		{command("Command was automatically cancelled"), "Command was automatically cancelled", session.Failed, 0},
		{edit("error", "Tool execution denied by policy."), "Tool execution denied by policy.", session.Refused, 0},
		{edit("cancelled", "[Operation Cancelled] Reason: Esc"), "[Operation Cancelled] Reason: Esc", session.Aborted,
			0},
		{edit("success", "No match"), "No match", session.Failed, 0},
		{tool("read_file", `{}`, "success", "output", "User denied execution."), "User denied execution.",
			session.Succeeded, 0},
		{tool("ask_user", `null`, "success", "output", "User dismissed it."), "User dismissed it.", session.Refused, 0},
		{`{"id":"c","name":"glob","status":"scheduled"}`, "", session.Unanswered, 0},
	} {
		call := read(t, chat(t, model("g", "", test.call))).Turns[0].Calls[0]
		providertest.Equal(
			t,
			test.call,
			[]any{call.Status, call.Exit, call.Output.Text()},
			[]any{test.status, test.exit, test.output},
		)
	}
}

func TestCallDetails(t *testing.T) {
	calls := providertest.Calls(read(t, chat(
		t,
		model(
			"1",
			"",
			tool(
				"exit_plan_mode",
				`{}`,
				"success",
				"output",
				"Plan rejected. User feedback: Keep the schema.\n\nThe plan is stored at: x",
			),
		),
		model("2", "", tool(shellTool, `{"command":"ls","dir_path":"web"}`, "success", "output", "")),
		model(
			"3",
			"",
			tool(
				"write_todos",
				`{"todos":[{"description":"a","status":"cancelled"},{"description":"b","status":"blocked"}]}`,
				"success",
				"output",
				"",
			),
		),
		msg(
			"4",
			"gemini",
			`"content":[{"functionCall":{"id":"a","name":"glob"}},{"functionCall":{"id":"b","name":"glob"}}]`,
		),
		msg("5", "user", `"content":[`+response("b", "error", "B")+`,`+response("a", "output", "A")+`]`),
	)).Turns)
	providertest.Equal(
		t,
		"feedback",
		[]any{calls[0].Status, calls[0].Details().Feedback},
		[]any{session.Refused, "Keep the schema."},
	)
	providertest.Equal(t, "folder", calls[1].Details().Dir, session.Resolve(shop, "web"))
	providertest.Equal(t, "tasks", calls[2].Details().Tasks, []session.Task{{Text: "b", Status: session.Pending}})
	providertest.Equal(
		t,
		"results by id",
		[]any{calls[3].Output.Text(), calls[4].Output.Text(), calls[4].Status},
		[]any{"A", "B", session.Failed},
	)
}

func TestHowItStopped(t *testing.T) {
	for want, last := range map[session.Stop]string{
		session.Answered:    model("g", "Done.") + "\n" + msg("e", "error", `"content":"Unknown command"`),
		session.Unfinished:  model("g", "", `{"id":"c","name":"glob","status":"scheduled"}`),
		session.Interrupted: msg("i", "info", `"content":"Request cancelled."`),
		session.RateLimited: msg("e", "error", `"content":"[API Error: Quota exceeded]"`),
		session.Errored:     msg("e", "error", `"content":"[API Error: {\"error\":{\"message\":\"Bad\"}}]"`),
	} {
		providertest.Equal(t, last, read(t, chat(t, user("u", "Go."), last)).Stop, want)
	}
}

func TestHeaderOfALargeSession(t *testing.T) {
	records := []string{user("c", "<session_context>"+strings.Repeat("x", 100_000)), user("u", "The goal.")}
	for i := range 300 {
		records = append(
			records,
			user(fmt.Sprint("u", i), "More."),
			model(fmt.Sprint("g", i), strings.Repeat("y", 1000)),
		)
	}
	s := read(
		t,
		chat(
			t,
			append(records, user("last", "Rewound."), model("x", "", `{"id":"c","name":"glob"}`), rewindTo("last"))...),
	)
	providertest.Equal(t, "untitled", []any{s.Title, s.Stop, s.Model}, []any{"The goal.", session.Answered, "m"})
	providertest.Equal(t, "title", read(t, chat(t, append(records, `{"$set":{"summary":"Named"}}`)...)).Title, "Named")
}

func TestAFirstPromptWithALargeImageIsListed(t *testing.T) {
	image := `{"inlineData":{"mimeType":"image/png","data":"` + strings.Repeat("A", 4300<<10) + `"}}`
	records := []string{msg("u", "user", `"content":[{"text":"What is this?"},`+image+`]`)}
	for i := range 100 {
		records = append(
			records,
			user(fmt.Sprint("u", i), "More."),
			model(fmt.Sprint("g", i), strings.Repeat("y", 1000)),
		)
	}
	s := read(t, chat(t, records...))
	providertest.Equal(t, "header", []any{s.Title, s.HasPrompt}, []any{"What is this?", true})
}
