package index

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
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

func (s *store) Read(ref provider.Ref) (*session.Session, error) { return s.read(ref, 1, 0) }

func (s *store) ReadTail(ref provider.Ref, from session.Checkpoint) (*session.Session, error) {
	var offset int64
	var sum uint64
	_, _ = fmt.Sscan(from.Cursor, &offset, &sum)
	if data, _ := os.ReadFile(ref.Path); offset > int64(len(data)) || digest(string(data[:offset])) != sum {
		return nil, provider.ErrRewritten
	}
	return s.read(ref, from.Turn, offset)
}

// read puts the checkpoint at the last prompt.
func (s *store) read(ref provider.Ref, first int, offset int64) (*session.Session, error) {
	file, err := jsonl.Open(ref.Path)
	if err != nil {
		return nil, err
	}
	s.bytesRead.Add(file.Size() - offset)
	read := &session.Session{Header: session.Header{Key: ref.Key, Path: ref.Path}}
	read.Closers = append(read.Closers, file)
	for line := range file.Lines(offset, file.Size()) {
		var r record
		if err := json.Unmarshal(line.Data, &r); err != nil {
			return nil, err
		}
		call := session.Call{Name: "run", Kind: session.CommandTool, Status: session.Succeeded, Subject: r.Command, Detail: r.Detail,
			Input: session.Inline(string(r.Input)), Output: session.Inline(r.Output)}
		_ = jx.DecodeBytes(line.Data).Obj(func(d *jx.Decoder, key string) error {
			raw, err := d.Raw()
			if key == "output" && !r.Inline {
				call.Output = file.Texts().Payload(line, raw)
			}
			return err
		})
		number := first + len(read.Turns)
		switch {
		case r.Rewind > 0 && offset > 0:
			_ = file.Close()
			return nil, provider.ErrRewritten
		case r.Rewind > 0:
			read.Turns, read.Checkpoint, read.Shell = read.Turns[:max(0, len(read.Turns)-r.Rewind)], session.Checkpoint{}, nil
		case r.Role == "":
			read.Shell = append(read.Shell, session.ShellRun{After: number - 1, Call: call})
		default:
			turn := session.Turn{Number: number, ID: fmt.Sprint(ref.ID, line.Offset), Role: r.Role, Text: r.Text, Time: start.Add(time.Duration(number) * time.Second)}
			if r.Command != "" {
				turn.Calls = []session.Call{call}
			}
			if read.Turns = append(read.Turns, turn); r.Role == session.User {
				read.Checkpoint = session.Checkpoint{Turn: number, Cursor: fmt.Sprint(line.Offset, digest(string(file.Bytes(nil, 0, int(line.Offset)))))}
			}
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
		ref := provider.Ref{Key: key(file.Name()), Path: filepath.Join(s.dir, file.Name()), Size: info.Size(), ModTime: info.ModTime()}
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

// want searches with the index and without, and returns the bytes that the former read.
func (s *store) want(query, expected string) (bytesRead int64) {
	s.t.Helper()
	x := s.index()
	s.bytesRead.Store(0)
	if got := places(hitsOf(s.t, x, request(s.t, query))); got != expected {
		s.t.Errorf("%s gives %q, want %q", query, got, expected)
	}
	bytesRead, x.Dir = s.bytesRead.Load(), ""
	if got := places(hitsOf(s.t, x, request(s.t, query))); got != expected {
		s.t.Errorf("without an index, %s gives %q, want %q", query, got, expected)
	}
	return bytesRead
}
