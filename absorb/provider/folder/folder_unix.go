//go:build unix

package folder

import (
	"errors"
	"io/fs"
	"time"

	"golang.org/x/sys/unix"

	"session-absorb/absorb/provider"
)

type handle struct{ fd int }

// Open opens a folder, or a link to one.
func Open(path string) (*Folder, error) { return open(unix.AT_FDCWD, path, path) }

// Open opens a folder in this one.
func (f *Folder) Open(name string) (*Folder, error) { return open(f.fd, name, f.Join(name)) }

func open(parent int, name, path string) (*Folder, error) {
	f := &Folder{Path: path}
	try := func(flags int) error {
		return uninterrupted(func() (err error) {
			f.fd, err = unix.Openat(parent, name, flags|unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
			return err
		})
	}
	err := try(unix.O_NOFOLLOW)
	if f.IsLink = err != nil && !errors.Is(err, fs.ErrNotExist); f.IsLink {
		err = try(0)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return f, nil
}

// Names lists the folder, once and in no order.
func (f *Folder) Names() (names []string, err error) {
	var buf [8 << 10]byte
	for {
		var size int
		if err := uninterrupted(func() (err error) {
			size, err = unix.ReadDirent(f.fd, buf[:])
			return err
		}); err != nil {
			return names, &fs.PathError{Op: "list", Path: f.Path, Err: err}
		}
		if size == 0 {
			return names, nil
		}
		_, _, names = unix.ParseDirent(buf[:size], -1, names)
	}
}

func (f *Folder) stat(name string, ref *provider.Ref) (isRegular bool, _ error) {
	var stat unix.Stat_t
	if err := uninterrupted(func() error { return unix.Fstatat(f.fd, name, &stat, 0) }); err != nil {
		return false, &fs.PathError{Op: "stat", Path: ref.Path, Err: err}
	}
	ref.Size, ref.ModTime = stat.Size, time.Unix(stat.Mtim.Unix())
	return stat.Mode&unix.S_IFMT == unix.S_IFREG, nil
}

// Close closes the folder.
func (f *Folder) Close() { _ = unix.Close(f.fd) }

// uninterrupted repeats a call that a signal ended, as happens on network file systems.
func uninterrupted(call func() error) error {
	for {
		if err := call(); err != unix.EINTR { //nolint:errorlint // a bare errno
			return err
		}
	}
}
