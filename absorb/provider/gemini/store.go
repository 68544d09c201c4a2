package gemini

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	filePrefix = "session-"
	// shortID is how much of a session's id ends the name of its file.
	shortID = 8
	// idWindow is where a transcript's id is looked for first; the CLI starts with it.
	idWindow = 512
)

// store is the chats of every project. A subagent is read as part of its parent.
type store struct {
	provider.Files
	p *Provider
}

func newStore(p *Provider) store {
	return store{p: p, Files: provider.Files{
		Globs:      []string{"tmp/*/chats/session-*.jsonl", "tmp/*/chats/session-*.json"},
		Roots:      roots,
		Identify:   p.identify,
		MayHold:    mayHold,
		Sidecars:   []string{provider.ID},
		Supersedes: supersedes,
		Read:       p.read,
	}}
}

// roots adds the folder that the CLI uses in its sandbox on macOS.
func roots(b *provider.Base) []string {
	return []string{b.Home, filepath.Join(filepath.Dir(b.Home), ".cache", ".gemini")}
}

// Find makes each stamp cover the session's folder, which is kept outside its transcript.
func (s store) Find(b *provider.Base, id string) ([]provider.Ref, error) {
	s.p.forgetFolders()
	refs, err := s.Files.Find(b, id)
	cwds := map[string]string{}
	for i := range refs {
		folder := projectFolder(refs[i].Path)
		if _, known := cwds[folder]; !known {
			cwds[folder] = s.p.cwd(folder, filepath.Base(folder), nil)
		}
		refs[i].Stamp = provider.MixStamps(refs[i].Stamp, xxhash.Sum64String(cwds[folder]))
	}
	return refs, err
}

func mayHold(path, id string) bool {
	suffix := nameSuffix(path)
	// A file that was copied in by hand need not be named after its session.
	isNamedByCLI := len(suffix) == shortID && strings.Trim(suffix, "0123456789abcdef") == ""
	return !isNamedByCLI || strings.HasPrefix(id, suffix)
}

func nameSuffix(path string) string {
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	return stem[strings.LastIndexByte(stem, '-')+1:]
}

// identify reads a transcript's id, of which its name holds only the start.
func (p *Provider) identify(path, _ string) (string, error) {
	start, err := provider.ReadStart(path, idWindow)
	if errors.Is(err, fs.ErrPermission) {
		return "", err
	}
	if len(start) == 0 { // it is empty, gone, or not a file
		return "", nil
	}
	id := provider.ParseValue(string(start)).Get("sessionId").Text()
	if id == "" { // its keys are in another order or encoding, or its first line is damaged
		r := p.NewReader(provider.Ref{Path: path})
		id = replay(r, path).sessionID
		_ = r.Close() // no payload was loaded
	}
	if provider.IsName(id) || isStub(path) {
		return id, nil
	}
	return "", fmt.Errorf("%s is not a Gemini CLI session: it has no valid sessionId", path)
}

// isStub reports the file that the CLI leaves beside the real one when a prompt overtakes a resume.
func isStub(path string) bool {
	entries, _ := list(filepath.Dir(path)) // it was just listed
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return entry.Name() != filepath.Base(path) && nameSuffix(entry.Name()) == nameSuffix(path)
	})
}

// supersedes chooses between two files of one session. The CLI copies an old
// folder to its new name and an old document to a log, so the time of a file
// says nothing about its content.
func supersedes(b *provider.Base, ref, other provider.Ref) bool {
	header := func(ref provider.Ref) session.Header {
		h, _ := b.Header(ref) // one that cannot be read has no prompt, and loses
		return h
	}
	own := header(ref)
	others := header(other)
	switch {
	case own.HasPrompt != others.HasPrompt:
		return own.HasPrompt
	case !own.UpdatedAt.Equal(others.UpdatedAt):
		return own.UpdatedAt.After(others.UpdatedAt)
	case isDocument(ref.Path) != isDocument(other.Path):
		return isDocument(other.Path)
	}
	return len(filepath.Base(projectFolder(other.Path))) == len(hashOf(""))
}

// isDocument reports a transcript of the older kind: a single JSON value.
func isDocument(path string) bool { return strings.HasSuffix(path, ".json") }

func projectFolder(transcript string) string { return filepath.Dir(filepath.Dir(transcript)) }

// list returns a folder's entries, or none if there is no such folder.
func list(folder string) ([]os.DirEntry, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return entries, err
}
