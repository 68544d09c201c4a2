package digest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/internal/repo"
	"session-absorb/absorb/session"
)

const (
	// gitTimeout keeps a slow repository from holding the digest up.
	gitTimeout = time.Second
	// maxGitPaths keeps git's command line short enough for Windows.
	maxGitPaths = 200
	// writeLag is how long after its last record a session may still write a file.
	writeLag = 5 * time.Second
)

// CheckDisk adds what git and the disk say of the changed files now. It adds
// nothing for a folder that is gone, and nothing of git's if git fails.
func (d *Digest) CheckDisk(ctx context.Context, env host.Env) {
	if len(d.Files) == 0 {
		return
	}
	if info, err := os.Stat(d.header.Cwd); err != nil || !info.IsDir() {
		return
	}
	for i := range d.Files {
		file := &d.Files[i]
		switch info, err := os.Lstat(file.Path); {
		case file.Operation == session.Deleted:
			if err == nil {
				file.Since = "back on disk"
			}
		case errors.Is(err, os.ErrNotExist):
			file.Since = "gone"
		case err == nil && !info.IsDir() && info.ModTime().After(d.header.UpdatedAt.Add(writeLag)):
			file.Since = "changed on disk"
		}
	}
	if tree, found := repo.Find(d.header.Cwd); found {
		ctx, cancel := context.WithTimeout(ctx, gitTimeout)
		defer cancel()
		d.checkGit(ctx, env, tree)
	}
}

func (d *Digest) checkGit(ctx context.Context, env host.Env, tree repo.Repo) {
	cwd := host.Real(d.header.Cwd)
	inTree := map[string]*File{}
	var paths []string
	for i := range slices.Backward(d.Files) {
		path := d.Files[i].Path
		if relative := d.Relative(path); relative != path {
			path = filepath.Join(cwd, relative)
		}
		if host.Within(path, tree.Root) && len(paths) < maxGitPaths {
			inTree[path], paths = &d.Files[i], append(paths, path)
		}
	}
	if len(paths) == 0 {
		return
	}
	var commits []repo.Commit
	var logging sync.WaitGroup
	logging.Go(func() { commits, _ = tree.CommitsSince(ctx, env, d.header.CreatedAt) })
	dirty, err := tree.Uncommitted(ctx, env, paths)
	logging.Wait()
	if err != nil {
		return
	}
	for path, file := range inTree {
		file.Uncommitted = dirty[path]
	}
	for _, commit := range commits { // newest first, so the oldest that fits stays
		if commit.Time.After(d.header.UpdatedAt) {
			d.NewCommits++
		}
		for _, path := range commit.Paths {
			if file := inTree[path]; file != nil && !file.Uncommitted && commit.Time.Unix() >= file.EditedAt.Unix() {
				file.Commit = commit.Hash
			}
		}
	}
}
