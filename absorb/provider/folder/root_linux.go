//go:build amd64 || arm64

package folder

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

type root struct {
	path string
	fd   int
	name []byte // for the system, which wants it to end in NUL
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

// stat calls the system itself, since unix.Fstatat would allocate for each file,
// and tell the scheduler of each call.
func (r *root) stat(path string, follow bool) (status, error) {
	var flags uintptr
	if !follow {
		flags = unix.AT_SYMLINK_NOFOLLOW
	}
	r.name = append(append(r.name[:0], cmp.Or(strings.TrimLeft(path[len(r.path):], "/"), ".")...), 0)
	var stat unix.Stat_t
	errno := unix.EINTR
	for errno == unix.EINTR {
		_, _, errno = unix.RawSyscall6(unix.SYS_NEWFSTATAT, uintptr(r.fd), uintptr(unsafe.Pointer(&r.name[0])), uintptr(unsafe.Pointer(&stat)), flags, 0, 0)
	}
	if errno != 0 {
		return status{}, &fs.PathError{Op: "stat", Path: path, Err: errno}
	}
	kind := stat.Mode & unix.S_IFMT
	return status{
		isLink: kind == unix.S_IFLNK, isFolder: kind == unix.S_IFDIR, isRegular: kind == unix.S_IFREG,
		size: stat.Size, modified: time.Unix(stat.Mtim.Unix()), version: version{stat.Dev, stat.Ino, stat.Ctim.Nano()},
	}, nil
}

// Close closes the folder.
func (r *root) Close() { _ = unix.Close(r.fd) }

// keepsVersions reports a file system that is known to keep a folder's change time.
// One that is shared or in user space may not.
func keepsVersions(path string) bool {
	var system unix.Statfs_t
	if unix.Statfs(path, &system) != nil {
		return false
	}
	switch system.Type {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}
