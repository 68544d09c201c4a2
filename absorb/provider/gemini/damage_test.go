package gemini

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider/providertest"
)

func TestDamageSparesTheRest(t *testing.T) {
	for name, test := range map[string]struct{ record, warning string }{
		"half a line":     {model("x", "lost")[:70], "1 damaged record"},
		"binary":          {"\x00\x01\xff", "1 damaged record"},
		"deep nesting":    {msg("x", "gemini", `"content":`+strings.Repeat("[", 1<<20)), "1 damaged record"},
		"unknown records": {`{"$future":{"id":"u1"}}` + "\n" + msg("x", "hologram", `"content":"lost"`), ""},
		"odd types":       {`{"id":7,"type":[],"content":3,"toolCalls":{},"$patch":[],"$rewindTo":1}`, ""},
		"a 20 MB line":    {msg("x", "info", `"content":`+quote(strings.Repeat("x", 20<<20))), ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := providertest.Read(t, chat(t, user("u1", "one"), test.record, user("u2", "two")), testID)
			wantOutline(t, s, "user: one", "user: two")
			if test.warning == "" {
				providertest.Equal(t, "warnings", s.Warnings, nil)
			} else {
				wantWarning(t, s, test.warning)
			}
		})
	}
}

func TestRewindsNestWithoutLimit(t *testing.T) {
	s := providertest.Read(t, chat(t, user("u", "one"), strings.Repeat(rewindTo("x")+"\n", 100_000)), testID)
	providertest.Equal(t, "rewound turns", s.Rewound[0].Turns, 1)
}

func TestALineStillBeingWrittenIsNoDamage(t *testing.T) {
	p := chat(t)
	write(t, p.Env.Home, testFile, opening(testID), user("u", "one"), model("g", "1")[:60])
	s := read(t, p)
	wantOutline(t, s, "user: one")
	providertest.Equal(t, "warnings", s.Warnings, nil)
}

func TestInvalidUTF8(t *testing.T) {
	s := read(
		t,
		chat(
			t,
			msg("u", "user", "\"content\":\"caf\xe9\""),
			model("g", "", "{\"id\":\"c\",\"name\":\"x\",\"args\":{\"query\":\"\xff\"}}"),
		),
	)
	wantOutline(t, s, "user: caf\ufffd", "assistant: [x unanswered]")
}

func TestNoMessagesIsAWarning(t *testing.T) {
	wantWarning(t, read(t, chat(t, `{"role":"user","parts":["a new format"]}`)), "no messages")
}

func TestDocuments(t *testing.T) {
	messages := []string{user("u", "The goal.")}
	for i := range 400 {
		messages = append(messages, model(fmt.Sprint(i), strings.Repeat("x", 1000)))
	}
	whole := strings.TrimSuffix(
		opening(testID),
		"}",
	) + `,"messages":[` + strings.Join(
		messages,
		",\n",
	) + `],"summary":"Named"}`
	home := t.TempDir()
	p := New(host.At(home))
	write(t, home, strings.TrimSuffix(testFile, "l"), whole)
	ref, _ := p.Locate(testID)
	header, err := p.Header(ref)
	providertest.Equal(
		t,
		"header",
		[]any{header.Title, header.HasPrompt, string(header.Stop), err},
		[]any{"Named", true, "answered", nil},
	)
	providertest.Equal(t, "turns", len(providertest.Read(t, p, testID).Turns), 401)

	write(t, home, strings.TrimSuffix(testFile, "l"), whole[:1700])
	cut := read(t, p)
	providertest.Equal(t, "turns before the cut", len(cut.Turns), 2)
	wantWarning(t, cut, "damaged")
}

func TestSubagentsCannotLoopOrEscape(t *testing.T) {
	spawn := func(id, agent string) string {
		return model(id, "", fmt.Sprintf(`{"id":"c","name":"invoke_agent","status":"success","agentId":%q}`, agent))
	}
	p := chat(t, spawn("1", "child"), spawn("2", "../../outside"), spawn("3", "gone"))
	chats := filepath.Dir(testFile)
	write(t, p.Env.Home, chats+"/"+testID+"/child.jsonl", spawn("1", "child"))
	write(t, p.Env.Home, chats+"/child/child.jsonl", spawn("1", "child"))
	write(t, p.Env.Home, chats+"/../outside.jsonl", user("u", "secret"))
	calls := providertest.Calls(read(t, p).Turns)
	ref, _ := p.Locate(testID)
	in := func(name string) string { return filepath.Join(p.Env.Home, chats, name) }
	providertest.Equal(t, "files", p.Files(ref), []string{ref.Path, in(testID + "/child.jsonl")})
	child := calls[0].Details().Subagent
	providertest.Equal(
		t,
		"turns",
		[]int{len(child), len(child[0].Calls[0].Details().Subagent), len(calls[1].Details().Subagent)},
		[]int{1, 0, 0},
	)
}

func FuzzRead(f *testing.F) {
	logs, _ := filepath.Glob("testdata/*/.gemini/tmp/*/chats/session-*")
	for _, path := range logs {
		if data, err := os.ReadFile(path); err == nil && len(data) < 8<<10 {
			f.Add(data, isDocument(path))
		}
	}
	f.Add(
		[]byte(strings.Join([]string{
			opening(testID),
			user("u1", "a"),
			model("g1", "", tool(shellTool, `{"command":"x"}`, "success", "output", "Output: x\nExit Code: 1")),
			user(
				"s",
				snapshotStart,
			),
			copied("t", snapshotThanks),
			user("c", "a"),
			`{"$patch":{"removeIds":["u1"]}}`,
			rewindTo("c"),
			`{"$set":{"messages":[]}}`,
		}, "\n")),
		false,
	)
	home := f.TempDir()
	p := New(host.At(home))
	f.Fuzz(func(t *testing.T, data []byte, document bool) {
		name := testFile
		if document {
			name = strings.TrimSuffix(name, "l")
		}
		defer os.Remove(write(t, home, name, string(data)))
		refs, _ := p.Scan()
		for _, ref := range refs {
			s, err := p.Read(ref)
			if err != nil {
				t.Fatal(err)
			}
			providertest.Check(t, s)
			if err := s.Close(); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	output := "<untrusted_context>\nOutput: " + strings.Repeat(
		"ok  \texample/pkg/\"name\"\t0.012s coverage: 80% of statements\n",
		50,
	) + "Exit Code: 1\n</untrusted_context>"
	prose := strings.Repeat("The test fails on the second run. ", 9)
	var records []string
	for i := range 1000 {
		id := fmt.Sprint(i)
		records = append(
			records,
			model(id, prose),
			stamp,
			model(id, prose, `{"id":"c","name":"run_shell_command","args":{"command":"go test"},"status":"scheduled"}`),
			model(
				id,
				prose,
				strings.TrimSuffix(
					tool(shellTool, `{"command":"go test"}`, "success", "output", output),
					"}",
				)+`,"resultDisplay":`+quote(
					output,
				)+"}",
			),
			msg("r"+id, "user", `"content":[`+response("c", "output", output)+`]`),
			stamp,
		)
	}
	p := chat(b, records...)
	ref, _ := p.Locate(testID)
	b.SetBytes(ref.Size)
	b.ReportAllocs()
	for b.Loop() {
		s, err := p.Read(ref)
		if err != nil || len(s.Turns) != 1000 {
			b.Fatal(err)
		}
		_ = s.Close()
	}
}
