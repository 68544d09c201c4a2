package session

import (
	"path/filepath"
	"strings"
)

// Resolve makes a path in a transcript absolute, if the session's folder is known.
func Resolve(cwd, path string) string {
	if cwd == "" || path == "" || filepath.IsAbs(path) || strings.HasPrefix(path, "/") || IsWindowsPath(path) {
		return path
	}
	return filepath.Join(cwd, path)
}

// IsWindowsPath reports a path from a drive or a share, whichever system reads
// the transcript.
func IsWindowsPath(path string) bool {
	return len(path) > 2 && (path[1] == ':' && (path[2] == '/' || path[2] == '\\') || path[:2] == `\\`)
}

// ResolvePaths makes the call's paths absolute, and drops a folder that is the session's.
func (c *Call) ResolvePaths(cwd string) {
	for i := range c.Changes {
		change := &c.Changes[i]
		change.Path = Resolve(cwd, change.Path)
		change.From = Resolve(cwd, change.From)
	}
	if c.Detail == nil {
		return
	}
	c.Detail.Dir = Resolve(cwd, c.Detail.Dir)
	if c.Detail.Dir == cwd {
		c.Detail.Dir = ""
	}
}
