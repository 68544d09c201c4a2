package claude

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/folder"
	"session-absorb/absorb/session"
)

const extension = ".jsonl"

const separator = string(filepath.Separator)

// Scan implements provider.Provider.
func (p *Provider) Scan() ([]provider.Ref, error) {
	root := p.projects()
	tree, err := folder.Open(root, folder.MemoFile(p.env, Source))
	if err != nil {
		return nil, unlessAbsent(err)
	}
	defer tree.Close()
	projects, err := tree.List(root)
	errs := []error{err}
	type project struct {
		path string
		folder.Listing
	}
	listed, names := make([]project, 0, projects.Len()), 0
	for name := range projects.Names() {
		path := root + separator + name
		listing, err := tree.List(path)
		if listed, names = append(listed, project{path, listing}), names+listing.Len(); !errors.Is(err, folder.ErrFile) {
			errs = append(errs, unlessAbsent(err))
		}
	}
	tree.Remember()
	refs := make([]provider.Ref, 0, names)
	for _, project := range listed {
		for name := range project.Names() {
			if id, isTranscript := strings.CutSuffix(name, extension); isTranscript && isSessionID(id) {
				if ref, err := tree.Ref(session.Key{Source: Source, ID: id}, project.path+separator+name); err == nil {
					refs = append(refs, ref)
				} else if _, gone := os.Lstat(ref.Path); !errors.Is(gone, fs.ErrNotExist) { // or it was deleted just now
					errs = append(errs, err)
				}
			}
		}
	}
	return newestCopies(refs), errors.Join(errs...)
}

func newestCopies(all []provider.Ref) []provider.Ref {
	refs, places := all[:0], make(map[string]int32, len(all))
	for _, ref := range all {
		if place, seen := places[ref.ID]; !seen {
			places[ref.ID], refs = int32(len(refs)), append(refs, ref)
		} else if isNewer(ref, refs[place]) {
			refs[place] = ref
		}
	}
	return refs
}

// isNewer chooses between copies: a project that was moved leaves one behind.
func isNewer(ref, other provider.Ref) bool { return ref.ModTime.After(other.ModTime) }

// Locate implements provider.Provider.
func (p *Provider) Locate(id string) (newest provider.Ref, found bool) {
	if !isSessionID(id) {
		return newest, false
	}
	root := p.projects()
	tree, err := folder.Open(root, "")
	if err != nil {
		return newest, false
	}
	defer tree.Close()
	projects, _ := tree.List(root) // Scan reports what cannot be listed
	for name := range projects.Names() {
		if ref, err := tree.Ref(session.Key{Source: Source, ID: id}, root+separator+name+separator+id+extension); err == nil && (!found || isNewer(ref, newest)) {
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
