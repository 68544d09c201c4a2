package skills

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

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

// seal adds the text's own checksum after the mark, so that a later release can
// tell an old file from an edited one with nothing else to go by.
func seal(text string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(text)))
	return strings.Replace(text, provider.Mark, fmt.Sprintf("%s (%x)", provider.Mark, sum[:6]), 1)
}

func (j *job) inspect(file provider.File) (condition, error) {
	data, err := os.ReadFile(file.Path)
	if errors.Is(err, fs.ErrNotExist) || slices.Contains(j.retired, file.Path) {
		return absent, nil
	} else if err != nil {
		return foreign, err
	}
	// An editor or a dotfiles repository may change these without the user's hand.
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	text = strings.TrimSpace(text) + "\n"
	before, after, marked := strings.Cut(text, provider.Mark)
	_, after, _ = strings.Cut(after, "\n")
	switch {
	case !marked:
		return foreign, nil
	case text == seal(file.Text):
		return current, nil
	case text == seal(before+provider.Mark+"\n"+after):
		return stale, nil
	}
	return edited, nil
}

// rival returns the user's own command that file would hide, or "".
func (j *job) rival(file provider.File) string {
	for _, path := range file.Rivals {
		if found, _ := j.inspect(provider.File{Path: path}); found == foreign {
			return path
		}
	}
	return ""
}
