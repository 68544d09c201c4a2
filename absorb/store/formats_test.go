package store

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"session-absorb/absorb/session"
)

// folderWith returns a new folder whose store is a copy of a fixture.
func folderWith(t *testing.T, fixture string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "store.db"), must(os.ReadFile(fixture)), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func version1Handoff() Handoff {
	return Handoff{
		ID: 1, CreatedAt: sent, Source: one.Source, SessionID: one.ID, Cwd: "/home/dev/trade-mirror-sync",
		Title:  "Orders ½",
		Target: Target{CLI: other.Source, Cwd: "/home/dev", Session: other.ID},
		Notes: Notes{Done: []string{"API"}, Pending: []string{"a\nb", "🎉"}, Blocked: []string{"key"},
			Derived: []string{"pending"}},
		RequireAck: true, BriefPath: "/home/dev/brief.md",
		Ack: &Ack{Key: other, At: sent.Add(time.Hour), Note: "on it"},
	}
}

// testdata/store-v1.db uses every table of format 1. It never changes.
func TestFormat1OpensWhole(t *testing.T) {
	dir := folderWith(t, "testdata/store-v1.db")
	readOnly := must(OpenReadOnly(dir))
	defer readOnly.Close()
	checkFormat1(t, readOnly)
	if !bytes.Equal(must(os.ReadFile(readOnly.Path)), must(os.ReadFile("testdata/store-v1.db"))) {
		t.Error("reading changed the store")
	}

	s := open(t, dir)
	checkFormat1(t, s)
	if !must(s.HasImported("earlier")) {
		t.Error("the import was forgotten")
	}
	aliases := must(s.Assign(Record{Key: session.Key{ID: "new"}, Cwd: "trade mirror sync"}))
	if aliases[0] != "TMS03" {
		t.Errorf("the counter gave %s", aliases)
	}
}

func checkFormat1(t *testing.T, s *Store) {
	t.Helper()
	byOldCode, _, _ := s.ByAlias("tms01")
	menu, _, _ := s.LastMenu("caller")
	mark, _, _ := s.Mark("caller", one)
	for _, c := range []struct{ got, want any }{
		{byOldCode, Record{Key: one, Alias: "AUTH", Cwd: "/home/dev/trade-mirror-sync", Title: "Login"}},
		{must(s.Records(other))[other], Record{Key: other, Alias: "TMS02", Cwd: "/home/dev/trade-mirror-sync",
			Origin: one}},
		{must(s.Handoffs()), []Handoff{version1Handoff()}},
		{must(s.Brief(1)), "# The brief\n"},
		{menu, Menu{1, []session.Key{other, one}}},
		{mark, Mark{"turn", 7, 9}},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("got %+v, want %+v", c.got, c.want)
		}
	}
}

// testdata/store-v2.db is store-v1.db, migrated, with rows in all that format 2 added. It never changes.
func TestFormat2OpensWhole(t *testing.T) {
	s := open(t, folderWith(t, "testdata/store-v2.db"))
	third := session.Key{Source: "gemini", ID: "third"}
	later := sent.Add(time.Hour)
	superseded := Handoff{
		ID: 2, CreatedAt: sent, Source: other.Source, SessionID: other.ID, Cwd: "/home/dev/shop", Title: "Cart",
		Target: Target{Cwd: "/home/dev/shop"}, Notes: Notes{Pending: []string{"tax"}}, SupersededBy: 3,
	}
	withdrawn := Handoff{
		ID: 4, CreatedAt: sent, Source: third.Source, SessionID: third.ID, Cwd: "/home/dev/shop", Title: "Docs",
		Target: Target{Cwd: "/home/dev/blog", CwdGiven: true}, WithdrawnAt: later,
	}
	byOldCode, _, _ := s.ByAlias("tms01")
	first, _, _ := s.Handoff(1)
	second, _, _ := s.Handoff(2)
	fourth, _, _ := s.Handoff(4)
	lastRead, _, _ := s.LastRead("caller")
	switched, _, _ := s.Switch(one)
	for _, c := range []struct{ got, want any }{
		{byOldCode.Alias, "AUTH"},
		{first, version1Handoff()},
		{second, superseded},
		{fourth, withdrawn},
		{must(s.Brief(3)), "# The newer brief\n"},
		{lastRead, int64(3)},
		{switched, Switch{To: other, Handoff: 1}},
		{must(s.FirstNotice(one, "topic")), false},
		{must(s.StartInTab(session.Key{Source: one.Source, ID: "next"}, "tab")), one},
		{must(s.Links()), []Link{{third, other, Briefed, later}, {other, one, Copied, time.Time{}}}},
		{must(s.Folders()), []Folder{{"/home/dev/shop", "identity", "project"}}},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("got %+v, want %+v", c.got, c.want)
		}
	}
}
