// Package atomicfile writes files whole, and removes the temporary files that a
// killed write left behind.
package atomicfile

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// tempPattern is a name that every CLI ignores. Gemini CLI deletes an unfinished
// "session-" file, and with it every file of that session.
const tempPattern = ".session-absorb-*.tmp"

// abandonedAfter is far longer than any write takes.
const abandonedAfter = time.Hour

// Publish writes a new private file, and gives it its name only once it is whole.
func Publish(name string, write func(io.Writer) error) error { return publish(name, 0o600, write) }

// Write puts a file with data and mode in the place of whatever has the name. It first
// removes what was abandoned in that folder.
func Write(name string, data []byte, mode fs.FileMode) error {
	RemoveAbandoned(filepath.Dir(name), ".")
	return publish(name, mode, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
}

func publish(name string, mode fs.FileMode, write func(io.Writer) error) error {
	folder := filepath.Dir(name)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	lock := folderLock(folder)
	defer lock.Close()
	_ = lock.RLock() // where a folder cannot be locked, RemoveAbandoned goes by age

	file, err := os.CreateTemp(folder, tempPattern)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	out := bufio.NewWriterSize(file, 64<<10)
	err = write(out)
	if err == nil {
		err = out.Flush()
	}
	if err == nil && mode != 0o600 { // as it was created
		err = file.Chmod(mode)
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}

// RemoveAbandoned deletes the temporary files that a killed write left in the folders
// below root that match a glob. It leaves a folder alone while a file is being written there.
// What it cannot delete stays for the next time.
func RemoveAbandoned(root, folders string) {
	names, _ := fs.Glob(os.DirFS(root), path.Join(folders, tempPattern)) // fails only on a bad pattern
	for _, name := range names {
		removeIfAbandoned(filepath.Join(root, filepath.FromSlash(name)))
	}
}

func removeIfAbandoned(name string) {
	lock := folderLock(filepath.Dir(name))
	defer lock.Close()
	abandoned, err := lock.TryLock()
	if err != nil {
		info, err := os.Lstat(name)
		abandoned = err == nil && time.Since(info.ModTime()) > abandonedAfter
	}
	if abandoned {
		_ = os.Remove(name)
	}
}

// folderLock locks the folder and not the file, so that it is held before the file exists.
func folderLock(folder string) *flock.Flock { return flock.New(folder, flock.SetFlag(os.O_RDONLY)) }
