package gemini

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"session-absorb/absorb/provider"
)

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
