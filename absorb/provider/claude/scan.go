package claude

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/folder"
	"session-absorb/absorb/session"
)

const extension = ".jsonl"

// Scan implements provider.Provider.
func (p *Provider) Scan() ([]provider.Ref, error) {
	root, projects, err := p.openProjects()
	if root == nil {
		return nil, err
	}
	defer root.Close()
	errs := []error{err}
	found := make([][]provider.Ref, len(projects))
	for i, name := range projects {
		found[i], err = scanProject(root, name)
		errs = append(errs, err)
	}
	return newestCopies(slices.Concat(found...)), errors.Join(errs...)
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

func scanProject(root *folder.Folder, name string) ([]provider.Ref, error) {
	project, err := root.Open(name)
	if folder.IsFile(err) {
		return nil, nil
	} else if err != nil {
		return nil, unlessAbsent(err)
	}
	defer project.Close()
	names, err := project.Names()
	errs := []error{err}
	refs := make([]provider.Ref, 0, len(names))
	for _, name := range names {
		if id, isTranscript := strings.CutSuffix(name, extension); isTranscript && isSessionID(id) {
			if ref, err := project.Ref(session.Key{Source: Source, ID: id}, name); err == nil {
				refs = append(refs, ref)
			} else {
				errs = append(errs, err)
			}
		}
	}
	return refs, errors.Join(errs...)
}

// Locate implements provider.Provider.
func (p *Provider) Locate(id string) (newest provider.Ref, found bool) {
	if !isSessionID(id) {
		return newest, false
	}
	root, projects, _ := p.openProjects() // Scan reports what cannot be listed
	if root == nil {
		return newest, false
	}
	defer root.Close()
	for _, name := range projects {
		if ref, err := root.Ref(session.Key{Source: Source, ID: id}, filepath.Join(name, id+extension)); err == nil && (!found || isNewer(ref, newest)) {
			newest, found = ref, true
		}
	}
	return newest, found
}

// openProjects returns the folder of projects, if there is one, and the names in it.
func (p *Provider) openProjects() (*folder.Folder, []string, error) {
	root, err := folder.Open(p.projects())
	if err != nil {
		return nil, nil, unlessAbsent(err)
	}
	names, err := root.Names()
	slices.Sort(names)
	return root, names, err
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
