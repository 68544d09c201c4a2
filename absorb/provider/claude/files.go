package claude

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/provider"
)

// Files lists the files that hold a session's text, or is nil if only reading
// the session can tell. Subagents that a fork inherited count as its parent's.
func (p *Provider) Files(ref provider.Ref) []string {
	if p.hasLooseAgents(filepath.Dir(ref.Path)) {
		return nil
	}
	files := []string{ref.Path}
	_ = filepath.WalkDir(sideFolder(ref.Path)+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if ext := filepath.Ext(path); err == nil && !entry.IsDir() && (ext == extension || ext == ".txt") {
			files = append(files, path)
		}
		return nil // what cannot be listed cannot be read either
	})
	return files
}

func (p *Provider) hasLooseAgents(project string) bool {
	known, found := p.looseAgents.Load(project)
	if !found {
		entries, _ := os.ReadDir(project)
		known = slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), agentPrefix) })
		p.looseAgents.Store(project, known)
	}
	return known == true
}
