package handoff

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"session-absorb/absorb"
	"session-absorb/absorb/atomicfile"
	"session-absorb/absorb/host"
)

// save writes a brief whole, under a name that no other has.
func save(lib *absorb.Library, e absorb.Entry, workspace, text string) (Brief, error) {
	if err := host.RequireFolder(workspace); err != nil {
		return Brief{}, fmt.Errorf("%w. Name a folder for the brief with --workspace", err)
	}
	own := filepath.Join(workspace, ".session-absorb")
	briefs := filepath.Join(own, "briefs")
	// An imported alias may hold any character.
	alias := strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, e.Alias)
	written := lib.Env.Now().UTC().Format("20060102-150405")
	name := fmt.Sprintf("%s-%s-%s.md", written, alias, strings.ToLower(rand.Text()[:8]))
	brief := Brief{Path: filepath.Join(briefs, name), Text: text}
	if lib.DryRun() {
		return brief, nil
	}
	err := makeOwnFolder(own)
	if err == nil {
		err = ignoreInGit(own)
	}
	if err == nil {
		err = makeOwnFolder(briefs)
	}
	if err == nil {
		err = atomicfile.Write(brief.Path, []byte(text), 0o600)
	}
	if err != nil {
		return Brief{}, fmt.Errorf(`cannot save the brief: %w. Name another folder with --workspace or, `+
			`inside an agent's sandbox, type the command yourself after "!"`, err)
	}
	return brief, nil
}

// makeOwnFolder refuses a symlink, with which a cloned repository could send a
// brief anywhere.
func makeOwnFolder(path string) error {
	if err := os.Mkdir(path, 0o700); !errors.Is(err, os.ErrExist) {
		return err
	}
	info, err := os.Lstat(path)
	if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a symlink or a file, not a folder, and was left as it is", path)
	}
	return err
}

func ignoreInGit(folder string) error {
	path := filepath.Join(folder, ".gitignore")
	if _, err := os.Lstat(path); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return atomicfile.Write(path, []byte("*\n"), 0o600)
}
