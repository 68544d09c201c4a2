package claude

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/folder"
	"session-absorb/absorb/session"
)

const (
	extension = ".jsonl"
	separator = string(filepath.Separator)
)

// Scan implements provider.Provider.
func (p *Provider) Scan() ([]provider.Ref, error) {
	return p.ScanExcept(func(string) bool { return false })
}

// ScanExcept implements provider.Placer.
func (p *Provider) ScanExcept(skip func(path string) bool) ([]provider.Ref, error) {
	tree, err := folder.Open(p.projects(), p.memo)
	if err != nil {
		return nil, unlessAbsent(err)
	}
	defer tree.Close()
	projects, err := tree.List(p.projects())
	expected := tree.Expected()
	refs, skipped, errs := make([]provider.Ref, 0, expected), make([]string, 0, expected), []error{err}
	add := func(id, path string) {
		if ref, err := tree.Ref(session.Key{Source: Source, ID: id}, path); err == nil {
			refs = append(refs, ref)
		} else if _, gone := os.Lstat(path); !errors.Is(gone, fs.ErrNotExist) { // or it was deleted just now
			errs = append(errs, err)
		}
	}
	for _, dir := range projects.All() {
		project, err := tree.List(dir)
		if !errors.Is(err, folder.ErrFile) {
			errs = append(errs, unlessAbsent(err))
		}
		for name, path := range project.All() {
			id, isTranscript := strings.CutSuffix(name, extension)
			switch {
			case !isTranscript || !isSessionID(id):
			case skip(path):
				skipped = append(skipped, path)
			default:
				add(id, path)
			}
		}
	}
	tree.Remember()
	for id, path := range copiesOf(refs, skipped) {
		add(id, path)
	}
	return folder.Unique(refs, isNewer), errors.Join(errs...)
}

// copiesOf yields those of paths that have the id of one of refs, and so may supersede it.
func copiesOf(refs []provider.Ref, paths []string) iter.Seq2[string, string] {
	return func(yield func(id, path string) bool) {
		if len(paths) == 0 {
			return
		}
		found := make(map[string]bool, len(refs))
		for _, ref := range refs {
			found[ref.ID] = true
		}
		for _, path := range paths {
			if id := strings.TrimSuffix(filepath.Base(path), extension); found[id] && !yield(id, path) {
				return
			}
		}
	}
}

// isNewer chooses between copies: a project that was moved leaves one behind.
func isNewer(ref, other *provider.Ref) bool {
	return cmp.Or(ref.ModTime.Compare(other.ModTime), cmp.Compare(other.Path, ref.Path)) > 0
}

// Locate implements provider.Provider.
func (p *Provider) Locate(id string) (newest provider.Ref, found bool) {
	if !isSessionID(id) {
		return newest, false
	}
	root := p.projects()
	tree, err := folder.Open(root, nil)
	if err != nil {
		return newest, false
	}
	defer tree.Close()
	projects, _ := tree.List(root) // Scan reports what cannot be listed
	for _, project := range projects.All() {
		if ref, err := tree.Ref(session.Key{Source: Source, ID: id}, project+separator+id+extension); err == nil && (!found || isNewer(&ref, &newest)) {
			newest, found = ref, true
		}
	}
	return newest, found
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// isSessionID leaves out subagents, which version 2.0 kept among the sessions.
func isSessionID(id string) bool { return provider.IsName(id) && !strings.HasPrefix(id, agentPrefix) }

// sideFolder holds a session's subagents, long tool results and title.
func sideFolder(transcript string) string { return strings.TrimSuffix(transcript, extension) }
