// Package repo answers questions about the git work tree around a folder.
package repo

import (
	"os"
	"path/filepath"
	"strings"

	"session-absorb/absorb/host"
)

// Repo is one work tree.
type Repo struct {
	Root string // with symlinks resolved
	// CommonDir is the git folder that all worktrees of the repository share.
	CommonDir string

	gitDir string // this work tree's own
}

// Find returns the work tree that holds dir, without running git.
func Find(dir string) (Repo, bool) {
	if !filepath.IsAbs(dir) {
		return Repo{}, false
	}
	for dir = host.Real(dir); ; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		if info, err := os.Stat(gitDir); err == nil && (!info.IsDir() || hasHead(gitDir)) {
			gitDir = follow(gitDir, gitDir) // a linked work tree has a file here
			return Repo{Root: dir, CommonDir: follow(filepath.Join(gitDir, "commondir"), gitDir), gitDir: gitDir}, true
		}
		if dir == filepath.Dir(dir) {
			return Repo{}, false
		}
	}
}

// MainRoot is the same folder for all work trees: the main one. A bare repository has none,
// and stands for it, or else the folder that hides it does, as in shop/.bare.
func (r Repo) MainRoot() string {
	name := filepath.Base(r.CommonDir)
	isLinked := r.gitDir != r.CommonDir
	switch {
	case name == ".git", isLinked && strings.HasPrefix(name, "."):
		return filepath.Dir(r.CommonDir)
	case isLinked:
		return r.CommonDir
	}
	return r.Root
}

// hasHead tells a repository from a stray .git folder, which git ignores too.
func hasHead(gitDir string) bool {
	_, err := os.Lstat(filepath.Join(gitDir, "HEAD"))
	return err == nil
}

// follow reads one of git's files that name a folder.
func follow(file, fallback string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return fallback
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return fallback
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return host.Real(target)
}
