package folder

import (
	"io/fs"
	"os"
	"syscall"

	"session-absorb/absorb/provider"
)

type handle struct{}

// Open opens a folder, or a link to one.
func Open(path string) (*Folder, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: syscall.ENOTDIR}
	}
	info, err := os.Lstat(path)
	return &Folder{Path: path, IsLink: err != nil || !info.IsDir()}, nil
}

// Open opens a folder in this one.
func (f *Folder) Open(name string) (*Folder, error) { return Open(f.Join(name)) }

// Names lists the folder, once and in no order.
func (f *Folder) Names() ([]string, error) {
	dir, err := os.Open(f.Path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(-1)
}

// A listing has sizes too, but not that of a file that is being written.
func (*Folder) stat(_ string, ref *provider.Ref) (isRegular bool, _ error) {
	info, err := os.Stat(ref.Path)
	if err != nil {
		return false, err
	}
	ref.Size, ref.ModTime = info.Size(), info.ModTime()
	return info.Mode().IsRegular(), nil
}

// Close closes the folder.
func (*Folder) Close() {}
