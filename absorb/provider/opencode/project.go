package opencode

import (
	"context"
	"crypto/sha1"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/host"
	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/internal/repo"
	"session-absorb/absorb/provider"
)

const globalProject = "global"

// project is where OpenCode files a session. It lists one project at a time.
type project struct {
	id, root, cwd string
	isGit         bool
}

// projectOf names a folder's project as OpenCode does: after the remote, an
// earlier name that it noted in the repository, or the first commit.
func (p *Provider) projectOf(ctx context.Context, cwd string) project {
	cwd = host.Real(cwd)
	tree, ok := repo.Find(cwd)
	if !ok || !provider.Exists(filepath.Join(tree.CommonDir, "HEAD")) { // git ignores an empty .git
		return project{id: globalProject, root: "/", cwd: cwd}
	}
	env := p.Env.Without("GIT_DIR", "GIT_WORK_TREE")
	env.Dir = tree.Root
	git := func(args ...string) string {
		out, _ := provider.Run(ctx, env, "", append([]string{"git"}, args...)...) // fails where there is no such thing
		return strings.TrimSpace(string(out))
	}
	found := project{id: globalProject, root: tree.Root, cwd: cwd, isGit: true}
	if remote := remoteName(git("remote", "get-url", "origin")); remote != "" {
		found.id = fmt.Sprintf("%x", sha1.Sum([]byte("git-remote:"+remote)))
	} else if noted, _ := jsonl.ReadFile(filepath.Join(tree.CommonDir, program)); len(noted) > 0 {
		found.id = string(noted)
	} else if commits := strings.Fields(git("rev-list", "--max-parents=0", "HEAD", "--")); len(commits) > 0 {
		found.id = slices.Min(commits)
	}
	return found
}

// remoteName reduces a URL or user@host:path to host/path, and a local one to "".
func remoteName(remote string) string {
	var server, path string
	if parsed, err := url.Parse(remote); err == nil && parsed.Scheme != "" {
		if parsed.Scheme == "file" {
			return ""
		}
		server = parsed.Hostname()
		path = parsed.EscapedPath()
	} else if login, rest, ok := strings.Cut(remote, ":"); ok && !strings.Contains(login, "/") {
		server = login[strings.IndexByte(login, '@')+1:]
		path = rest
	}
	path = strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(strings.TrimLeft(path, "/"), "/"), ".git"), "/")
	if server == "" || path == "" {
		return ""
	}
	return strings.ToLower(server) + "/" + path
}

// relativePath is how OpenCode's list tells the subfolders of a project apart.
func (where project) relativePath() string {
	if !where.isGit {
		return strings.TrimPrefix(filepath.ToSlash(where.cwd[len(filepath.VolumeName(where.cwd)):]), "/")
	}
	return strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(where.cwd, where.root)), "/")
}
