package catalog

import (
	"path/filepath"
	"slices"
	"sync"

	"session-absorb/absorb/host"
	"session-absorb/absorb/store"
)

// folders answers one call's questions about paths. It knows the folders that were
// seen before, and so those that have been renamed or removed since.
type folders struct {
	env      host.Env
	store    func() (*store.Store, error)
	saved    func() []store.Folder
	renames  func() []rename
	projects map[string]*Project
	symlinks host.Resolver
}

// rename is a folder's former and present path.
type rename struct{ from, to string }

func (c *Catalog) loadFolders() *folders {
	f := &folders{env: c.env, store: c.store, projects: map[string]*Project{}, symlinks: host.Resolver{}}
	f.saved = sync.OnceValue(func() []store.Folder { return fromStore(c, (*store.Store).Folders) })
	f.renames = sync.OnceValue(f.findRenames)
	return f
}

// realPath returns the spelling of a recorded path by which it is compared, or "" if it
// is not a path of this system.
func (f *folders) realPath(recorded string) string {
	path := f.env.LocalPath(recorded)
	if !filepath.IsAbs(path) {
		return ""
	}
	return composed(f.symlinks.Real(path))
}

// Locate returns where a path that a transcript or a handoff recorded is now. It
// follows a renamed folder, and reads a Windows path as WSL does.
func (c *Catalog) Locate(recorded string) string { return c.loadFolders().locate(recorded) }

// Locator returns Locate for many paths. It is not safe for concurrent use.
func (c *Catalog) Locator() func(recorded string) string { return c.loadFolders().locate }

func (f *folders) locate(recorded string) string {
	path := f.env.LocalPath(recorded)
	for _, r := range f.renames() {
		if real := f.realPath(path); host.Within(real, r.from) {
			return r.to + real[len(r.from):]
		}
	}
	return path
}

// findRenames pairs the paths at which one folder was seen, the longest former path
// first. It looks at no other folder, which may be on a drive that does not answer.
func (f *folders) findRenames() []rename {
	if len(f.saved()) == 0 {
		return nil
	}
	paths := map[string][]string{}
	current := f.project(f.env.Dir)
	for _, folder := range slices.Concat(f.saved(), []store.Folder{current.record(current.Root)}) {
		if !slices.Contains(paths[folder.Identity], folder.Path) {
			paths[folder.Identity] = append(paths[folder.Identity], folder.Path)
		}
	}
	var renames []rename
	for identity, seenAt := range paths {
		if len(seenAt) < 2 {
			continue
		}
		present := slices.IndexFunc(seenAt, func(path string) bool { return host.Identity(path) == identity })
		for _, path := range seenAt {
			if present >= 0 && host.IsGone(path) {
				renames = append(renames, rename{from: composed(path), to: seenAt[present]})
			}
		}
	}
	slices.SortFunc(renames, func(a, b rename) int { return len(b.from) - len(a.from) })
	return renames
}

// survivingTree returns another work tree of the project if dir lay in one that was
// removed, and otherwise dir.
func (f *folders) survivingTree(dir string) string {
	for _, removed := range f.saved() {
		if !host.Within(dir, removed.Path) || !host.IsGone(removed.Path) {
			continue
		}
		for _, other := range f.saved() {
			if other.Project == removed.Project && !host.IsGone(other.Path) {
				return other.Path
			}
		}
	}
	return dir
}

// RememberProject saves which folders make up dir's project, so that their sessions and
// handoffs stay with it once a work tree is removed or a folder renamed.
func (c *Catalog) RememberProject(dir string) error {
	f := c.loadFolders()
	return f.save(f.project(dir))
}

// remember saves the projects of those entries whose folders are not known yet, and
// the current project if it has one of them.
func (f *folders) remember(entries []Entry) error {
	known := make(map[string]bool, len(f.saved()))
	for _, folder := range f.saved() {
		known[folder.Path] = true
	}
	current := f.project(f.env.Dir)
	var projects []*Project
	for _, e := range entries {
		if host.Within(e.Cwd, current.Root) {
			projects = append(projects, current)
		}
		if !known[e.Cwd] && filepath.IsAbs(e.Cwd) {
			projects = append(projects, f.project(e.Cwd))
		}
	}
	return f.save(projects...)
}

// save writes those work trees of some projects that the store does not have as they are now.
func (f *folders) save(projects ...*Project) error {
	var changed []store.Folder
	done := map[string]bool{"": true} // a session's folder may not be known
	for _, p := range projects {
		if done[p.Root] {
			continue
		}
		done[p.Root] = true
		for _, root := range p.workTrees() {
			folder := p.record(root)
			if !slices.Contains(f.saved(), folder) && !host.IsGone(root) {
				changed = append(changed, folder)
			}
		}
	}
	if len(changed) == 0 {
		return nil
	}
	data, err := f.store()
	if err != nil {
		return err
	}
	return data.SaveFolders(changed)
}
