package codex_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func TestOneBadLineCostsNothingElse(t *testing.T) {
	for name, test := range map[string]struct{ line, warning string }{
		"not JSON":         {"garbage", "1 damaged"},
		"not an object":    {`["a"]`, "1 damaged"},
		"cut in a message": {typed("lost {} words")[:len(typed("lost {} words"))-9], "1 damaged"},
		"cut in an output": {strings.TrimSuffix(output("1", "a {}"), `"}}`), "1 damaged"},
		"NUL bytes":        {"\x00\x00\x00", "1 damaged"},
		"deep nesting":     {line("future", `"a":`+strings.Repeat("[", 1_000_000)), "1 damaged"},
		"unknown record":   {line("future", `"type":"message","role":"user","content":"no"`), ""},
		"unknown item":     {item("Future", `,"content":[{"text":"no"}]`), ""},
		"wrong types":      {line("response_item", `"type":"message","role":7,"content":{"text":[]},"id":[]`), ""},
		"null payload":     {`{"type":"event_msg","payload":null}`, ""},
		"20 MB unknown":    {line("future", `"a":`+quote(strings.Repeat("x", 20<<20))), ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := readLines(t, typed("one"), said("1"), test.line, typed("two"))
			wantOutline(t, s, "user: one", "assistant: 1", "user: two")
			if test.warning != "" {
				wantWarning(t, s, test.warning)
			} else {
				providertest.Equal(t, "warnings", s.Warnings, nil)
			}
		})
	}
}

func TestEveryCutOfTheLastLine(t *testing.T) {
	s := newStore(t)
	for _, last := range []string{said(`a "}" b`), output("1", `{"output":"}"}`), custom("2", "apply_patch", "}}")} {
		for cut := 1; cut < len(last)-len("}}"); cut++ {
			s.put(s.rolloutPath("a"),
				strings.Join([]string{meta("a", ""), typed("go"), function("1", "f", "{}"), last[:cut]}, "\n"))
			read := s.read("a")
			wantOutline(t, read, "user: go", "assistant: [f unanswered]")
			providertest.Equal(t, "warnings", read.Warnings, nil)
			must(t, read.Close())
		}
	}
}

func TestHugeOutputStaysWhole(t *testing.T) {
	huge := strings.Repeat("a \"line\"\n", 20<<20/9)
	s := readLines(t, typed("one"), function("1", "f", "{}"), output("1", huge), typed("two"))
	wantOutline(t, s, "user: one", "assistant: [f ok]", "user: two")
	if got := calls(s)[0].Output.Text(); got != huge {
		t.Errorf("the output has %d bytes, want %d", len(got), len(huge))
	}
}

func TestInvalidUTF8(t *testing.T) {
	lines := []string{
		typed("caf@"), function("@", "f@", `{"path":"@"}`), output("@", "@"), added("@", "/p/@"),
		custom("2", "exec", `tools.exec_command({cmd:"@"})`),
	}
	s := readLines(t, strings.ReplaceAll(strings.Join(lines, "\n"), "@", "\xe9"))
	wantOutline(t, s, "user: caf\ufffd", "assistant: [f\ufffd ok]", "assistant: [exec_command unanswered]")
}

func TestDamagedFirstLine(t *testing.T) {
	s := newStore(t)
	s.write("a", meta("a", "")[:60], line("turn_context", `"cwd":"/q"`), typed("go"))
	read := s.read("a")
	providertest.Facts{Cwd: "/q", Prompts: []string{"go"}}.Check(t, read)
	wantWarning(t, read, "1 damaged")
}

func TestNoTurnsIsNeverSilent(t *testing.T) {
	wantWarning(t, readLines(t), "holds no messages")
	wantWarning(t, readLines(t, line("conversation_v9", `"text":"hello"`)), "holds no messages")
	s := newStore(t)
	s.put(s.rolloutPath("empty"), "")
	wantWarning(t, s.read("empty"), "holds no messages")
}

func TestBadCompression(t *testing.T) {
	var bomb bytes.Buffer
	encoder, err := zstd.NewWriter(&bomb, zstd.WithEncoderLevel(zstd.SpeedFastest))
	must(t, err)
	_, err = encoder.Write(make([]byte, 64<<20))
	must(t, err)
	must(t, encoder.Close())

	s := newStore(t)
	for id, content := range map[string]string{"bomb": bomb.String(), "junk": "not zstd at all"} {
		s.put(s.rolloutPath(id)+".zst", content)
		ref, _ := s.Locate(id)
		_, headerErr := s.Header(ref)
		_, readErr := s.Read(ref)
		for _, err := range []error{headerErr, readErr} {
			if err == nil || !strings.Contains(err.Error(), ref.Path) {
				t.Errorf("%s: the error is %v", id, err)
			}
		}
	}
}

