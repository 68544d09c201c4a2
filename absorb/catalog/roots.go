package catalog

import (
	"slices"
	"strings"

	"session-absorb/absorb/host"
)

// ProjectRoots returns, for each entry, the MainRoot of its own project. After that come
// those of the other entries' projects whose lists have it too, as a folder outside git has
// the sessions of its subfolders. Entries may share a slice.
func (c *Catalog) ProjectRoots(entries []Entry) [][]string {
	f := c.loadFolders()
	own := map[string]*Project{}
	var projects []*Project
	isListed := map[string]bool{}
	for i := range entries {
		dir := entries[i].Cwd
		if dir == "" || own[dir] != nil {
			continue
		}
		p := f.project(f.survivingTree(dir))
		own[dir] = p
		if !isListed[p.MainRoot()] {
			isListed[p.MainRoot()] = true
			projects = append(projects, p)
		}
	}
	roots := make([][]string, len(entries))
	known := map[string][]string{"": {""}}
	for i := range entries {
		e := &entries[i]
		history := e.Cwd + strings.Join(e.EarlierCwds, "\x00")
		if known[history] == nil {
			known[history] = f.rootsOf(e, own[e.Cwd], projects)
		}
		roots[i] = known[history]
	}
	return roots
}

func (f *folders) rootsOf(e *Entry, own *Project, projects []*Project) []string {
	if own == nil {
		return []string{""}
	}
	roots := []string{own.MainRoot()}
	dir := f.realPath(e.Cwd)
	isGone := host.IsGone(e.Cwd)
	for _, p := range projects {
		// Asking every project about every folder would take too long.
		mayList := !p.Git && host.Within(dir, composed(p.Root)) || isGone && (p.Git || len(e.EarlierCwds) > 0)
		if mayList && !slices.Contains(roots, p.MainRoot()) && p.lists(&e.Header) {
			roots = append(roots, p.MainRoot())
		}
	}
	return roots
}
