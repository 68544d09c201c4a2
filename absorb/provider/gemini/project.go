package gemini

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path/filepath"
	"slices"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
)

// marker is the file in which a project's folder names the project's path.
const marker = ".project_root"

// maxClues bounds the paths of a transcript that are tried against its hash.
const maxClues = 32

func hashOf(path string) string {
	sum := sha256.Sum256([]byte(path))
	return hex.EncodeToString(sum[:])
}

// smallFile returns the text of a marker, or "".
func smallFile(path string) string {
	text, _ := jsonl.ReadFile(path)
	return string(text)
}

// registry maps each project's path to the name of its folder.
func (p *Provider) registry() map[string]string {
	var file struct{ Projects map[string]string }
	_ = provider.ReadSettings(filepath.Join(p.Home, "projects.json"), &file) // markers serve without it
	return file.Projects
}

// cwd works out where the sessions in a project's folder ran. A transcript holds only the
// hash of that path, so without a marker every folder that might be the one is hashed.
func (p *Provider) cwd(folder, hash string, entries []*entry) string {
	if path := smallFile(filepath.Join(folder, marker)); path != "" {
		return filepath.Clean(path)
	}
	if path := cmp.Or(p.knownFolders()[hash], foldersNamedIn(entries)[hash]); path != "" {
		return path
	}
	for path, name := range p.registry() {
		if name == filepath.Base(folder) {
			return path
		}
	}
	return ""
}

// foldersNamedIn maps the hash of each folder around the first files that calls name to its path.
func foldersNamedIn(entries []*entry) map[string]string {
	hashes := map[string]string{}
	clues := 0
	for _, e := range entries {
		for _, call := range e.turn.Calls {
			if clues < maxClues && filepath.IsAbs(call.Subject) {
				hashWithParents(hashes, call.Subject)
				clues++
			}
		}
	}
	return hashes
}

// knownFolders does the same for the folders that the CLI knows, and the working folder.
func (p *Provider) knownFolders() map[string]string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.folders != nil {
		return p.folders
	}
	var trusted map[string]string
	_ = provider.ReadSettings(filepath.Join(p.Home, "trustedFolders.json"), &trusted) // it is only a clue
	paths := []string{p.Env.Home, p.Env.Dir}
	paths = slices.AppendSeq(paths, maps.Keys(trusted))
	paths = slices.AppendSeq(paths, maps.Keys(p.registry()))
	for _, root := range roots(p.Base) {
		projects, _ := list(filepath.Join(root, "tmp")) // Scan reports this
		for _, project := range projects {
			paths = append(paths, smallFile(filepath.Join(root, "tmp", project.Name(), marker)))
		}
	}
	p.folders = map[string]string{}
	for _, path := range paths {
		hashWithParents(p.folders, path)
	}
	return p.folders
}

func (p *Provider) forgetFolders() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.folders = nil
}

func hashWithParents(hashes map[string]string, path string) {
	const maxPath = 4096
	for len(path) <= maxPath && filepath.IsAbs(path) {
		hashes[hashOf(path)] = path
		if path == filepath.Dir(path) {
			return
		}
		path = filepath.Dir(path)
	}
}