// Records in an order that Codex would never write must still make a sound
// session.
func TestRecordsInAnyOrder(t *testing.T) {
	const answer = "<send_user_message_question_reply>[{\"question\":\"q\"," +
		"\"answer\":\"a\"}]</send_user_message_question_reply>"
	records := rapid.SliceOfN(rapid.SampledFrom([]string{
		typed("a"), typed("b"), message("user", "a"), said("c"), message("assistant", "c"),
		line("compacted", `"message":"c"`),
		event("task_started", ""), event("task_complete", ""), event("turn_aborted", ""),
		event("thread_rolled_back", `,"num_turns":1`),
		line("turn_context", `"cwd":"/q"`), line("response_item", `"type":"reasoning"`),
		message("developer", session.QuoteNotice),
		custom("1", "exec", `tools.update_plan({step:"s"}); tools.exec_command({cmd:"x"})`),
		scriptOutput("1", "completed", ""), output("1", "aborted"),
		function("2", "exec_command", `{"cmd":"x"}`), output("2", "Process running with session ID 7\nOutput:\n"),
		ran("2", "x", 1, "y"), ran("e", "x", 0, "y"),
		function("3", "write_stdin", `{"session_id":7}`), output("3", "Exit code: 1\nOutput:\n"),
		custom("4", "apply_patch", patchAdding("a")), added("4", "/p/a"),
		function("5", "spawn_agent", "{}"),
		item("SubAgentActivity", `,"id":"5","agent_thread_id":"a","agent_path":"/root/x"`),
		line("response_item",
			`"type":"agent_message","author":"/root/x","content":[{"text":"FINAL_ANSWER\nPayload:\ndone"}]`),
		function("6", "request_user_input_async", "{}"), typed(answer), message("user", answer),
	}), 30, 40)
	s := newStore(t)
	for seed := 0; seed < 60 && !t.Failed(); seed++ {
		lines := records.Example(seed)
		s.write("a", append([]string{meta("a", "")}, lines...)...)
		providertest.Check(t, providertest.Read(t, s.Provider, "a"))
		if t.Failed() {
			t.Log(strings.Join(lines, "\n"))
		}
	}
}

func FuzzRead(f *testing.F) {
	samples, err := filepath.Glob("testdata/legacy-home/.codex/sessions/*/*/*/*c61ec519*")
	must(f, err)
	bare, err := os.ReadFile(samples[0])
	must(f, err)
	f.Add(bare)
	for _, lines := range [][]string{
		{
			message("user", "a"), typed("a"), said("b"), message("assistant", "b"), line("compacted", `"message":"b"`),
			typed("c"), event("thread_rolled_back", `,"num_turns":1`),
		},
		{
			event("task_started", ""), typed("a"),
			custom("1", "exec", "tools.update_plan({plan:[{step:'\\u00e9'}]}); tools.exec_command({cmd:`x`})"),
			ran("2", "x", 1, "y"), scriptOutput("1", "failed", "z"), typed("b"),
		},
		{
			typed("a"), custom("1", "apply_patch", patchAdding("a")), added("1", "/p/a"),
			output("1", `{"output":"","metadata":{"exit_code":0}}`), spawnOf("2", "a"), event("turn_aborted", ""),
			typed("b"),
		},
		{
			typed("a"), function("1", "request_user_input", `{"questions":[{"id":"q"}]}`),
			output("1", `{"answers":{"q":{"answers":["b"]}}}`),
			event("user_message", `,"images":["data:image/png;base64,AA"]`),
		},
	} {
		f.Add([]byte(strings.Join(append([]string{meta("a", "")}, lines...), "\n") + "\n"))
	}
	s := newStore(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		s := store{s.Provider, t, s.home}
		s.put(s.rolloutPath("a"), string(data))
		ref, _ := s.Locate("a")
		read, err := s.Read(ref)
		if err != nil {
			return
		}
		providertest.Check(t, read)
		must(t, read.Close())
		s.header("a")
	})
}

func TestARecordAfterATornOneIsRead(t *testing.T) {
	usage := event("token_count", `,"info":{"total":{"input_tokens":12}},"rate_limits":null`)
	for _, torn := range []string{usage, output("1", `{"a":"}"}`)} {
		for cut := len(`{"timestamp":`); cut <= len(torn); cut++ {
			s := readLines(t, typed("one"), said("1"), torn[:cut]+typed("two"))
			wantOutline(t, s, "user: one", "assistant: 1", "user: two")
			wantWarning(t, s, "1 damaged")
			must(t, s.Close())
		}
	}
}
