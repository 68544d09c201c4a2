package host

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Within reports whether path is folder or lies below it, by whole components.
// Both must be clean.
func Within(path, folder string) bool {
	if folder == "" || len(path) < len(folder) || !sameName(path[:len(folder)], folder) {
		return false
	}
	const separator = string(filepath.Separator)
	rest := path[len(folder):]
	return rest == "" || strings.HasSuffix(folder, separator) || strings.HasPrefix(rest, separator)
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

// Resolver is Real for many paths. It looks only once at the folders that they share.
type Resolver map[string]string

// Real resolves symlinks in as much of path as still exists.
func (r Resolver) Real(path string) string {
	if real, known := r[path]; known {
		return real
	}
	clean := filepath.Clean(path)
	parent := filepath.Dir(clean)
	// Windows also respells names that are no links.
	if runtime.GOOS == "windows" || !filepath.IsAbs(clean) || parent == clean || isLink(clean) {
		r[path] = Real(path)
	} else {
		r[path] = filepath.Join(r.Real(parent), filepath.Base(clean))
	}
	return r[path]
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
