// Package folder lists transcripts. Every list and search checks thousands of
// them, which takes longer through package os: that finds each file by its
// whole path, and lists each folder again although it has not changed.
package folder

import (
	"errors"
	"fmt"
	"iter"
	"os"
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
	memo memo
}

// Open opens a folder. Listings are remembered in memoFile, unless that is "".
func Open(path, memoFile string) (*Tree, error) {
	opened, err := openRoot(path)
	if err != nil {
		return nil, err
	}
	return &Tree{opened, readMemo(memoFile)}, nil
}

// Listing is what a folder holds.
type Listing struct {
	// IsLink is set if the last name in the folder's path is a link.
	IsLink bool
	names  string // sorted, with a slash after each
}

// Len counts the names.
func (l Listing) Len() int { return strings.Count(l.names, "/") }

// Names yields the names in order.
func (l Listing) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name, rest, more := strings.Cut(l.names, "/"); more && yield(name); {
			name, rest, more = strings.Cut(rest, "/")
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
	listing := Listing{IsLink: found.isLink}
	if found.isLink {
		found, err = t.stat(path, true)
	}
	if err != nil {
		return listing, err
	} else if !found.isFolder {
		return listing, fmt.Errorf("cannot list %s: %w", path, ErrFile)
	}
	var known bool
	if listing.names, known = t.memo.recall(found.version); known {
		return listing, nil
	}
	canLearn := t.memo.file != "" && found.version.isSettled() && keepsVersions(path)
	entries, err := os.ReadDir(path)
	var names strings.Builder
	for _, entry := range entries {
		names.WriteString(entry.Name())
		names.WriteByte('/')
	}
	if listing.names = names.String(); err == nil && canLearn {
		t.memo.learn(found.version, listing)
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
	for _, names := range t.memo.known {
		count += Listing{names: names}.Len()
	}
	return count
}

// Remember saves the listings since Open in the place of all earlier ones, if that
// is worth it. Call it after listing the whole tree.
func (t *Tree) Remember() { t.memo.save() }
