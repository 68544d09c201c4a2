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

// Commit is a commit on the current branch.
type Commit struct {
	Hash  string // abbreviated
	Time  time.Time
	Paths []string // absolute
}

// CommitsSince returns up to 200 commits of HEAD made after a time, newest first.
func (r Repo) CommitsSince(ctx context.Context, env host.Env, since time.Time) ([]Commit, error) {
	// Git logs each move of HEAD. A file system may round times down by two seconds.
	log, err := os.Stat(filepath.Join(r.gitDir, "logs", "HEAD"))
	if err == nil && log.ModTime().Add(2*time.Second).Before(since) {
		return nil, nil
	}
	out, err := r.git(ctx, env, "log", "-200", "--since="+since.UTC().Format(time.RFC3339),
		"--no-show-signature", "--no-renames", "--name-only", "-z", "--format=%x01%h %ct")
	var commits []Commit
	for _, record := range strings.Split(out, "\x01")[1:] {
		heading, names, _ := strings.Cut(record, "\x00")
		hash, stamp, _ := strings.Cut(heading, " ")
		seconds, _ := strconv.ParseInt(stamp, 10, 64)
		commit := Commit{Hash: hash, Time: time.Unix(seconds, 0)}
		for name := range strings.SplitSeq(strings.TrimPrefix(names, "\n"), "\x00") {
			if name != "" {
				commit.Paths = append(commit.Paths, filepath.Join(r.Root, name))
			}
		}
		commits = append(commits, commit)
	}
	return commits, err
}

// Uncommitted returns those of paths, which lie in the work tree, that differ from HEAD.
func (r Repo) Uncommitted(ctx context.Context, env host.Env, paths []string) (map[string]bool, error) {
	status := []string{"status", "--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules", "--"}
	out, err := r.git(ctx, env, append(status, paths...)...)
	dirty := map[string]bool{}
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) > len("XY ") {
			dirty[filepath.Join(r.Root, entry[len("XY "):])] = true
		}
	}
	return dirty, err
}

func (r Repo) git(ctx context.Context, env host.Env, args ...string) (string, error) {
	env = env.Without("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
	env.Dir = r.Root
	// An agent may be running git here: take no lock, and start no watcher.
	git := []string{"git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"}
	cmd, err := env.Command(ctx, append(git, args...)...)
	if err != nil {
		return "", err
	}
	out, err := cmd.Output()
	return string(out), err
}
