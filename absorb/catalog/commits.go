package catalog

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"session-absorb/absorb/internal/repo"
)

const gitTimeout = time.Second

// IsCommittedSince reports whether a commit after a time changed a file, given by its real path.
// It is false outside git, and if git fails.
func (c *Catalog) IsCommittedSince(file string, since time.Time) bool {
	tree, inGit := repo.Find(filepath.Dir(file))
	if !inGit {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	commits, _ := tree.CommitsSince(ctx, c.env, since)
	return slices.ContainsFunc(commits, func(commit repo.Commit) bool {
		return commit.Time.After(since) && slices.Contains(commit.Paths, file)
	})
}
