package provider

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"session-absorb/absorb/host"
)

// maxDepth bounds "**" and the folders inside a sidecar, since a link may form a loop.
const maxDepth = 8

// A walker matches patterns against folders during one scan, and lists each folder once.
type walker struct {
	listings map[string][]string      // sorted names
	sidecars map[string][]foundFile   // sessions may share one
	skip     func(folder string) bool // may be nil
	errs     []error
}

func newWalker(skip func(folder string) bool) *walker {
	return &walker{listings: map[string][]string{}, sidecars: map[string][]foundFile{}, skip: skip}
}

// walk visits the paths below dir that match the steps of a pattern. id is what ID
// stands for, if that is known yet.
func (w *walker) walk(dir string, steps []string, id string, visit func(path, id string)) {
	if len(steps) == 0 {
		visit(dir, id)
		return
	}
	step := steps[0]
	rest := steps[1:]
	if id != "" && !strings.Contains(step, "*") {
		step = strings.ReplaceAll(step, ID, id)
	}
	switch {
	case step == "**":
		w.walkDeep(dir, rest, id, visit, maxDepth)
	case !strings.ContainsAny(step, "*{"):
		w.walk(filepath.Join(dir, step), rest, id, visit)
	default:
		for _, name := range w.list(dir) {
			named, ok := match(step, name)
			if ok && (id == "" || named == "" || named == id) {
				w.walk(dir+string(filepath.Separator)+name, rest, cmp.Or(id, named), visit)
			}
		}
	}
}

func (w *walker) walkDeep(dir string, steps []string, id string, visit func(path, id string), depth int) {
	if w.skip != nil && w.skip(dir) {
		return
	}
	w.walk(dir, steps, id, visit)
	if depth == 0 {
		return
	}
	for _, name := range w.list(dir) {
		if !strings.Contains(name, ".") { // which spares a call for each transcript
			w.walkDeep(filepath.Join(dir, name), steps, id, visit, depth-1)
		}
	}
}

// match compares a name with a step of the form PREFIX[*SEPARATOR][{id}]SUFFIX.
func match(step, name string) (id string, ok bool) {
	before, suffix, hasID := strings.Cut(step, ID)
	prefix, separator, hasStar := strings.Cut(before, "*")
	if !hasID {
		suffix = separator
	}
	rest, hasPrefix := strings.CutPrefix(name, prefix)
	rest, hasSuffix := strings.CutSuffix(rest, suffix)
	if !hasPrefix || !hasSuffix || !hasID {
		return "", hasPrefix && hasSuffix
	}
	if hasStar {
		_, rest, _ = strings.Cut(rest, separator)
	}
	return rest, IsName(rest)
}

// list returns the names in a folder, or none if there is no such folder.
func (w *walker) list(dir string) []string {
	names, listed := w.listings[dir]
	if listed {
		return names
	}
	names, err := readNames(dir)
	if !isAbsent(err) {
		w.report(err)
	}
	w.listings[dir] = names
	return names
}

func readNames(dir string) ([]string, error) {
	folder, err := host.OpenWithoutWaiting(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(-1)
	slices.Sort(names)
	return names, err
}

// sidecar is filesAt, without a call for what a listing shows to be absent.
func (w *walker) sidecar(path string) []foundFile {
	if w.isUnlisted(path) || w.isUnlisted(filepath.Dir(path)) {
		return nil
	}
	files, known := w.sidecars[path]
	if !known {
		files = filesAt(path, maxDepth)
		w.sidecars[path] = files
	}
	return files
}

// isUnlisted reports whether path's folder was listed, and lacks it.
func (w *walker) isUnlisted(path string) bool {
	names, listed := w.listings[filepath.Dir(path)]
	_, exists := slices.BinarySearch(names, filepath.Base(path))
	return listed && !exists
}

func (w *walker) report(err error) {
	if err != nil {
		w.errs = append(w.errs, err)
	}
}

// reportUnlessGone reports a link that leads nowhere, but not a file that is not there.
func (w *walker) reportUnlessGone(path string, err error) {
	if _, missing := os.Lstat(path); !isAbsent(missing) {
		w.report(err)
	}
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
