package codex_test

import (
	"testing"
	"time"

	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/sqlite"
)

func TestLongWindowsPathsAreReadInTheirUsualForm(t *testing.T) {
	for long, want := range map[string]string{`\\?\C:\src\shop`: `C:\src\shop`, `\\?\UNC\files\shop`: `\\files\shop`} {
		s := newStore(t)
		s.write("a", line("session_meta", `"id":"a","cwd":`+quote(long)), typed("go"), added("1", long+`\a.go`))
		read := s.read("a")
		providertest.Equal(t, "folder", read.Cwd, want)
		providertest.Equal(t, "file", calls(read)[0].Changes[0].Path, want+`\a.go`)
	}
}

func TestTitlesComeFromTheConfiguredDatabase(t *testing.T) {
	s := newStore(t)
	s.write("a", meta("a", ""), typed("go"))
	s.put(s.path("config.toml"), `sqlite_home = "moved"`)
	db, err := sqlite.Open(s.path("moved", "state_5.sqlite"), time.Second)
	must(t, err)
	defer db.Close()
	_, err = db.Exec("CREATE TABLE threads (id, name); INSERT INTO threads VALUES ('a', 'Named')")
	must(t, err)
	header, err := s.annotated("a")
	must(t, err)
	providertest.Equal(t, "title", header.Title, "Named")
}
