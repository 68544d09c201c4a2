package claude

import (
	"slices"
	"strings"
)

// maxFolders bounds a list that is searched for each change of folder.
const maxFolders = 100

// folders follows a session from folder to folder. A record's cwd is that of the shell,
// so one below the session's folder is no move.
type folders struct {
	shell     string   // the last record's cwd
	current   string   // the session's folder
	visited   []string // each folder that was the session's, in order
	relocated bool     // the CLI has said where the session is
}

func (f *folders) visit(recorded []byte) {
	previous := f.shell
	f.shell = latest(previous, recorded)
	if f.shell == previous || isWithin(f.shell, f.current) {
		return
	}
	known := slices.IndexFunc(f.visited, func(folder string) bool { return isWithin(f.shell, folder) })
	switch {
	case known < 0:
		f.moveTo(f.shell)
	case !f.relocated:
		f.moveTo(f.visited[known])
	}
}

func (f *folders) relocate(folder string) {
	if folder != "" {
		f.moveTo(folder)
		f.relocated = true
	}
}

func (f *folders) moveTo(folder string) {
	f.current = folder
	if len(f.visited) < maxFolders && !slices.Contains(f.visited, folder) {
		f.visited = append(f.visited, folder)
	}
}

// result returns the session's folder, and those that it had before. A shell that has
// come back to the first folder was only visiting.
func (f *folders) result() (current string, earlier []string) {
	if len(f.visited) > 0 && !f.relocated && isWithin(f.shell, f.visited[0]) {
		return f.visited[0], nil
	}
	for _, folder := range f.visited {
		if folder != f.current {
			earlier = append(earlier, folder)
		}
	}
	return f.current, earlier
}

// isWithin compares the paths of any system. The CLI's worktrees lie below the
// repository's folder, and yet are folders of their own.
func isWithin(path, folder string) bool {
	if folder == "" {
		return false
	}
	path = strings.ReplaceAll(path, `\`, "/") + "/"
	folder = strings.TrimSuffix(strings.ReplaceAll(folder, `\`, "/"), "/") + "/"
	if len(path) < len(folder) || !strings.EqualFold(path[:len(folder)], folder) {
		return false
	}
	return !strings.Contains(path[len(folder):], ".claude/worktrees/")
}
