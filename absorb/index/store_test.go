package index

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-faster/jx"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

// record is a line of the tests' own transcript format: one turn, with at most one call.
type record struct {
	Role    session.Role    `json:"role,omitempty"`
	Text    string          `json:"text,omitempty"`
	Command string          `json:"command,omitempty"`
	Input   json.RawMessage `json:"input,omitempty"`
	Output  string          `json:"output,omitempty"`
	// Inline keeps the output in memory, as a database's reader does.
	Inline bool            `json:"inline,omitempty"`
	Detail *session.Detail `json:"detail,omitempty"`
	// Rewind abandons that many turns. With neither it nor a role, the user ran Command.
	Rewind int `json:"rewind,omitempty"`
}

func user(text string) record      { return record{Role: session.User, Text: text} }
func assistant(text string) record { return record{Role: session.Assistant, Text: text} }

func ran(command, output string) record {
	return record{Role: session.Assistant, Command: command, Output: output + strings.Repeat("\n.", smallOutput)}
}

// store is a folder of such transcripts, and their provider.
type store struct {
	provider.Provider
	t          testing.TB
	dir, cache string
	clock      time.Time
	revision   int
	bytesRead  atomic.Int64
}

var start = time.Date(2026, time.May, 1, 9, 0, 0, 0, time.UTC)

func newStore(t testing.TB) *store {
	return &store{t: t, dir: t.TempDir(), cache: filepath.Join(t.TempDir(), "cache"), clock: start}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *store) add(id string, records ...record) {
	path := filepath.Join(s.dir, id)
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	must(s.t, err)
	for _, r := range records {
		must(s.t, json.NewEncoder(file).Encode(r))
	}
	must(s.t, file.Close())
	s.clock = s.clock.Add(time.Minute)
	must(s.t, os.Chtimes(path, s.clock, s.clock))
}

func (s *store) remove(id string) { must(s.t, os.Remove(filepath.Join(s.dir, id))) }

func (s *store) Files(ref provider.Ref) []string { return []string{ref.Path} }

func (s *store) CLI() provider.CLI { return provider.CLI{Source: "test", Revision: s.revision} }

func (s *store) Read(ref provider.Ref) (*session.Session, error) {
	file, err := jsonl.Open(ref.Path)
	if err != nil {
		return nil, err
	}
	s.bytesRead.Add(file.Size())
	read := &session.Session{Header: session.Header{Key: ref.Key, Path: ref.Path}}
	read.Closers = append(read.Closers, file)
	for line := range file.Lines(0, file.Size()) {
		var r record
		if err := json.Unmarshal(line.Data, &r); err != nil {
			return nil, errors.Join(err, file.Close())
		}
		call := session.Call{
			Name: "run", Kind: session.CommandTool, Status: session.Succeeded, Subject: r.Command, Detail: r.Detail,
			Input: session.Inline(string(r.Input)), Output: session.Inline(r.Output),
		}
		_ = jx.DecodeBytes(line.Data).Obj(func(d *jx.Decoder, key string) error {
			raw, err := d.Raw()
			if key == "output" && !r.Inline {
				call.Output = file.Texts().Payload(line, raw)
			}
			return err
		})
		number := len(read.Turns) + 1
		switch {
		case r.Rewind > 0:
			read.Turns = read.Turns[:max(0, len(read.Turns)-r.Rewind)]
			read.Shell = nil
		case r.Role == "":
			read.Shell = append(read.Shell, session.ShellRun{After: number - 1, Call: call})
		default:
			turn := session.Turn{Number: number, ID: fmt.Sprint(ref.ID, line.Offset), Role: r.Role, Text: r.Text}
			turn.Time = start.Add(time.Duration(number) * time.Second)
			if r.Command != "" {
				turn.Calls = []session.Call{call}
			}
			read.Turns = append(read.Turns, turn)
		}
	}
	return read, nil
}

func (s *store) index() Index {
	x := Index{Dir: s.cache, Listed: map[session.Source]bool{"test": true}}
	files, err := os.ReadDir(s.dir)
	must(s.t, err)
	for _, file := range files {
		info, err := file.Info()
		must(s.t, err)
		id, _, isCopy := strings.Cut(file.Name(), ".")
		ref := provider.Ref{Key: key(id), Path: filepath.Join(s.dir, file.Name()), Superseded: isCopy}
		ref.Size, ref.ModTime = info.Size(), info.ModTime()
		x.Transcripts = append(x.Transcripts, NewTranscript(&ref, s))
	}
	return x
}

func key(id string) session.Key { return session.Key{Source: "test", ID: id} }

func request(t testing.TB, query string) Request {
	q, err := rank.Parse(query, start)
	must(t, err)
	return Request{Query: q, Limit: 50, Excerpt: 100, Masker: redact.New()}
}

func hitsOf(t testing.TB, x Index, r Request) []Hit {
	t.Helper()
	hits, err := x.Search(t.Context(), x.Transcripts, r)
	must(t, err)
	return hits
}

// places lists hits as "session:turn".
func places(hits []Hit) string {
	var list []string
	for _, hit := range hits {
		list = append(list, fmt.Sprintf("%s:%d", hit.ID, hit.Turn))
	}
	return strings.Join(list, " ")
}

// want searches twice with the index, so that it is up to date the second time, and once
// without. It returns the bytes of transcript that the second search read.
func (s *store) want(query, expected string) (bytesRead int64) {
	s.t.Helper()
	x := s.index()
	first := hitsOf(s.t, x, request(s.t, query))
	if got := places(first); got != expected {
		s.t.Errorf("%s gives %q, want %q", query, got, expected)
	}
	s.bytesRead.Store(0)
	second := hitsOf(s.t, x, request(s.t, query))
	bytesRead = s.bytesRead.Load()
	x.Dir = ""
	scanned := hitsOf(s.t, x, request(s.t, query))
	if !reflect.DeepEqual(first, scanned) || !reflect.DeepEqual(second, scanned) {
		s.t.Errorf("%s gives\n%v\nand then\n%v\nbut without an index\n%v", query, first, second, scanned)
	}
	return bytesRead
}
