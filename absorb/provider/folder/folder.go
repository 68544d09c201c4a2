// Package folder lists transcripts. Every list and search checks thousands of
// them, which takes half as long again through package os: that finds each file by
// its whole path, and allocates far more than the two facts that are needed.
package folder

import (
	"errors"
	"fmt"
	"path/filepath"
	"syscall"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Folder is an open folder.
type Folder struct {
	Path string
	// IsLink is set if the last name in Path is a link.
	IsLink bool
	handle
}

// IsFile reports that Open failed only because the name is not that of a folder.
func IsFile(err error) bool { return errors.Is(err, syscall.ENOTDIR) }

// Join returns the path of a name in the folder.
func (f *Folder) Join(name string) string { return f.Path + string(filepath.Separator) + name }

// Ref looks up the transcript with a name. It follows links.
func (f *Folder) Ref(key session.Key, name string) (provider.Ref, error) {
	ref := provider.Ref{Key: key, Path: f.Join(name)}
	isRegular, err := f.stat(name, &ref)
	if err == nil && !isRegular {
		err = fmt.Errorf("skipped %s: it is not a regular file", ref.Path)
	}
	return ref, err
}
