package codex_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider/codex"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

// store is a scratch home in which a test writes rollouts of its own.
type store struct {
	*codex.Provider
	t    testing.TB
	home string
}

func newStore(t testing.TB, samples ...string) store {
	home := providertest.Home(t, samples...)
	p := codex.New(host.At(home))
	p.SystemDir = filepath.Join(home, "etc")
	return store{p, t, home}
}

func (s store) path(elements ...string) string {
	return filepath.Join(s.home, ".codex", filepath.Join(elements...))
}

// rolloutPath takes a thread's id, or "thread_rollout".
func (s store) rolloutPath(name string) string {
	return s.path("sessions/2025/03/01", "rollout-2025-03-01T10-00-00-"+name+".jsonl")
}

func (s store) put(path, content string) {
	s.t.Helper()
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(s.t, os.WriteFile(path, []byte(content), 0o600))
}

func (s store) write(name string, lines ...string) {
	s.t.Helper()
	s.put(s.rolloutPath(name), strings.Join(lines, "\n")+"\n")
}

// read also checks what holds for any session, and that Header agrees with it.
func (s store) read(id string) *session.Session {
	s.t.Helper()
	read := providertest.Read(s.t, s.Provider, id)
	providertest.Check(s.t, read)
	providertest.Equal(s.t, "Header beside Read", *s.header(id), read.Header)
	return read
}

func (s store) header(id string) *session.Header {
	s.t.Helper()
	ref, ok := s.Locate(id)
	if !ok {
		s.t.Fatalf("Locate(%q) found nothing", id)
	}
	header, err := s.Header(ref)
	must(s.t, err)
	return &header
}

// readLines reads a legacy thread that consists of the lines.
func readLines(t testing.TB, lines ...string) *session.Session {
	t.Helper()
	s := newStore(t)
	s.write("a", append([]string{meta("a", "")}, lines...)...)
	return s.read("a")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantOutline(t testing.TB, s *session.Session, want ...string) {
	t.Helper()
	providertest.Equal(t, "outline", providertest.Outline(s.Turns), want)
}

func wantWarning(t testing.TB, s *session.Session, words string) {
	t.Helper()
	if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], words) {
		t.Errorf("warnings = %q, want one with %q", s.Warnings, words)
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func line(kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":"2025-03-01T10:00:00.000Z","type":%q,"payload":{%s}}`, kind, payload)
}

// numbered gives lines the ordinals of a paginated file.
func numbered(first int, lines ...string) []string {
	for i, line := range lines {
		lines[i] = strings.Replace(line, `,"type"`, fmt.Sprintf(`,"ordinal":%d,"type"`, first+i), 1)
	}
	return lines
}

func meta(id, more string) string {
	return line("session_meta", fmt.Sprintf(`"id":%q,"cwd":"/p"%s`, id, more))
}

const paginated = `,"history_mode":"paginated"`

func basedOn(rollout string, end int) string {
	return fmt.Sprintf(`%s,"history_base":{"thread_id":%q,"end_ordinal_exclusive":%d}`, paginated, rollout, end)
}

func event(kind, more string) string {
	return line("event_msg", fmt.Sprintf(`"type":%q%s`, kind, more))
}

func item(kind, more string) string {
	return event("item_completed", fmt.Sprintf(`,"item":{"type":%q%s}`, kind, more))
}

func message(role string, blocks ...string) string {
	for i, text := range blocks {
		blocks[i] = `{"type":"input_text","text":` + quote(text) + `}`
	}
	return line("response_item",
		fmt.Sprintf(`"type":"message","role":%q,"content":[%s]`, role, strings.Join(blocks, ",")))
}

func typed(text string) string { return event("user_message", `,"message":`+quote(text)) }
func said(text string) string  { return event("agent_message", `,"message":`+quote(text)) }

func function(id, name, arguments string) string {
	return line("response_item",
		fmt.Sprintf(`"type":"function_call","name":%q,"arguments":%s,"call_id":%q`, name, quote(arguments), id))
}

func custom(id, name, input string) string {
	return line("response_item",
		fmt.Sprintf(`"type":"custom_tool_call","call_id":%q,"name":%q,"input":%s`, id, name, quote(input)))
}

func output(id, text string) string {
	return line("response_item", fmt.Sprintf(`"type":"function_call_output","call_id":%q,"output":%s`, id, quote(text)))
}

func scriptOutput(id, state, text string) string {
	return line("response_item",
		fmt.Sprintf(`"type":"custom_tool_call_output","call_id":%q,"output":[{"type":"input_text",`+
			`"text":%s},{"type":"input_text","text":%s}]`,
			id, quote("Script "+state+"\nWall time 0.1 seconds\nOutput:\n"), quote(text)))
}

func ran(id, command string, exit int, output string) string {
	return item("CommandExecution",
		fmt.Sprintf(`,"id":%q,"command":["/bin/bash","-lc",%s],"cwd":"file:///p","source":"agent",`+
			`"status":"completed","aggregated_output":%s,"exit_code":%d`,
			id, quote(command), quote(output), exit))
}

func added(id, path string) string {
	return item("FileChange",
		fmt.Sprintf(`,"id":%q,"changes":{%q:{"type":"add","content":"x\n"}},"status":"completed"`, id, path))
}

func patchAdding(path string) string {
	return "*** Begin Patch\n*** Add File: " + path + "\n+x\n*** End Patch"
}

func calls(s *session.Session) (all []session.Call) {
	for _, turn := range s.Turns {
		all = append(all, turn.Calls...)
	}
	return all
}

// describe gives each call as "kind status subject".
func describe(calls []session.Call) (lines []string) {
	for _, call := range calls {
		lines = append(lines,
			strings.TrimSpace(fmt.Sprint(call.Kind, " ", call.Status, " ", filepath.ToSlash(call.Subject))))
	}
	return lines
}
