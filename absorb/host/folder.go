package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// RequireFolder fails unless path is a folder.
func RequireFolder(path string) error {
	info, err := os.Stat(path)
	switch {
	case path == "":
		return errors.New("the folder is not known")
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the folder %q does not exist", path)
	case err == nil && !info.IsDir():
		return fmt.Errorf("%q is not a folder", path)
	}
	return err
}

// IsGone reports that nothing is at path.
func IsGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// OpenWithoutWaiting is os.Open, except that it does not wait for a writer if path is a FIFO.
func OpenWithoutWaiting(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// CanWriteIn reports whether a file can be made in a folder. It tries, since a
// sandbox does not show in the permission bits.
func CanWriteIn(dir string) bool {
	probe, err := os.CreateTemp(dir, ".session-absorb-probe-*")
	if err != nil {
		return false
	}
	_ = probe.Close()
	_ = os.Remove(probe.Name())
	return true
}

// Identity returns a value that a folder keeps when it is renamed within its file
// system: its inode, and its time of birth because inodes are used again. Where the
// system has no such time, it is the path.
func Identity(folder string) string {
	if identity, ok := fileIdentity(folder); ok {
		return identity
	}
	return folder
}
