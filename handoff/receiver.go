package handoff

import (
	"cmp"
	"path/filepath"
	"slices"

	"session-absorb/absorb"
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
	project *absorb.Project
}

// newReceiver returns the caller, or what it would be in another CLI or folder.
func newReceiver(lib *absorb.Library, source session.Source, dir string) receiver {
	caller, _ := lib.Caller() // if in doubt, it misses only what is for one session
	dir = host.Real(cmp.Or(dir, lib.Env.Dir))
	return receiver{
		id:      caller.ID,
		source:  cmp.Or(source, lib.CallerSource()),
		dir:     dir,
		home:    host.Real(lib.Env.Home),
		project: lib.Project(dir),
	}
}

func (r receiver) fits(target store.Target) bool {
	return (target.CLI == "" || r.source == "" || target.CLI == r.source) &&
		(target.Session == "" || target.Session == r.id) &&
		(target.Cwd == "" || r.fitsFolder(target.Cwd, target.CwdGiven))
}

func (r receiver) fitsFolder(folder string, given bool) bool {
	switch {
	case given:
		// A session that was started further up in the same work tree fits too.
		return host.Within(r.dir, folder) || r.project.Git && host.Within(folder, r.dir) && r.project.Holds(folder)
	case r.project.Git:
		return r.project.Holds(folder)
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
	if r.project.Git {
		below, err := data.TargetFolders(r.project.Root)
		if err != nil {
			return nil, err
		}
		folders = append(folders, below...)
	}
	slices.Sort(folders)

	var targets []store.Target
	for _, folder := range slices.Compact(folders) {
		for _, given := range []bool{false, true} {
			for _, cli := range []session.Source{"", r.source} {
				for _, id := range []string{"", r.id} {
					targets = append(targets, store.Target{CLI: cli, Cwd: folder, CwdGiven: given, Session: id})
				}
			}
		}
	}
	return slices.DeleteFunc(targets, func(target store.Target) bool { return !r.fits(target) }), nil
}
