package gemini

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/folder"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

const (
	filePrefix = "session-"
	// shortID is how much of a session's id ends the name of its file.
	shortID = 8
	// idWindow is where a transcript's id is looked for; the CLI writes it first.
	idWindow = 512
)

// Scan implements provider.Provider. A subagent is read as part of its parent.
func (p *Provider) Scan() ([]provider.Ref, error) {
	return p.find(func(string) bool { return true })
}

// Locate implements provider.Provider.
func (p *Provider) Locate(id string) (provider.Ref, bool) {
	refs, _ := p.find(func(stem string) bool {
		// A file that was copied in by hand need not be named after its session.
		last := lastWord(stem)
		return strings.HasSuffix(stem, "-"+id[:min(len(id), shortID)]) || len(last) != shortID || strings.Trim(last, "0123456789abcdef") != ""
	})
	for _, ref := range refs {
		if ref.ID == id {
			return ref, true
		}
	}
	return provider.Ref{}, false
}

func lastWord(stem string) string { return stem[strings.LastIndexByte(stem, '-')+1:] }

// Files lists the files that hold a session's text: its own and its subagents'.
func (*Provider) Files(ref provider.Ref) []string {
	files, owners := []string{ref.Path}, []string{ref.ID}
	seen := map[string]bool{ref.ID: true}
	for i := 0; i < len(owners); i++ {
		if !filepath.IsLocal(owners[i]) {
			continue
		}
		folder := filepath.Join(filepath.Dir(ref.Path), owners[i])
		entries, _ := list(folder) // what cannot be listed is not the CLI's
		for _, entry := range entries {
			if id, ok := strings.CutSuffix(entry.Name(), ".jsonl"); ok {
				if files = append(files, filepath.Join(folder, entry.Name())); !seen[id] {
					seen[id], owners = true, append(owners, id)
				}
			}
		}
	}
	return files
}

// projectFolders lists the folders that hold a project's chats.
func (p *Provider) projectFolders() (folders []string, err error) {
	sandboxed := filepath.Join(filepath.Dir(p.root), ".cache", ".gemini") // on macOS
	for _, root := range []string{p.root, sandboxed} {
		names, failure := list(filepath.Join(root, "tmp"))
		err = errors.Join(err, failure)
		for _, name := range names {
			folders = append(folders, filepath.Join(root, "tmp", name.Name()))
		}
	}
	return folders, err
}

// list returns a folder's entries, or none if there is no such folder.
func list(folder string) ([]os.DirEntry, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return entries, err
}

// find returns the sessions in the files whose names, without extension, are wanted.
func (p *Provider) find(wanted func(stem string) bool) ([]provider.Ref, error) {
	folders, err := p.projectFolders()
	errs := []error{err}
	var refs []provider.Ref
	failures := map[string]error{}
	for _, project := range folders {
		chats := filepath.Join(project, "chats")
		entries, err := list(chats)
		errs = append(errs, err)
		for _, entry := range entries {
			stem, isChat := strings.CutSuffix(strings.TrimSuffix(entry.Name(), "l"), ".json")
			if !isChat || !strings.HasPrefix(stem, filePrefix) || !wanted(stem) {
				continue
			}
			ref, err := identify(chats + string(filepath.Separator) + entry.Name())
			if err != nil {
				failures[lastWord(stem)] = err
			}
			if ref.ID != "" {
				refs = append(refs, ref)
			}
		}
	}
	refs = folder.Unique(refs, func(ref, other *provider.Ref) bool { return supersedes(ref.Path, other.Path) })
	// When a prompt overtakes a resume, the CLI leaves a stub beside the real file.
	for _, ref := range refs {
		delete(failures, ref.ID[:min(len(ref.ID), shortID)])
	}
	for _, name := range slices.Sorted(maps.Keys(failures)) {
		errs = append(errs, failures[name])
	}
	return refs, errors.Join(errs...)
}

// identify reads a transcript's id, of which its name holds only the start. The
// id is empty for anything but a regular file with content.
func identify(path string) (provider.Ref, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrPermission) {
		return provider.Ref{}, err
	} else if err != nil {
		return provider.Ref{}, nil // deleted just now, or a link that leads nowhere
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return provider.Ref{}, err
	}
	var start [idWindow]byte
	n, _ := file.Read(start[:])
	id := leadingID(start[:n])
	if id == "" {
		// Its keys are in another order or encoding, or its first line is damaged.
		if l, err := skim(path); err == nil {
			id = l.sessionID
		}
	}
	if id == "" || strings.HasPrefix(id, "-") { // it would be an option of the resume command
		return provider.Ref{}, fmt.Errorf("%s is not a Gemini CLI session: it has no valid sessionId. Move it out of that folder", path)
	}
	return provider.Ref{Key: session.Key{Source: Source, ID: id}, Path: path, Size: info.Size(), ModTime: info.ModTime()}, nil
}

func leadingID(start []byte) string {
	d := jx.GetDecoder()
	defer jx.PutDecoder(d)
	d.ResetBytes(start)
	fields, err := d.ObjIter()
	if err != nil || !fields.Next() || string(fields.Key()) != "sessionId" {
		return ""
	}
	id, _ := jsonl.String(d)
	return id
}

// supersedes chooses between two files of one session. The CLI copies an old
// folder to its new name and an old document to a log, so the time of a file
// says nothing about its content.
func supersedes(path, other string) bool {
	l, err := skim(path)
	if err != nil {
		return false
	}
	rival, err := skim(other)
	if err != nil {
		return true
	}
	switch a, b := l.header(), rival.header(); {
	case a.HasPrompt != b.HasPrompt:
		return a.HasPrompt
	case !a.UpdatedAt.Equal(b.UpdatedAt):
		return a.UpdatedAt.After(b.UpdatedAt)
	case isDocument(path) != isDocument(other):
		return isDocument(other)
	}
	return filepath.Base(projectFolder(other)) == rival.projectHash
}

// isDocument reports a transcript of the older kind: a single JSON value.
func isDocument(path string) bool { return strings.HasSuffix(path, ".json") }

func projectFolder(transcript string) string { return filepath.Dir(filepath.Dir(transcript)) }
