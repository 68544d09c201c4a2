package folder

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

type root struct {
	path string
	fd   int
}

func openRoot(path string) (r root, err error) {
	for err = unix.EINTR; errors.Is(err, unix.EINTR); { // as on network file systems
		r.fd, err = unix.Open(path, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	}
	if r.path = path; err != nil {
		return r, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return r, nil
}

func (r root) stat(path string, follow bool) (status, error) {
	flags := unix.AT_SYMLINK_NOFOLLOW
	if follow {
		flags = 0
	}
	var stat unix.Stat_t
	var err error = unix.EINTR
	for errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(r.fd, cmp.Or(strings.TrimPrefix(path[len(r.path):], "/"), "."), &stat, flags)
	}
	if err != nil {
		return status{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	kind := stat.Mode & unix.S_IFMT
	return status{
		isLink: kind == unix.S_IFLNK, isFolder: kind == unix.S_IFDIR, isRegular: kind == unix.S_IFREG,
		size: stat.Size, modified: time.Unix(stat.Mtim.Unix()), version: version{uint64(stat.Dev), stat.Ino, stat.Ctim.Nano()}, //nolint:unconvert // Dev is narrower on some processors
	}, nil
}

// Close closes the folder.
func (r root) Close() { _ = unix.Close(r.fd) }

// keepsVersions reports a file system that is known to keep a folder's change time.
// One that is shared or in user space may not.
func keepsVersions(path string) bool {
	var system unix.Statfs_t
	if unix.Statfs(path, &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}
