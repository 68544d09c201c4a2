package handoff

import (
	"cmp"
	"path/filepath"
	"slices"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
)

// receiver is whose inbox is being looked at.
type receiver struct {
	id      string
	source  session.Source // empty for a person at a terminal, whom every CLI fits
	dir     string
	home    string
	project *catalog.Project
	// locate follows a folder that has been renamed.
	locate func(string) string
}

// newReceiver returns the caller, or what it would be in another CLI or folder.
func newReceiver(lib *absorb.Library, source session.Source, dir string) receiver {
	caller, _ := lib.Catalog.Caller() // if in doubt, it misses only what is for one session
	dir = host.Real(cmp.Or(dir, lib.Env.Dir))
	return receiver{
		id:      caller.ID,
		source:  cmp.Or(source, lib.Catalog.CallerSource()),
		dir:     dir,
		home:    host.Real(lib.Env.Home),
		project: lib.Catalog.Project(dir),
		locate:  lib.Catalog.Locator(),
	}
}

func (r receiver) fits(target store.Target) bool {
	return (target.CLI == "" || r.source == "" || target.CLI == r.source) &&
		(target.Session == "" || target.Session == r.id) &&
		(target.Cwd == "" || r.fitsFolder(target.Cwd, target.CwdGiven))
}

func (r receiver) fitsFolder(recorded string, given bool) bool {
	inRepository := r.project.Git && r.project.Holds(recorded)
	folder := r.locate(recorded)
	switch {
	case given && inRepository:
		// Another work tree's handoff is that one's alone, for as long as it exists.
		above := host.Within(folder, r.dir) && r.project.InOwnTree(recorded)
		return host.Within(r.dir, folder) || above || host.IsGone(folder)
	case given:
		return host.Within(r.dir, folder)
	case r.project.Git:
		return inRepository
	case host.Within(r.home, folder):
		// The home folder and those above it hold all of the user's projects.
		return host.Within(folder, r.dir) && host.Within(r.dir, folder)
	}
	return host.Within(r.dir, folder)
}

// targets lists every target that fits, so that the store can look them up in an index.
func (r receiver) targets(data *store.Store) ([]store.Target, error) {
	folders := []string{"", r.dir}
	for dir := r.dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Dir(dir))
	}
	for _, root := range r.project.Roots() {
		folders = append(folders, root)
		if r.project.Git {
			below, err := data.TargetFolders(root)
			if err != nil {
				return nil, err
			}
			folders = append(folders, below...)
		}
	}
	slices.Sort(folders)

	var targets []store.Target
	for _, folder := range slices.Compact(folders) {
		for _, given := range []bool{false, true} {
			if !r.fits(store.Target{Cwd: folder, CwdGiven: given}) {
				continue
			}
			for _, cli := range []session.Source{"", r.source} {
				targets = append(targets,
					store.Target{CLI: cli, Cwd: folder, CwdGiven: given},
					store.Target{CLI: cli, Cwd: folder, CwdGiven: given, Session: r.id})
			}
		}
	}
	return targets, nil
}
