//go:build !linux || !(amd64 || arm64)

package folder

import (
	"io/fs"
	"os"
)

type root struct{}

func openRoot(path string) (root, error) {
	_, err := os.Stat(path)
	return root{}, err
}

func (root) stat(path string, follow bool) (status, error) {
	stat := os.Lstat
	if follow {
		stat = os.Stat
	}
	info, err := stat(path)
	if err != nil {
		return status{}, err
	}
	// On Windows, a junction is irregular.
	isLink := info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0
	return status{isLink: isLink, isFolder: info.IsDir(), isRegular: info.Mode().IsRegular(), size: info.Size(), modified: info.ModTime()}, nil
}

// Close closes the folder.
func (root) Close() {}

// keepsVersions is false, since change times have been tested on Linux only.
func keepsVersions(string) bool { return false }
