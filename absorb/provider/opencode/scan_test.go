package opencode

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider/providertest"
)

func wantScan(t *testing.T, p *Provider, sessions int, complaint string) {
	t.Helper()
	refs, err := p.Scan()
	if len(refs) != sessions || (err == nil) != (complaint == "") ||
		err != nil && !strings.Contains(err.Error(), complaint) {
		t.Errorf("Scan found %d sessions with error %v, want %d and %q", len(refs), err, sessions, complaint)
	}
}

func TestTheRefFollowsEveryChange(t *testing.T) {
	s := sessionStore(t)
	s.add(reply, text("streaming"))
	for _, change := range []string{
		"UPDATE part SET time_updated = 10", "UPDATE message SET time_updated = 20",
		"UPDATE session SET title = 'Renamed'",
		`UPDATE session SET revert = '{}'`, "UPDATE session SET time_archived = 5",
		"UPDATE session SET directory = '/home/dev/store'", "UPDATE part SET data = replace(data, 'stream', 'scream')",
	} {
		before, _ := s.Locate(testID)
		s.exec(change)
		if after, _ := s.Locate(testID); after == before {
			t.Errorf("the Ref is the same after %q", change)
		}
	}
	providertest.Equal(t, "archived", s.read().Archived, true)
}

func TestASearchNoticesAnUpdateInTheMiddleAndNoOtherSessionChanges(t *testing.T) {
	s := sampleStore(t, host.At(t.TempDir()))
	before := providertest.ScanContent(t, s)
	s.exec("UPDATE part SET data = replace(data, 'not applied', 'NOT APPLIED') WHERE session_id = ?", fixID)
	after := providertest.ScanContent(t, s)
	var changed []string
	for i, ref := range after {
		if ref != before[i] {
			changed = append(changed, ref.ID)
		}
	}
	providertest.Equal(t, "changed", changed, []string{fixID})
}

func TestTheDatabaseOutranksTheOldFiles(t *testing.T) {
	s := sessionStore(t)
	if err := providertest.CopyHome(s.Env.Home, "testdata/legacy-home"); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(s.Home, "storage"), "session/global/"+testID+".json", `{"title":"Old"}`)
	write(t, filepath.Join(s.Home, "storage"), "session/global/ses_child.json", `{"parentID":"ses_test"}`)
	wantScan(t, s.Provider, 2, "")
	providertest.Equal(t, "path", s.read().Path, s.path)
	write(t, filepath.Join(s.Home, "storage"), "session/global/ses_cut.json", `{"title":`)
	wantScan(t, s.Provider, 2, "ses_cut.json is damaged")
}

func TestOldFilesAcrossTheWrapOfTheClock(t *testing.T) {
	const wrap = 26 << 36 // milliseconds: 2026-08-14
	p := New(host.At(t.TempDir()))
	tree := filepath.Join(p.Home, "storage")
	write(t, tree, "session/global/"+testID+".json", fmt.Sprintf(`{"time":{"created":%d}}`, wrap-5))
	for i := range int64(10) {
		id := newID("msg", uint64(wrap-5+i)*ticksPerMilli)
		write(t, tree, "message/"+testID+"/"+id+".json", fmt.Sprintf(`{"role":"user","time":{"created":%d}}`, wrap-5+i))
		write(t, tree, "part/"+id+"/prt_1.json", text(fmt.Sprint("prompt ", i)))
	}
	read := (&fixture{Provider: p, t: t}).read()
	providertest.Equal(t, "ends", []string{read.Title, read.Turns[9].Text}, []string{"prompt 0", "prompt 9"})
}

func TestOnlyTheConversationIsRead(t *testing.T) {
	s := sessionStore(t)
	s.add(prompt, text("one"))
	private := []string{
		"account_state", "account", "control_account", "credential", "session_share", "event", "session_message",
	}
	for _, table := range private {
		s.exec("DROP TABLE " + table)
	}
	s.exec("ALTER TABLE session DROP COLUMN model") // as in release 1.2
	wantScan(t, s.Provider, 1, "")
	s.wantOutline("user: one")
}

func TestAWriterDoesNotStopAReader(t *testing.T) {
	s := sessionStore(t)
	s.add(prompt, text("only in the write-ahead log"))
	tx, err := s.db.Begin()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = tx.Rollback() }()
	if _, err := tx.Exec("DELETE FROM part"); err != nil {
		t.Fatal(err)
	}
	s.wantOutline("user: only in the write-ahead log")
}

func TestALockedOrDamagedDatabaseSparesTheOldFiles(t *testing.T) {
	s := sampleStore(t, host.At(providertest.Home(t, "testdata/legacy-home")))
	s.exec("PRAGMA locking_mode = exclusive; UPDATE session SET slug = 'x'")
	wantScan(t, s.Provider, 1, "locked")

	p := New(host.At(providertest.Home(t, "testdata/legacy-home")))
	write(t, p.Home, mainDatabase, strings.Repeat("not a database", 100))
	wantScan(t, p, 1, "damaged")
	_, err := p.Scan()
	providertest.Equal(t, "times that it is said", strings.Count(err.Error(), "is damaged"), 1)
}

func TestOtherDatabases(t *testing.T) {
	home := providertest.Home(t, "testdata/home")
	folder := New(host.At(home)).Home
	if err := os.Rename(filepath.Join(folder, mainDatabase), filepath.Join(folder, "opencode-dev.db")); err != nil {
		t.Fatal(err)
	}
	wantScan(t, New(host.At(home)), 5, "")
	wantScan(t, New(host.At(home, "OPENCODE_DB=opencode-dev.db")), 5, "")
	wantScan(t, New(host.At(home, "OPENCODE_DB=:memory:")), 0, "")
	wantScan(t, New(host.At(t.TempDir(), "XDG_DATA_HOME="+filepath.Dir(folder))), 5, "")
}

func TestCallerAndLaunching(t *testing.T) {
	for variable, want := range map[string]string{"OPENCODE=1": "", SessionVar + "=" + testID: testID} {
		id, inside := New(host.At(t.TempDir(), variable)).Caller()
		providertest.Equal(t, variable, []any{id, inside}, []any{want, true})
	}
	s := sessionStore(t)
	h := s.read().Header
	providertest.Equal(
		t,
		"command lines",
		[][]string{s.Start("-x"), s.Resume(h), s.Fork(h, ""), s.Fork(h, "Why?")},
		[][]string{
			{program, "--prompt=-x"}, {program, "--session", testID}, {program, "--session", testID, "--fork"},
			{program, "--session", testID, "--fork", "--mini", "--prompt=Why?"}},
	)
}
