package claude

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
)

const (
	extension   = ".jsonl"
	agentPrefix = "agent-"
	titleFile   = "custom-title.json"
)

// flatLayout is the Ref.Store of a session whose project folder also holds subagents,
// as in version 2.0. Only reading the session tells which of them are its own.
const flatLayout = 1

// transcriptStore is the usual store of files, except that it knows the flat layout.
type transcriptStore struct{ files provider.Files }

// Fill implements provider.Store.
func (s transcriptStore) Fill(r *provider.Reader) error { return s.files.Fill(r) }

// Find implements provider.Store.
func (s transcriptStore) Find(b *provider.Base, id string) ([]provider.Ref, error) {
	refs, err := s.files.Find(b, id)
	isSubagent := func(ref provider.Ref) bool { return strings.HasPrefix(ref.ID, agentPrefix) }
	stamps := map[string]uint64{}
	for _, ref := range refs {
		if id == "" && !isSubagent(ref) {
			continue // a scan has seen which projects have any
		}
		project := filepath.Dir(ref.Path)
		if _, known := stamps[project]; !known {
			stamps[project] = flatSubagentsStamp(project)
		}
	}
	refs = slices.DeleteFunc(refs, isSubagent)
	for i := range refs {
		if stamp := stamps[filepath.Dir(refs[i].Path)]; stamp != 0 {
			refs[i].Stamp = provider.MixStamps(refs[i].Stamp, stamp)
			refs[i].Store = flatLayout
		}
	}
	return refs, err
}

// CoverBulk implements provider.BulkCoverer.
func (transcriptStore) CoverBulk(ref *provider.Ref) { ref.CoverPath(sessionFolder(ref.Path)) }

// flatSubagentsStamp is 0 if no subagent lies among a project's sessions.
func flatSubagentsStamp(project string) (stamp uint64) {
	for _, path := range subagentFiles(project) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			stamp = provider.MixStamps(stamp, provider.FileStamp(info))
		}
	}
	return stamp
}

func subagentFiles(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed has none to read
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), agentPrefix) && filepath.Ext(entry.Name()) == extension {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// Files lists the files that hold a session's text, or is nil if only reading
// the session can tell. Subagents that a fork inherited count as its parent's.
func (p *Provider) Files(ref provider.Ref) []string {
	if ref.Store == flatLayout {
		return nil
	}
	paths := provider.Files{Sidecars: []string{provider.ID}}.FilesOf(ref)
	return slices.DeleteFunc(paths, func(path string) bool { return filepath.Ext(path) == ".json" })
}

// NextCopy finds the next structured copy of what a command, read or edit returned. Such
// copies are a third of a transcript, and a search need not look at them. A copy takes
// the rest of its line, after the message.
func (*Provider) NextCopy(path string, raw []byte) (start, end int) {
	const key = `UseResult":{"` // a capital is rare, and so quick to find
	const nearby = 160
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
		isCopy := provider.HasAnyPrefix(rest, `stdout"`, `type":"text"`, `filePath"`) &&
			bytes.Contains(raw[max(start-nearby, 0):start], []byte(`]},"uuid"`))
		// After a crash, the next record can follow on the same line.
		if isCopy && !bytes.Contains(rest, []byte(`Uuid":`)) {
			return start, end
		}
	}
}

// sessionFolder holds a session's subagents, long tool results and title.
func sessionFolder(transcript string) string { return strings.TrimSuffix(transcript, extension) }

// readSmallFile returns nothing for a file that cannot be read: none of them is essential.
func readSmallFile(path string) provider.Value {
	data, _ := jsonl.ReadFile(path)
	return provider.ParseValue(string(data))
}
