package repo

import (
	"os"
	"path/filepath"
	"strings"
)

// HasBranch reports whether a local branch of that name exists, without running git.
func (r Repo) HasBranch(name string) bool {
	info, err := os.Stat(filepath.Join(r.CommonDir, "refs", "heads", name))
	if err == nil {
		return info.Mode().IsRegular()
	}
	packed, _ := os.ReadFile(filepath.Join(r.CommonDir, "packed-refs"))
	return strings.Contains(string(packed), " refs/heads/"+name+"\n")
}
