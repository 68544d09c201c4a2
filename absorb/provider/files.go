package provider

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/tailscale/hujson"

	"session-absorb/absorb/host"
	"session-absorb/absorb/internal/jsonl"
)

// ReadSettings decodes a JSON file that may have comments. A missing file is
// an empty one.
func ReadSettings(path string, settings any) error {
	text, err := jsonl.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return ParseSettings(text, settings)
}

// ParseSettings is ReadSettings for text that is in no file.
func ParseSettings(text []byte, settings any) error {
	if len(text) == 0 {
		return nil
	}
	text, err := hujson.Standardize(append(slices.Clip(text), '\n')) // it may end in a comment
	if err != nil {
		return err
	}
	return json.Unmarshal(text, settings)
}

// ReadStart returns up to size bytes from the start of a file, as they are stored.
func ReadStart(path string, size int) ([]byte, error) {
	file, err := host.OpenWithoutWaiting(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start := make([]byte, size)
	n, _ := file.ReadAt(start, 0) // a short file is no fault, and ReadAt takes nothing out of a pipe
	return start[:n], nil
}

// Exists reports whether path leads to a file or folder.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsName reports an id that is safe in a path and as a command's argument.
func IsName(id string) bool {
	for _, c := range []byte(id) {
		isAlphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if !isAlphanumeric && c != '_' && c != '-' {
			return false
		}
	}
	return id != "" && id[0] != '-'
}
