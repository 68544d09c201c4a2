package catalog

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"session-absorb/absorb/host"
	"session-absorb/absorb/internal/repo"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
)

// Project is a git repository with all its work trees or, outside git, a folder with
// its subfolders. It is not safe for concurrent use.
type Project struct {
	// Root is the work tree or folder that was asked about, with its symlinks resolved.
	Root string
	Git  bool

	folders *folders
	tree    repo.Repo
	// roots and rootOf are filled in when first needed.
	roots  []string
	rootOf map[string]string
}

// Project returns the project that a folder belongs to. A work tree that holds
// the whole home folder, as for dotfiles, does not count.
func (c *Catalog) Project(dir string) *Project { return c.loadFolders().project(dir) }

func (f *folders) project(dir string) *Project {
	if p, known := f.projects[dir]; known {
		return p
	}
	p := f.plainFolder(dir)
	tree, found := repo.Find(dir)
	if found && !host.Within(f.realPath(f.env.Home), composed(tree.Root)) {
		p.Root = tree.Root
		p.Git = true
		p.tree = tree
	}
	f.projects[dir] = p
	return p
}

func (f *folders) plainFolder(dir string) *Project {
	return &Project{Root: host.Real(dir), folders: f, rootOf: map[string]string{}}
}

// MainRoot is the repository's main work tree, which gives the project its name.
func (p *Project) MainRoot() string {
	if p.Git {
		return p.tree.MainRoot()
	}
	return p.Root
}

func (p *Project) workTrees() []string {
	if p.Git {
		return p.tree.Worktrees()
	}
	return []string{p.Root}
}

// record describes one of the project's present work trees for the store.
func (p *Project) record(root string) store.Folder {
	folder := store.Folder{Path: root, Identity: host.Identity(root)}
	folder.Project = folder.Identity
	if p.Git {
		folder.Project = host.Identity(p.tree.CommonDir)
	}
	return folder
}

// Roots returns the project's work trees, the longest path first. They include those
// that were removed, and the former names of those that were renamed.
func (p *Project) Roots() []string {
	if p.roots != nil {
		return p.roots
	}
	p.roots = p.workTrees()
	own := p.record(p.Root)
	for _, saved := range p.folders.saved() {
		isOurs := saved.Project == own.Project || saved.Identity == own.Identity
		if isOurs && host.IsGone(saved.Path) {
			p.roots = append(p.roots, saved.Path)
		}
	}
	slices.SortStableFunc(p.roots, func(a, b string) int { return len(b) - len(a) })
	return p.roots
}

// Holds reports whether a folder, as a transcript recorded it, is part of the project.
func (p *Project) Holds(dir string) bool { return p.workTreeOf(dir) != "" }

// InOwnTree reports whether a folder lies in Root, under its present or a former name,
// and not in another of the project's work trees.
func (p *Project) InOwnTree(dir string) bool {
	root := p.workTreeOf(dir)
	return root != "" && p.folders.locate(root) == p.Root
}

// Relative returns a file's path within its work tree, which is the same in all of
// them. It returns a path outside the project as it is.
func (p *Project) Relative(path string) string {
	root := p.workTreeOf(filepath.Dir(path))
	if root == "" {
		return path
	}
	relative, err := filepath.Rel(composed(root), p.folders.realPath(path))
	if err != nil {
		return path
	}
	return relative
}

// MainPath returns the path that a file of any work tree has in the main one.
func (p *Project) MainPath(path string) string {
	if !p.Holds(filepath.Dir(path)) {
		return path
	}
	return filepath.Join(p.MainRoot(), p.Relative(path))
}

// workTreeOf returns the one of Roots that holds dir, or "".
func (p *Project) workTreeOf(dir string) string {
	root, known := p.rootOf[dir]
	if !known {
		root = p.findWorkTree(p.folders.realPath(dir))
		p.rootOf[dir] = root
	}
	return root
}

func (p *Project) findWorkTree(dir string) string {
	for _, root := range p.Roots() {
		if !host.Within(dir, composed(root)) {
			continue
		}
		if p.Git && hasNestedRepository(root, dir) {
			return ""
		}
		return root
	}
	return p.unrecordedWorkTree(dir)
}

// unrecordedWorkTree recognises a work tree that was removed before it was ever seen, by
// the usual naming: "shop-tax" beside "shop", whose branch "tax" or "shop-tax" is still there.
func (p *Project) unrecordedWorkTree(dir string) string {
	mainRoot := composed(p.MainRoot())
	rest, isBeside := strings.CutPrefix(dir, mainRoot)
	if !p.Git || !isBeside || len(rest) < 2 || !strings.Contains("-_.", rest[:1]) {
		return ""
	}
	suffix, _, _ := strings.Cut(rest, string(filepath.Separator))
	root := mainRoot + suffix
	wasRecorded := slices.ContainsFunc(p.folders.saved(), func(f store.Folder) bool { return composed(f.Path) == root })
	if wasRecorded || !host.IsGone(root) {
		return ""
	}
	if p.tree.HasBranch(suffix[1:]) || p.tree.HasBranch(filepath.Base(root)) {
		return root
	}
	return ""
}

// hasNestedRepository reports that dir lies in another repository below root.
func hasNestedRepository(root, dir string) bool {
	tree, found := repo.Find(dir)
	return found && len(composed(tree.Root)) > len(composed(root))
}

// lists reports whether a session is the project's. One that moved belongs where it is
// now, or else where it came from if that folder is gone.
func (p *Project) lists(h *session.Header) bool {
	return p.Holds(h.Cwd) || slices.ContainsFunc(h.EarlierCwds, p.Holds) && host.IsGone(h.Cwd)
}

// sessions keeps the project's sessions, those of its own work tree first.
func (p *Project) sessions(headers []*Cached) []*Cached {
	held := where(headers, p.lists)
	return moveToFront(held, func(h *Cached) bool { return p.InOwnTree(h.Header.Cwd) })
}

// sessionsOrParents is sessions. Outside git it falls back on those of the nearest
// parent below the home folder that has any.
func (p *Project) sessionsOrParents(headers []*Cached) []*Cached {
	held := p.sessions(headers)
	if len(held) > 0 || p.Git {
		return held
	}
	home := p.folders.realPath(p.folders.env.Home)
	for dir := composed(p.Root); dir != filepath.Dir(dir) && !host.Within(home, dir); dir = filepath.Dir(dir) {
		held = where(headers, func(h *session.Header) bool { return p.folders.realPath(h.Cwd) == dir })
		if len(held) > 0 {
			return held
		}
	}
	return nil
}

// composed spells accents in one way. macOS hands out a folder's name in either.
func composed(text string) string { return norm.NFC.String(text) }
