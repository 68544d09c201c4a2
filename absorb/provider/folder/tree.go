// Package folder lists transcripts. Every list and search checks thousands of
// them, which takes longer through package os: that finds each file by its
// whole path, and lists each folder again although it has not changed.
package folder

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// ErrFile reports that what was to be listed is no folder.
var ErrFile = errors.New("it is not a folder")

// Tree is an open folder. Its methods take paths that start with the folder's own.
// It is not safe for concurrent use.
type Tree struct {
	root
	memo  *Memo
	known listings
	seen  []seen
	// learnt is the work that remembering would spare the next scan, in names.
	learnt int
}

// Open opens a folder. Listings are remembered in memo, unless that is nil.
func Open(path string, memo *Memo) (*Tree, error) {
	opened, err := openRoot(path)
	if err != nil {
		return nil, err
	}
	known := memo.load()
	return &Tree{root: opened, memo: memo, known: known, seen: make([]seen, 0, len(known))}, nil
}

// Listing is what a folder holds.
type Listing struct {
	// IsLink is set if the last name in the folder's path is a link.
	IsLink bool
	// paths are sorted, and each ends in NUL. Being whole, they spare a scan joining thousands.
	paths  string
	prefix int // the length of what comes before each name
}

// Len counts the names.
func (l Listing) Len() int { return strings.Count(l.paths, "\x00") }

// All yields each name with its path, in order.
func (l Listing) All() iter.Seq2[string, string] {
	return func(yield func(name, path string) bool) {
		for path, rest, more := strings.Cut(l.paths, "\x00"); more && yield(path[l.prefix:], path); {
			path, rest, more = strings.Cut(rest, "\x00")
		}
	}
}

// status is what the system says of a file or folder.
type status struct {
	isLink, isFolder, isRegular bool
	size                        int64
	modified                    time.Time
	version                     version
}

// List lists a folder, or a link to one. With an error, the names that were read still count.
func (t *Tree) List(path string) (Listing, error) {
	found, err := t.stat(path, false)
	listing := Listing{IsLink: found.isLink, prefix: len(path) + 1}
	if found.isLink {
		found, err = t.stat(path, true)
	}
	if err != nil {
		return listing, err
	} else if !found.isFolder {
		return listing, fmt.Errorf("cannot list %s: %w", path, ErrFile)
	}
	state := found.version.at(path)
	if paths, known := t.known[state]; known {
		listing.paths, t.seen = paths, append(t.seen, seen{state, paths})
		return listing, nil
	}
	canLearn := t.memo != nil && found.version.isSettled() && keepsVersions(path)
	entries, err := os.ReadDir(path)
	var paths strings.Builder
	for _, entry := range entries {
		for _, part := range [...]string{path, string(filepath.Separator), entry.Name(), "\x00"} {
			paths.WriteString(part)
		}
	}
	if listing.paths = paths.String(); err == nil && canLearn {
		t.seen, t.learnt = append(t.seen, seen{state, listing.paths}), t.learnt+folderCost+listing.Len()
	}
	return listing, err
}

// Ref looks up a transcript. It follows links.
func (t *Tree) Ref(key session.Key, path string) (provider.Ref, error) {
	found, err := t.stat(path, true)
	if err == nil && !found.isRegular {
		err = fmt.Errorf("skipped %s: it is not a regular file", path)
	}
	return provider.Ref{Key: key, Path: path, Size: found.size, ModTime: found.modified}, err
}

// Expected counts the names in remembered listings, as a guess at the size of a scan.
func (t *Tree) Expected() (count int) {
	for _, paths := range t.known {
		count += Listing{paths: paths}.Len()
	}
	return count
}

// Remember saves the listings since Open in the place of all earlier ones, if that
// is worth it. Call it after listing the whole tree.
func (t *Tree) Remember() {
	if t.learnt >= savingCost {
		t.memo.replace(t.seen)
	}
}
