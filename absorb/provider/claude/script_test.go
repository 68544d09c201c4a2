package claude

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

const scriptID = "aaaaaaaa-aaaa-4aaa-8aaa-aaaaaaaaaaaa"

// object is a record or a block. Its keys are written in alphabetical order,
// which is not the order of the samples.
type object = map[string]any

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// treeRecord makes a record of the tree. at is "parent>uuid", or only the uuid for a root.
func treeRecord(kind, at string, fields ...object) string {
	r := object{"type": kind, "uuid": at, "parentUuid": nil, "cwd": "/p", "timestamp": "2026-01-02T03:04:05.000Z"}
	if parent, uuid, found := strings.Cut(at, ">"); found {
		r["parentUuid"], r["uuid"] = parent, uuid
	}
	for _, more := range fields {
		maps.Copy(r, more)
	}
	return encode(r)
}

func user(at string, content any, fields ...object) string {
	return treeRecord("user", at, append(fields, object{"message": object{"role": "user", "content": content}})...)
}

func assistant(at, messageID string, blocks ...object) string {
	return treeRecord("assistant", at, object{"message": object{"id": messageID, "model": "m", "content": blocks}})
}

func says(at, words string) string { return assistant(at, "msg"+at, text(words)) }
func text(words string) object     { return object{"type": "text", "text": words} }

func use(id, name string, input any) object {
	return object{"type": "tool_use", "id": id, "name": name, "input": input}
}

func result(at, id string, content any, fields ...object) string {
	return user(at, []object{{"type": "tool_result", "tool_use_id": id, "content": content}}, fields...)
}

func failure(at, id, content string, fields ...object) string {
	return user(at, []object{{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": true}},
		fields...)
}

func attached(at string, attachment object) string {
	return treeRecord("attachment", at, object{"attachment": attachment})
}

func queueOp(operation, content string, fields ...object) string {
	r := object{"type": "queue-operation", "operation": operation, "timestamp": "2026-01-02T03:04:00.000Z"}
	if content != "" {
		r["content"] = content
	}
	for _, more := range fields {
		maps.Copy(r, more)
	}
	return encode(r)
}

// store is a home with one project.
type store struct {
	*Provider
	t       testing.TB
	project string
}

func newStore(t testing.TB) store {
	p := New(host.At(t.TempDir())).(*Provider)
	return store{p, t, filepath.Join(p.projects(), "-p")}
}

func (s store) write(name string, lines ...string) string {
	s.t.Helper()
	path := filepath.Join(s.project, name)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(s.t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return path
}

func (s store) ref(lines ...string) provider.Ref {
	s.t.Helper()
	s.write(scriptID+extension, lines...)
	ref, _ := s.Locate(scriptID)
	return ref
}

// read also checks what holds for any session, and that Header agrees.
func (s store) read(lines ...string) *session.Session {
	s.t.Helper()
	header, err := s.Header(s.ref(lines...))
	must(s.t, err)
	got := providertest.Read(s.t, s.Provider, scriptID)
	providertest.Check(s.t, got)
	equal(s.t, "Header beside Read", header, got.Header)
	return got
}

func readLines(t testing.TB, lines ...string) *session.Session {
	t.Helper()
	return newStore(t).read(lines...)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	providertest.Equal(t, what, got, want)
}

func hasOutline(t testing.TB, s *session.Session, want ...string) {
	t.Helper()
	equal(t, "outline", providertest.Outline(s.Turns), want)
}

func calls(s *session.Session) (all []session.Call) {
	for _, turn := range s.Turns {
		all = append(all, turn.Calls...)
	}
	return all
}

func shellRuns(s *session.Session) (runs []string) {
	for _, run := range s.Shell {
		runs = append(runs, fmt.Sprintf("%d %s %s: %s", run.After, run.Subject, run.Status, run.Output.Text()))
	}
	return runs
}
