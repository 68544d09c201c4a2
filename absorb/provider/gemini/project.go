package gemini

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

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

// chatsFolder returns where the CLI will find a new session of cwd.
func (p *Provider) chatsFolder(cwd string) (string, error) {
	folder, err := p.claim(cwd)
	if err != nil {
		return "", err
	}
	// The CLI copies an old folder's sessions only into an empty new one. Until
	// it has, a chat in the new folder would hide them all, so ours joins them.
	old := filepath.Join(p.Home, "tmp", hashOf(cwd))
	if entries, _ := list(folder); len(entries) == 1 && provider.Exists(old) {
		folder = old
	}
	return filepath.Join(folder, "chats"), nil
}

// claim returns the folder that is marked as cwd's, marking a free one if need
// be. The CLI adopts a marked folder, so its registry is left alone.
func (p *Provider) claim(cwd string) (string, error) {
	if runtime.GOOS == "windows" {
		cwd = strings.ToLower(cwd)
	}
	tmp := filepath.Join(p.Home, "tmp")
	registry := p.registry()
	if name := registry[cwd]; filepath.IsLocal(name) {
		if owned, err := mark(filepath.Join(tmp, name), cwd); owned || err != nil {
			return filepath.Join(tmp, name), err
		}
	}
	entries, err := list(tmp)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if smallFile(filepath.Join(tmp, entry.Name(), marker)) == cwd {
			return filepath.Join(tmp, entry.Name()), nil
		}
	}
	registered := slices.Collect(maps.Values(registry))
	for n := 0; ; n++ {
		name := slug(cwd)
		if n > 0 {
			name += "-" + strconv.Itoa(n)
		}
		historyOwner := smallFile(filepath.Join(p.Home, "history", name, marker))
		if slices.Contains(registered, name) || historyOwner != "" && historyOwner != cwd {
			continue
		}
		if owned, err := mark(filepath.Join(tmp, name), cwd); owned || err != nil {
			return filepath.Join(tmp, name), err
		}
	}
}

// mark marks a folder as cwd's, unless it is another project's.
func mark(folder, cwd string) (owned bool, err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return false, err
	}
	path := filepath.Join(folder, marker)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return smallFile(path) == cwd, nil
	} else if err != nil {
		return false, err
	}
	_, err = file.WriteString(cwd)
	return true, errors.Join(err, file.Close())
}

func slug(cwd string) string {
	words := strings.FieldsFunc(strings.ToLower(filepath.Base(cwd)), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	if len(words) == 0 {
		return "project"
	}
	return strings.Join(words, "-")
}
