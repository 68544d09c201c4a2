package claude

import (
	"bytes"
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

// NextCopy finds the structured copy of what a command, read or edit returned,
// which is a third of a transcript. It takes the rest of the line, once the message has ended.
func (*Provider) NextCopy(path string, raw []byte) (start, end int) {
	const key, nearby = `UseResult":{"`, 160 // a capital is rare, and so quick to find
	if filepath.Ext(path) != extension {
		return len(raw), len(raw)
	}
	for {
		at := bytes.Index(raw[end:], []byte(key))
		if at < 0 {
			return len(raw), len(raw)
		}
		start = end + at + len(key)
		rest, _, _ := bytes.Cut(raw[start:], []byte("\n"))
		end = start + len(rest)
		// After a crash, the next record can follow on the same line.
		if provider.HasAnyPrefix(rest, `stdout"`, `type":"text"`, `filePath"`) && bytes.Contains(raw[max(start-nearby, 0):start], []byte(`]},"uuid"`)) &&
			!bytes.Contains(rest, []byte(`Uuid":`)) {
			return start, end
		}
	}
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
