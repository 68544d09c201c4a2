// Package atomicfile writes files whole, and removes the temporary files that a
// killed write left behind.
package atomicfile

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"session-absorb/absorb/provider/running"
)

// A temporary file's name holds the id of the process that writes it.
const (
	tempPrefix = ".session-absorb-%d-"
	tempSuffix = ".tmp"
)

// Write puts a file with data and mode in the place of whatever is at path.
func Write(path string, data []byte, mode fs.FileMode) error {
	temp, err := CreateTemp(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err = cmp.Or(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(temp.Name(), path)
}

// CreateTemp makes a private file in dir, which RemoveLeftovers deletes once this
// process has ended. It first removes those of earlier processes.
func CreateTemp(dir string) (*os.File, error) {
	RemoveLeftovers(dir)
	return os.CreateTemp(dir, fmt.Sprintf(tempPrefix, os.Getpid())+"*"+tempSuffix)
}

// RemoveLeftovers deletes the temporary files in dir whose writers have ended.
func RemoveLeftovers(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), tempSuffix) {
			continue
		}
		var writer running.Claim
		if _, err := fmt.Sscanf(entry.Name(), tempPrefix, &writer.PID); err == nil && !writer.Holds() {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // the next run tries again
		}
	}
}
