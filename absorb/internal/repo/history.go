package repo

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"session-absorb/absorb/host"
)

// Worktrees returns the root of each of the repository's work trees, also of one
// that was deleted behind git's back. A root may be listed twice.
func (r Repo) Worktrees() []string {
	roots := []string{r.Root}
	if filepath.Base(r.CommonDir) == ".git" {
		roots = append(roots, filepath.Dir(r.CommonDir))
	}
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	for _, tree := range linked {
		if gitFile := follow(filepath.Join(r.CommonDir, "worktrees", tree.Name(), "gitdir"), ""); gitFile != "" {
			roots = append(roots, filepath.Dir(gitFile))
		}
	}
	return roots
}

// Rename is a commit that moved a file.
type Rename struct {
	From string // absolute
	Time time.Time
}

// Renames returns the committed renames of a file in the work tree, newest first.
// In a long history it gives those that git finds within two seconds.
func (r Repo) Renames(ctx context.Context, env host.Env, path string) ([]Rename, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	out, err := r.git(ctx, env, "log", "--follow", "--diff-filter=R",
		"--no-show-signature", "--name-status", "-z", "--format=%x01%ct", "--", path)
	var renames []Rename
	for _, record := range strings.Split(out, "\x01")[1:] {
		// The time, the status, the old name and the new.
		if fields := strings.Split(record, "\x00"); len(fields) >= 4 {
			seconds, _ := strconv.ParseInt(fields[0], 10, 64)
			renames = append(renames, Rename{filepath.Join(r.Root, fields[2]), time.Unix(seconds, 0)})
		}
	}
	return renames, err
}
