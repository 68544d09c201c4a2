package opencode

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
	"session-absorb/absorb/sqlite"
)

const testID = "ses_test"

// fixture is a real database, to which a test adds the messages of one session.
type fixture struct {
	*Provider
	t     testing.TB
	db    *sql.DB
	path  string
	clock int
}

func sampleStore(t testing.TB, env host.Env) *fixture {
	t.Helper()
	if err := providertest.CopyHome(env.Home, "testdata/home"); err != nil {
		t.Fatal(err)
	}
	p := New(env)
	s := &fixture{Provider: p, t: t, path: filepath.Join(p.Home, mainDatabase)}
	var err error
	if s.db, err = sqlite.Open(s.path, time.Second, "synchronous(off)", "foreign_keys(1)"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.db.Close() })
	s.exec("PRAGMA journal_mode = wal")
	return s
}

func emptyStore(t testing.TB, env host.Env) *fixture {
	t.Helper()
	s := sampleStore(t, env)
	s.exec("DELETE FROM session")
	return s
}

func sessionStore(t testing.TB, vars ...string) *fixture {
	t.Helper()
	s := emptyStore(t, host.At(t.TempDir(), vars...))
	s.exec(`INSERT INTO session (id, project_id, slug, directory, title, version, time_created, time_updated)
		SELECT ?, id, 'test', ?, 'New session - 2027-01-01T23:17:07.789Z', '1', 1, 1 FROM project`, testID, shop)
	return s
}

func (s *fixture) exec(statement string, args ...any) {
	s.t.Helper()
	if _, err := s.db.Exec(statement, args...); err != nil {
		s.t.Fatal(err)
	}
}

func (s *fixture) value(query string, args ...any) (value string) {
	s.t.Helper()
	if err := s.db.QueryRow(query, args...).Scan(&value); err != nil {
		s.t.Fatal(err)
	}
	return value
}

// add stores a message and returns its id. Those of its parts end in _0, _1 and so on.
func (s *fixture) add(data string, parts ...string) string {
	s.t.Helper()
	s.clock++
	id := fmt.Sprintf("msg_%06d", s.clock)
	s.exec(insertInto("message", messageColumns), id, testID, s.clock, s.clock, data)
	for i, part := range parts {
		s.exec(insertInto("part", partColumns), fmt.Sprint(id, "_", i), id, testID, s.clock, s.clock, part)
	}
	return id
}

const (
	prompt = `{"role":"user"}`
	reply  = `{"role":"assistant","finish":"stop"}`
)

func text(words string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, words) }

func tool(name, state string) string {
	return fmt.Sprintf(`{"type":"tool","tool":%q,"callID":"c","state":{%s}}`, name, state)
}

// read also checks what holds for every session, and that its header agrees.
func (s *fixture) read() *session.Session {
	s.t.Helper()
	read := providertest.Read(s.t, s.Provider, testID)
	providertest.Check(s.t, read)
	ref, _ := s.Locate(testID)
	header, err := s.Header(ref)
	if err != nil {
		s.t.Fatal(err)
	}
	providertest.Equal(s.t, "header", header, read.Header)
	return read
}

func (s *fixture) wantOutline(want ...string) *session.Session {
	s.t.Helper()
	read := s.read()
	providertest.Equal(s.t, "outline", providertest.Outline(read.Turns), want)
	return read
}
