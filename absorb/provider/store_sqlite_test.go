package provider_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/sqlite"
)

// keyValues is a database of two sessions, a and b, each with a row of padding.
type keyValues struct {
	t    *testing.T
	env  host.Env
	path string
	db   *sql.DB
	age  time.Duration
}

func newKeyValues(t *testing.T, padding int) *keyValues {
	k := &keyValues{t: t, env: host.At(t.TempDir()), age: time.Hour}
	k.path = filepath.Join(k.env.Home, "state.db")
	var err error
	if k.db, err = sqlite.Open(k.path, time.Second, "synchronous(off)"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = k.db.Close() })
	k.exec(`CREATE TABLE kv (id, changed, value);
		INSERT INTO kv VALUES ('a', 1, ?1), ('b', 1, ?1), ('a', 1, NULL), ('b', 1, json_quote(hex(zeroblob(?2))))`,
		line("user", "hunter22"), padding/2)
	return k
}

// exec also dates the write back, since nothing is remembered of a database that was written just now.
func (k *keyValues) exec(statement string, args ...any) {
	k.t.Helper()
	if _, err := k.db.Exec(statement, args...); err != nil {
		k.t.Fatal(err)
	}
	k.age -= time.Minute
	if err := os.Chtimes(k.path, time.Time{}, time.Now().Add(-k.age)); err != nil {
		k.t.Fatal(err)
	}
}

func (k *keyValues) provider() *provider.Base {
	return provider.New(&provider.CLI{Source: "test", Store: provider.SQLite{
		Paths:   func(*provider.Base) []string { return []string{k.path} },
		Tables:  []string{"kv"},
		List:    "SELECT id, max(changed), '' FROM kv WHERE ?1 IN (id, '') GROUP BY id",
		Content: "SELECT value FROM kv WHERE id = ?1",
		Read: func(r *provider.Reader) error {
			for _, record := range r.Rows("SELECT id, value FROM kv WHERE id = ?", r.ID) {
				addRecord(r, record)
			}
			return nil
		},
	}}, k.env)
}

// changedBy runs a statement, and names the sessions that a search would read again.
func (k *keyValues) changedBy(statement string) (ids string) {
	k.t.Helper()
	before := providertest.ScanContent(k.t, k.provider())
	k.exec(statement)
	after := providertest.ScanContent(k.t, k.provider())
	if len(after) != 2 {
		k.t.Fatalf("the scan found %v", after)
	}
	for i, ref := range after {
		if ref != before[i] {
			ids += ref.ID
		}
	}
	return ids
}

const (
	scrubA  = "UPDATE kv SET value = replace(value, 'hunter22', '********') WHERE id = 'a';"
	extendB = "INSERT INTO kv SELECT 'b', max(changed) + 1, '{}' FROM kv;"
)

func TestAnUpdateInPlaceChangesOnlyItsSession(t *testing.T) {
	k := newKeyValues(t, 0)
	providertest.Equal(t, "the CLI's own write", k.changedBy(extendB), "b")
	providertest.Equal(t, "another table", k.changedBy("CREATE TABLE other (x)"), "")
	providertest.Equal(t, "an update beside the CLI's own write", k.changedBy(scrubA+extendB), "ab")
	s := providertest.Read(t, k.provider(), "a")
	providertest.Equal(
		t,
		"session",
		[]any{providertest.Outline(s.Turns), len(s.Warnings)},
		[]any{[]string{"user: ********"}, 0},
	)
}

func TestAnUpdateInALargeDatabaseIsNoticedWhileItsCLIWrites(t *testing.T) {
	k := newKeyValues(t, 33<<20)
	providertest.Equal(t, "changed sessions", k.changedBy(scrubA+extendB), "ab")
}

func TestAnUnchangedDatabaseIsNotQueried(t *testing.T) {
	k := newKeyValues(t, 0)
	want := providertest.ScanContent(k.t, k.provider())
	k.db.SetMaxOpenConns(1)
	if _, err := k.db.Exec("BEGIN EXCLUSIVE"); err != nil {
		t.Fatal(err)
	}
	got := providertest.ScanContent(k.t, k.provider())
	providertest.Equal(t, "the scan of a locked database", []any{got, len(got)}, []any{want, 2})
}
