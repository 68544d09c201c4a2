package digest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
)

func TestWhatGitAndTheDiskSay(t *testing.T) {
	dir := t.TempDir()
	env := host.At(dir, "PATH="+os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1")
	git := func(at time.Time, args ...string) {
		cmd, err := env.Command(t.Context(),
			append([]string{"git", "-c", "user.name=t", "-c", "user.email=t@localhost"}, args...)...)
		if err != nil {
			t.Fatal(err)
		}
		cmd.Env = append(cmd.Env, "GIT_COMMITTER_DATE="+at.Format(time.RFC3339))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	parts := []any{user("Mend it."), edit(session.Added, filepath.Join(dir, "lost.go"), session.Succeeded)}
	for name, modified := range map[string]time.Time{"done.go": start, "open.go": start,
		"later.go": start.Add(time.Hour)} {
		path := filepath.Join(dir, name)
		if os.WriteFile(path, nil, 0o600) != nil || os.Chtimes(path, modified, modified) != nil {
			t.Fatal("cannot write", name)
		}
		parts = append(parts, edit(session.Added, path, session.Succeeded))
	}
	git(start, "init")
	git(start, "add", "done.go")
	git(start.Add(time.Minute), "commit", "-m", "Done")

	s := story(parts...)
	s.Cwd = dir
	d := Build(s, Options{})
	d.CheckDisk(t.Context(), env)
	open := slices.IndexFunc(d.Files, func(f File) bool { return filepath.Base(f.Path) == "open.go" })
	d.Files[open].AlsoBy = []string{"P02"}
	expect(t, d.Markdown(Label{}), "A done.go  (committed in ", "A open.go  (uncommitted, ALSO CHANGED BY P02)",
		"A later.go  (uncommitted, changed on disk since)",
		"A lost.go  (gone since)", "HEAD is 1 commit ahead")
}
