package absorb

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/repo"
	"session-absorb/absorb/session"
)

// Project is a git work tree or, outside git, a folder with its subfolders. It
// is not safe for concurrent use.
type Project struct {
	// Root has its symlinks resolved.
	Root string
	Git  bool

	places map[string]place
	paths  host.Resolver
}

func newProject(root string, git bool) *Project {
	return &Project{Root: root, Git: git, places: map[string]place{}, paths: host.Resolver{}}
}

// place is a folder with its symlinks resolved, and whether the project holds it.
type place struct {
	real string
	held bool
}

// Project returns the project that a folder belongs to. A work tree that holds
// the whole home folder, as for dotfiles, does not count.
func (l *Library) Project(dir string) *Project {
	if tree, found := repo.Find(dir); found && !host.Within(host.Real(l.Env.Home), tree.Root) {
		return newProject(tree.Root, true)
	}
	return newProject(host.Real(dir), false)
}

// Holds reports whether a folder is part of the project.
func (p *Project) Holds(dir string) bool { return p.place(dir).held }

// isNear reports a folder that is part of the project, or holds it.
func (p *Project) isNear(dir string) bool {
	place := p.place(dir)
	return place.held || host.Within(p.Root, place.real)
}

func (p *Project) place(dir string) place {
	found, known := p.places[dir]
	if !known && filepath.IsAbs(dir) {
		found.real = p.paths.Real(dir)
		if found.held = host.Within(found.real, p.Root); found.held && p.Git {
			tree, _ := repo.Find(dir) // another work tree may lie inside this one
			found.held = tree.Root == p.Root
		}
		p.places[dir] = found
	}
	return found
}

// RequireFolder fails unless path is a folder.
func RequireFolder(path string) error {
	info, err := os.Stat(path)
	switch {
	case path == "":
		return errors.New("the folder is not known")
	case errors.Is(err, os.ErrNotExist):
		return fmt.Errorf("the folder %q does not exist", path)
	case err == nil && !info.IsDir():
		return fmt.Errorf("%q is not a folder", path)
	}
	return err
}

// Here returns the newest session in dir's project other than the caller.
func (l *Library) Here(dir string, source session.Source) (Entry, error) {
	return only(l.Siblings(dir, source, 1))
}

// Siblings returns up to limit sessions of dir's project other than the caller,
// the newest first, or an error if there is none.
func (l *Library) Siblings(dir string, source session.Source, limit int) ([]Entry, error) {
	caller, err := l.Caller()
	if err != nil {
		return nil, err
	}
	return l.newestIn(dir, source, limit, caller)
}

// Newest returns the newest session in dir's project, which may be the caller.
func (l *Library) Newest(dir string, source session.Source) (Entry, error) {
	return only(l.newestIn(dir, source, 1, session.Key{}))
}

// Last returns up to limit sessions of any folder other than the caller, the
// newest first, or an error if there is none.
func (l *Library) Last(source session.Source, limit int) ([]Entry, error) {
	return l.Siblings(anywhere, source, limit)
}

// anywhere stands for every folder. No real path holds a NUL.
const anywhere = "\x00"

func (l *Library) newestIn(dir string, source session.Source, limit int, except session.Key) ([]Entry, error) {
	keep := func(h *session.Header) bool { return isConversation(h) && h.Key != except }
	what := "session"
	if source != "" {
		what = l.CLI(source).Name + " session"
	}
	if except.ID != "" {
		what = "other " + what
	}
	var entries []Entry
	var none error
	if dir == anywhere {
		entries = l.newest(l.refs(source), selection{limit: limit, header: keep})
		none = NotFound(`no %s was found. Run "sa doctor" to see where sessions are looked for`, what)
	} else if err := RequireFolder(dir); err != nil {
		// A deleted folder still has its sessions, but a mistyped one must not get its parent's.
		gone := newProject(host.Real(dir), false)
		entries = l.newest(l.refs(source), selection{limit: limit, header: func(h *session.Header) bool { return keep(h) && gone.Holds(h.Cwd) }})
		none = fmt.Errorf("%w. Run this in a project's folder, or name one with --cwd", err)
	} else {
		project := l.Project(dir)
		entries = l.inProject(l.refsNear(source, project), project, limit, keep)
		none = NotFound(`no %s in %s. Run "sa list" to see those of other folders`, what, l.Folder(dir))
	}
	if len(entries) == 0 {
		return nil, none
	}
	l.introduce(entries)
	return entries, nil
}

func only(entries []Entry, err error) (Entry, error) {
	if err != nil {
		return Entry{}, err
	}
	return entries[0], nil
}

// inProject chooses among the sessions of a project. Outside git it falls
// back on those of the nearest parent below the home folder that has any.
func (l *Library) inProject(refs []*provider.Ref, project *Project, limit int, keep func(*session.Header) bool) []Entry {
	home, nearest := host.Real(l.Env.Home), ""
	entries := l.newest(refs, selection{limit: limit, header: func(h *session.Header) bool {
		if !keep(h) {
			return false
		}
		place := project.place(h.Cwd)
		if !project.Git && len(place.real) > len(nearest) && host.Within(project.Root, place.real) && !host.Within(home, place.real) {
			nearest = place.real
		}
		return place.held
	}})
	if len(entries) > 0 || nearest == "" {
		return entries
	}
	return l.newest(refs, selection{limit: limit, header: func(h *session.Header) bool { return keep(h) && project.place(h.Cwd).real == nearest }})
}
