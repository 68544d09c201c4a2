package opencode

import (
	"crypto/sha1"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func moved(cwd string) *session.Session {
	return &session.Session{
		Header: session.Header{Cwd: cwd},
		Turns:  []session.Turn{{Role: session.User, Text: "one"}, {Role: session.Assistant, Text: "two"}},
	}
}

func (s *fixture) imported(moved *session.Session) string {
	s.t.Helper()
	result, err := s.Import(s.t.Context(), moved, "")
	if err != nil {
		s.t.Fatal(err)
	}
	return result.ID
}

func TestImportLandsInTheProject(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	s := sessionStore(t, "PATH="+os.Getenv("PATH"))
	root := host.Real(t.TempDir())
	cwd := filepath.Dir(write(t, root, "web/a", ""))
	git := func(args ...string) string {
		cmd, _ := s.Env.Command(
			t.Context(),
			append([]string{"git", "-C", root, "-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(out))
	}
	want := func(project, path string) {
		t.Helper()
		providertest.Equal(
			t,
			"project and path",
			s.value("SELECT project_id || ' ' || path FROM session WHERE id = ?", s.imported(moved(cwd))),
			project+" "+path,
		)
	}
	want(globalProject, strings.TrimPrefix(filepath.ToSlash(cwd[len(filepath.VolumeName(cwd)):]), "/"))
	git("init")
	want(globalProject, "web")
	git("commit", "--allow-empty", "-m", "first")
	want(git("rev-parse", "HEAD"), "web")
	write(t, root, ".git/opencode", "noted\n")
	want("noted", "web")
	git("remote", "add", "origin", "git@Example.com:Acme/Shop.git")
	want(fmt.Sprintf("%x", sha1.Sum([]byte("git-remote:example.com/Acme/Shop"))), "web")
}

func TestRemoteName(t *testing.T) {
	for remote, want := range map[string]string{
		"https://dev@EXAMPLE.com:8443/Acme/Shop.git/": "example.com/Acme/Shop",
		"ssh://git@example.com/Acme/Shop":             "example.com/Acme/Shop",
		"file:///srv/shop.git":                        "", "/srv/shop.git": "", "../a:b": "",
		"example.com:shop": "", // a URL without a host, to OpenCode
	} {
		providertest.Equal(t, remote, remoteName(remote), want)
	}
}

func TestImportNamesAModelThatTheUserHas(t *testing.T) {
	s := sessionStore(t)
	cwd := t.TempDir()
	want := func(model string) {
		t.Helper()
		providertest.Equal(
			t,
			"model",
			s.value("SELECT ifnull(model, '') FROM session WHERE id = ?", s.imported(moved(cwd))),
			model,
		)
	}
	want("")
	s.exec(`UPDATE session SET model = '{"id":"last","providerID":"a","variant":"x"}'`)
	want(`{"id":"last","providerID":"a"}`)
	write(t, s.configDir, "config.json", `{"model": "c/older"}`)
	want(`{"id":"older","providerID":"c"}`)
	write(t, s.configDir, "opencode.jsonc", `{"model": "b/org/default", /* mine */}`)
	want(`{"id":"org/default","providerID":"b"}`)
	write(t, cwd, ".opencode/opencode.json", `{"model": "d/project"}`)
	want(`{"id":"project","providerID":"d"}`)
	providertest.Equal(
		t,
		"prompts without a model",
		s.value("SELECT count(*) FROM message WHERE data ->> 'role' = 'user' AND data ->> '$.model.modelID' IS NULL"),
		"0",
	)
}

func TestImportKeepsOrderWhateverTheTimes(t *testing.T) {
	s := sessionStore(t)
	source := moved(t.TempDir())
	source.CreatedAt = time.Unix(1e9, 0)
	source.Turns[0].Time = time.Now().Add(time.Hour)
	source.Turns[1].Time = time.Unix(1e9, 0)
	read := providertest.Read(t, s, s.imported(source))
	providertest.Equal(t, "outline", providertest.Outline(read.Turns), []string{"user: one", "assistant: two"})
	providertest.Equal(t, "in the future", read.UpdatedAt.After(time.Now()), false)
}

func TestAFailedOrDryImportLeavesNothing(t *testing.T) {
	s := sessionStore(t)
	scratch := t.TempDir()
	result, err := s.Import(t.Context(), moved(scratch), scratch)
	if err != nil || filepath.Dir(result.Path) != scratch || !provider.Exists(result.Path) {
		t.Errorf("a dry run gave %v, %v", result, err)
	}
	s.exec(
		"CREATE TRIGGER refuse BEFORE INSERT ON part WHEN new.data LIKE '%two%' BEGIN SELECT raise(ABORT, " +
			"'refused'); END",
	)
	if _, err := s.Import(t.Context(), moved(scratch), ""); err == nil {
		t.Error("the import succeeded")
	}
	providertest.Equal(
		t,
		"projects, sessions and messages",
		s.value("SELECT (SELECT count(*) FROM project) || (SELECT count(*) FROM session) || count(*) FROM message"),
		"110",
	)
}

func TestImportsAtOnce(t *testing.T) {
	s := sessionStore(t)
	cwd := t.TempDir()
	var group errgroup.Group
	for range 8 {
		group.Go(func() error {
			_, err := s.Import(t.Context(), moved(cwd), "")
			return err
		})
	}
	providertest.Equal(t, "error", group.Wait(), nil)
	wantScan(t, s.Provider, 9, "")
}
