package skills

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/atomicfile"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
)

// Every change to the disk goes through this file, and a dry run makes none.

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// write replaces a file atomically, through any symlink. Only a new file gets mode.
func (j *job) write(path string, data []byte, mode fs.FileMode) error {
	path = host.Real(path)
	info, err := os.Lstat(path)
	switch {
	case err == nil && info.Mode()&fs.ModeSymlink != 0:
		return errors.New("it is a link to a file that does not exist")
	case err == nil && info.Mode()&0o200 == 0:
		return errors.New("it is read-only")
	case err == nil:
		mode = info.Mode()
	}
	return j.replace(path, data, mode)
}

// replace puts a file in the place of whatever is at path.
func (j *job) replace(path string, data []byte, mode fs.FileMode) error {
	if j.lib.DryRun() {
		return nil
	}
	if err := j.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	return atomicfile.Write(path, data, mode)
}

// removeLeftovers deletes what a killed install left in the folders that it writes to.
func (j *job) removeLeftovers(clis []provider.Installable) {
	if j.lib.DryRun() {
		return
	}
	paths := []string{j.program, j.recordPath()}
	for _, cli := range clis {
		paths = append(paths, j.mcpEntry(cli).Path)
		for _, file := range j.skillFiles(cli) {
			paths = append(paths, file.Path)
		}
		if hookable, ok := cli.(provider.Hookable); ok {
			path, _ := hookable.HookSettings()
			paths = append(paths, path)
		}
		if pluggable, ok := cli.(provider.Pluggable); ok {
			paths = append(paths, pluggable.Plugin(j.program).Path)
		}
	}
	for _, path := range paths {
		atomicfile.RemoveAbandoned(filepath.Dir(host.Real(path)), ".")
	}
}

func (j *job) makeFolder(dir string) error {
	if exists(dir) {
		return nil
	}
	if err := j.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	j.noteCreated(dir)
	return nil
}

func (j *job) noteCreated(path string) {
	if !slices.Contains(j.record.Created, path) {
		j.record.Created = append(j.record.Created, path)
	}
}

// remove deletes a file, and the folders that were made for it and are now empty.
func (j *job) remove(path string) error {
	if j.lib.DryRun() {
		return nil
	}
	dir := host.Real(filepath.Dir(path))
	if err := os.Remove(path); err != nil {
		return err
	}
	j.forget(path)
	for slices.Contains(j.record.Created, dir) && os.Remove(dir) == nil {
		j.forget(dir)
		dir = filepath.Dir(dir)
	}
	return nil
}

func (j *job) forget(path string) {
	j.record.Created = slices.DeleteFunc(j.record.Created, func(created string) bool { return created == path })
}

// backUp copies a file, folder or symlink below the data folder, and says where.
func (j *job) backUp(path string) (note string, err error) {
	name := strings.TrimPrefix(j.env.Tilde(path), "~")
	name = strings.TrimPrefix(name, filepath.VolumeName(name))
	copied := filepath.Join(j.env.DataDir(), "backups", j.env.Now().Format("2006-01-02T150405.000"), name)
	note = "the old one is saved as " + j.env.Tilde(copied)
	if j.lib.DryRun() {
		return note, nil
	}
	if err := os.MkdirAll(filepath.Dir(copied), 0o700); err != nil {
		return "", err
	}
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "", err
	case info.Mode()&fs.ModeSymlink != 0:
		return note, os.Symlink(host.Real(path), copied)
	case info.IsDir():
		return note, os.CopyFS(copied, os.DirFS(path))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return note, os.WriteFile(copied, data, info.Mode())
}

// setAside backs up whatever is at path, and deletes it.
func (j *job) setAside(path string) (note string, err error) {
	if note, err = j.backUp(path); err != nil || j.lib.DryRun() {
		return note, err
	}
	return note, os.RemoveAll(path)
}
