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

const (
	extension = ".jsonl"
	separator = string(filepath.Separator)
)

// Scan implements provider.Provider.
func (p *Provider) Scan() ([]provider.Ref, error) {
	tree, err := folder.Open(p.projects(), folder.MemoFile(p.env, Source))
	if err != nil {
		return nil, unlessAbsent(err)
	}
	defer tree.Close()
	projects, errs := listProjects(tree, p.projects())
	tree.Remember()
	refs := make([]provider.Ref, 0, tree.Expected())
	for _, project := range projects {
		for name := range project.Names() {
			id, isTranscript := strings.CutSuffix(name, extension)
			if !isTranscript || !isSessionID(id) {
				continue
			}
			if ref, err := tree.Ref(session.Key{Source: Source, ID: id}, project.path+separator+name); err == nil {
				refs = append(refs, ref)
			} else if _, gone := os.Lstat(ref.Path); !errors.Is(gone, fs.ErrNotExist) { // or it was deleted just now
				errs = append(errs, err)
			}
		}
	}
	return newestCopies(refs), errors.Join(errs...)
}

type projectFolder struct {
	path string
	folder.Listing
}

func listProjects(tree *folder.Tree, root string) (projects []projectFolder, errs []error) {
	all, err := tree.List(root)
	errs = append(errs, err)
	for name := range all.Names() {
		path := root + separator + name
		if listing, err := tree.List(path); !errors.Is(err, folder.ErrFile) {
			projects, errs = append(projects, projectFolder{path, listing}), append(errs, unlessAbsent(err))
		}
	}
	return projects, errs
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
