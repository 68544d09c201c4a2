package opencode

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func write(t testing.TB, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOrderIsByTimeWhenIDsWrap(t *testing.T) {
	s := sessionStore(t)
	s.add(prompt, text("one"), text("two"))
	s.add(reply, text("three"))
	s.exec("UPDATE message SET time_created = 3 - time_created")
	s.exec("UPDATE part SET id = 'z' WHERE id LIKE '%1_0'")
	s.wantOutline("assistant: three", "user: two\n\none")
}

func TestUndo(t *testing.T) {
	s := sessionStore(t)
	s.add(prompt, text("one"))
	id := s.add(
		reply,
		text("kept"),
		tool("write", `"status":"completed","input":{"filePath":"a"},"metadata":{"exists":false}`),
	)
	s.add(prompt, text("two"))
	s.exec("UPDATE session SET revert = json_object('messageID', ?1, 'partID', ?1 || '_1')", id)
	providertest.Equal(
		t,
		"rewound",
		s.wantOutline("user: one", "assistant: kept").Rewound,
		[]session.Rewind{
			{
				After:   2,
				Turns:   2,
				Changes: []session.Change{{Path: session.Resolve(shop, "a"), Operation: session.Added}},
			},
		},
	)

	s.exec(`UPDATE session SET revert = '{"messageID":"msg_000001"}'`)
	providertest.Equal(t, "a prompt is left", s.wantOutline().HasPrompt, false)

	s.exec(`UPDATE session SET revert = '{"messageID":"msg_gone"}'`)
	s.wantOutline("user: one", "assistant: kept [write ok]", "user: two")
}

func TestCompaction(t *testing.T) {
	s := sessionStore(t)
	s.add(prompt, text("one"))
	kept := s.add(prompt, text("two"))
	s.add(reply, text("2"))
	s.add(prompt, `{"type":"compaction"}`)
	s.add(`{"role":"assistant","summary":true,"error":{"name":"MessageAbortedError"}}`, text("half a summary"))
	s.add(prompt, `{"type":"compaction","auto":true,"tail_start_id":"`+kept+`"}`)
	s.add(`{"role":"assistant","summary":true,"finish":"stop"}`, text("sum"))
	s.add(prompt, `{"type":"text","synthetic":true,"text":"Continue if you have next steps"}`)
	s.wantOutline("user: one", "user: two", "assistant: 2", "summary (keeps 2): sum")
}

func TestHowCallsEnd(t *testing.T) {
	s := sessionStore(t)
	s.add(
		reply,
		tool(
			"edit",
			`"status":"error","error":"The user rejected permission to use this specific tool call with the `+
				`following feedback: Keep the schema."`,
		),
		tool("edit", `"status":"error","error":"Error: The user has specified a rule which prevents you"`),
		tool("question", `"status":"error","error":"The user dismissed this question"`),
		tool("read", `"status":"error","error":"Tool execution aborted"`),
		tool(
			"bash",
			`"status":"completed","output":"timeout","input":{"command":"x","workdir":"web"},"metadata":{"exit":null}`,
		),
		tool("bash", `"status":"running","input":{"command":"sa switch codex"}`),
		tool("glob", `"status":"pending","input":""`),
		tool(
			"todowrite",
			`"status":"completed","input":{"todos":[{"content":"a","status":"cancelled"},{"content":"b",`+
				`"status":"in_progress"}]}`,
		),
		tool(
			"apply_patch",
			`"status":"completed","input":{"patchText":"*** Begin Patch\n*** Add File: a\n+*** Delete File: x\n*** `+
				`Update File: b\n*** Move to: c\n*** Delete File: /d\n*** End Patch"}`,
		),
	)
	calls := s.wantOutline("assistant: [edit refused] [edit refused] [question refused] [read interrupted] " +
		"[bash failed] [bash unanswered] [glob unanswered] [todowrite ok] [apply_patch ok]").Turns[0].Calls
	in := func(name string) string { return session.Resolve(shop, name) }
	providertest.Equal(t, "feedback", calls[0].Details().Feedback, "Keep the schema.")
	providertest.Equal(t, "folder", calls[4].Details().Dir, in("web"))
	providertest.Equal(t, "tasks", calls[7].Details().Tasks, []session.Task{{Text: "b", Status: session.InProgress}})
	providertest.Equal(t, "patch", calls[8].Changes, []session.Change{
		{
			Path:      in("a"),
			Operation: session.Added,
		},
		{Path: in("c"), Operation: session.Renamed, From: in("b")},
		{Path: "/d", Operation: session.Deleted},
	})
}

func TestHowItStopped(t *testing.T) {
	for want, last := range map[session.Stop]string{
		session.Answered:    reply,
		session.Unfinished:  `{"role":"assistant"}`,
		session.Interrupted: `{"role":"assistant","error":{"name":"MessageAbortedError"}}`,
		session.RateLimited: `{"role":"assistant","error":{"name":"APIError","data":{"statusCode":429}}}`,
		session.Errored:     `{"role":"assistant","error":{"name":"ProviderAuthError","data":{"message":"No key"}}}`,
	} {
		s := sessionStore(t)
		s.add(prompt, text("Go."))
		s.add(last, text("Going."))
		providertest.Equal(t, last, s.read().Stop, want)
		for range 5 {
			s.add(prompt, `{"type":"text","synthetic":true,"text":"`+shellNotice+`"}`)
			s.add(`{"role":"assistant"}`, tool("bash", `"status":"completed","output":"x"`))
		}
		providertest.Equal(t, "after commands of the user's", s.read().Stop, want)
	}
}

func TestCommandsAppearAsTyped(t *testing.T) {
	s := sessionStore(t)
	project := t.TempDir()
	s.exec("UPDATE session SET directory = ?", project)
	write(t, s.configDir, "commands/plain.md", "---\r\ndescription: x\r\n---\r\nReview the code with great care.\r\n")
	write(t, s.configDir, "command/git/move.md", "Move the file $1 to the folder $2")
	write(t, s.configDir, "commands/short.md", "Fix $ARGUMENTS")
	write(t, project, ".opencode/commands/load.md", "Read this digest first: !`sa here`\nThen do $ARGUMENTS")
	skill := filepath.Dir(
		write(t, project, "skills/audit/SKILL.md", "---\nname: audit\n---\nAudit $ARGUMENTS for every kind of fault."),
	)
	footer := skillFolder + skill + "\nRelative paths in this skill (e.g., scripts/) " + skillEnd
	var want []string
	for _, pair := range [][2]string{
		{"Review the code with great care.", "/plain"},
		{"Review the code with great care.\n\nonly web/", "/plain only web/"},
		{"Move the file a.go to the folder pkg", "/git/move a.go pkg"},
		{"Read this digest first: " + session.QuoteNotice + "\nThen do", "/load"},
		{"Audit the cart for every kind of fault." + footer, "/audit the cart"},
		{"An older body." + footer + "\n\nthe cart", "/audit the cart"},
		{"Fix the discount bug in the cart.", "Fix the discount bug in the cart."},
		{"Move the file somewhere else, please.", "Move the file somewhere else, please."},
	} {
		s.add(prompt, text(pair[0]))
		want = append(want, "user: "+pair[1])
	}
	s.add(
		prompt,
		`{"type":"subtask","prompt":"A long template","command":"review"}`,
		`{"type":"text","ignored":true,"text":"A notice"}`,
	)
	read := s.wantOutline(append(want, "user: /review")...)
	providertest.Equal(t, "absorbed", []int{len(read.Absorbed), read.Absorbed[0].After}, []int{1, 4})
}

func TestADigestFromTheShellIsAbsorbed(t *testing.T) {
	s := sessionStore(t)
	s.add(prompt, `{"type":"text","synthetic":true,"text":"`+shellNotice+`"}`)
	s.add(`{"role":"assistant"}`, tool("bash", `"status":"completed","output":"`+session.QuoteNotice+`"`))
	providertest.Equal(t, "absorbed", s.wantOutline().Absorbed, []session.Absorbed{{Text: session.QuoteNotice}})
}

func TestLargeValuesOutliveTheirRows(t *testing.T) {
	s := sessionStore(t)
	large := strings.Repeat("x", 20<<20)
	s.add(prompt, text("one"), `{"type":"file","url":"data:image/png;base64,`+large[:3<<20]+`"}`)
	s.add(reply, tool("bash", `"status":"completed","output":"`+large+`"`))
	s.add(prompt, text("two"))
	ref, _ := s.Locate(testID)
	read, err := s.Read(ref)
	if err != nil || len(read.Turns) != 3 {
		t.Fatal(err)
	}
	s.exec("DELETE FROM part")
	providertest.Equal(t, "output", read.Turns[1].Calls[0].Output.Text() == large, true)
	providertest.Equal(t, "image", read.Turns[0].Images[0].Base64.Text() == large[:3<<20], true)
	providertest.Equal(t, "error", read.Close(), nil)
}

func TestDamageSparesTheRest(t *testing.T) {
	s := sessionStore(t)
	s.add(
		prompt,
		`{"type":"text","text":"cut`,
		"{\"type\": \"text\", \"text\": \"caf\xe9\"}",
		`{"type":"hologram","text":"x"}`,
		`{"type":"tool","state":`+strings.Repeat("[", 1<<20),
	)
	s.add(`{"role":`, text("lost"))
	s.add(`{"role":"system","time":[],"error":7}`, text("lost"))
	s.add(reply, text("two"))
	if warnings := s.wantOutline(
		"user: caf\ufffd",
		"assistant: two",
	).Warnings; len(warnings) != 2 || !strings.Contains(warnings[0], "1 damaged record") ||
		!strings.Contains(warnings[1], "2 damaged records") {
		t.Errorf("warnings = %q", warnings)
	}
}

func TestNoMessagesIsAWarning(t *testing.T) {
	if warnings := sessionStore(
		t,
	).read().
		Warnings; len(warnings) != 1 ||
		!strings.Contains(warnings[0], "no messages") {
		t.Errorf("warnings = %q", warnings)
	}
}

func TestSubagentsCannotLoop(t *testing.T) {
	s := sessionStore(t)
	s.add(
		reply,
		tool("task", `"status":"completed","metadata":{"sessionId":"`+testID+`"}`),
		tool("task", `"status":"completed","metadata":{"sessionId":"ses_gone"}`),
	)
	for _, call := range s.read().Turns[0].Calls {
		providertest.Equal(t, "subagent turns", len(call.Details().Subagent), 0)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(prompt, text("one"), `{"type":"file","url":"data:image/png;base64,AA"}`)
	f.Add(
		reply,
		tool(
			"question",
			`"status":"completed","input":{"questions":[{"question":"q"}]},"metadata":{"answers":[["a"]]},`+
				`"attachments":[{"url":"x"}]`,
		),
		`{"type":"reasoning"}`,
	)
	f.Add(
		`{"role":"assistant","summary":true,"error":{"data":{}}}`,
		tool("apply_patch", `"status":"error","error":"x","input":{"patchText":"*** Move to: a"}`),
		`{"type":"compaction","tail_start_id":"1"}`,
	)
	f.Fuzz(func(t *testing.T, data, first, second string) {
		if !json.Valid([]byte(first)) || !json.Valid([]byte(second)) { // such a row is skipped
			return
		}
		p := New(host.At("/"))
		asTyped := func(prompt string) string {
			if typed, ok := parseTemplate("x", second).match(prompt); ok {
				return typed
			}
			return prompt
		}
		c := conversation{Reader: p.NewReader(provider.Ref{}), asTyped: asTyped}
		c.HeaderOnly = true // there is no database to read a subagent from
		newer := timeline{Reader: c.Child(), asTyped: asTyped, turnsBefore: map[string]int{}}
		var messages []*message
		for i, data := range []string{prompt, data, reply} {
			m := parseMessage(fmt.Sprint(i), provider.ParseValue(data))
			m.addPart(c.Reader, "a", provider.ParseValue(first))
			m.addPart(c.Reader, "b", provider.ParseValue(second))
			messages = append(messages, m)
		}
		c.add(messages)
		providertest.Check(t, c.Finish())
		for _, kind := range []string{"user", "assistant", "compaction", "shell", "idle"} {
			newer.add(row{provider.ParseValue(first), kind, kind})
		}
		providertest.Check(t, newer.Finish())
	})
}

func BenchmarkRead(b *testing.B) {
	s := sessionStore(b)
	output := strings.Repeat(`ok  \texample/pkg/\"name\"\t0.012s coverage: 80% of statements\n`, 50)
	for range 1000 {
		s.add(
			reply,
			`{"type":"step-start"}`,
			text(strings.Repeat("The test fails on the second run. ", 9)),
			tool(
				"bash",
				`"status":"completed","input":{"command":"go test"},"output":"`+output+`","metadata":{"output":"`+
					output+`","exit":1}`,
			),
			`{"type":"step-finish"}`,
		)
	}
	ref, _ := s.Locate(testID)
	b.SetBytes(1000 * 2 * int64(len(output)))
	b.ReportAllocs()
	for b.Loop() {
		if read, err := s.Read(ref); err != nil || len(read.Turns) != 1000 {
			b.Fatal(err)
		}
	}
}
