package skills

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"session-absorb/absorb/generated"
	"session-absorb/absorb/provider"
)

// condition is how a file on disk compares with the one that we would write.
type condition int

const (
	absent condition = iota
	current
	stale   // ours and untouched, but from another release or location
	edited  // ours, and changed by the user
	foreign // never ours
)

func (j *job) inspect(file provider.File) (condition, error) {
	data, err := os.ReadFile(file.Path)
	if errors.Is(err, fs.ErrNotExist) || slices.Contains(j.retired, file.Path) {
		return absent, nil
	}
	if err != nil {
		return foreign, err
	}
	switch text := string(data); {
	case !strings.Contains(text, generated.Mark):
		return foreign, nil
	case generated.Normalize(text) == generated.Normalize(generated.WithChecksum(file.Text)):
		return current, nil
	case generated.IsUnedited(text):
		return stale, nil
	}
	return edited, nil
}

// conflictingCommand returns the user's own command that file would hide, or "".
func (j *job) conflictingCommand(file provider.File) string {
	for _, path := range file.ConflictingPaths {
		if found, _ := j.inspect(provider.File{Path: path}); found == foreign {
			return path
		}
	}
	return ""
}
