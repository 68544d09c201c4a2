package repo

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"session-absorb/absorb/host"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestAStrayGitFolderIsNoRepository(t *testing.T) {
	root := host.Real(t.TempDir())
	write(t, filepath.Join(root, ".git", "HEAD"), "ref: refs/heads/main\n")
	write(t, filepath.Join(root, "sub", ".git", "stray"), "")
	if tree, found := Find(filepath.Join(root, "sub")); !found || tree.Root != root {
		t.Errorf("found %+v, want %s", tree, root)
	}
}

func TestGitRunsOnlyIfThisWorkTreeHasMoved(t *testing.T) {
	root := host.Real(t.TempDir())
	write(t, filepath.Join(root, "linked", ".git"), "gitdir: ../own\n")
	write(t, filepath.Join(root, "own", "commondir"), "../common\n")
	write(t, filepath.Join(root, "own", "logs", "HEAD"), "")
	tree, _ := Find(filepath.Join(root, "linked"))
	withoutGit := host.At(root, "PATH="+root)
	if _, err := tree.CommitsSince(t.Context(), withoutGit, time.Now().Add(time.Hour)); err != nil {
		t.Errorf("HEAD has not moved: %v", err)
	}
	_, err := tree.CommitsSince(t.Context(), withoutGit, time.Now().Add(-time.Hour))
	if !errors.Is(err, host.ErrNotInstalled) {
		t.Errorf("HEAD has moved, and git was not tried: %v", err)
	}
}
