package host

import (
	"path/filepath"
	"strings"
)

// Within reports whether path is folder or lies below it, by whole components.
// Both must be clean.
func Within(path, folder string) bool {
	if folder == "" || len(path) < len(folder) || !sameName(path[:len(folder)], folder) {
		return false
	}
	const separator = string(filepath.Separator)
	return len(path) == len(folder) || strings.HasSuffix(folder, separator) || strings.HasPrefix(path[len(folder):], separator)
}

// Real resolves symlinks in as much of path as still exists.
func Real(path string) string {
	if path == "" {
		return ""
	}
	path = filepath.Clean(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}
