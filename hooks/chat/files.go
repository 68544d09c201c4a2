package chat

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// The search for a file by its bare name stops at these counts.
const (
	maxWalked = 20_000
	maxFiles  = 3
)

func looksLikeFile(word string) bool {
	extension := filepath.Ext(word)
	return strings.ContainsAny(word, `/\`) || strings.ContainsFunc(extension, unicode.IsLetter)
}

// filesIn returns the paths that the first file name among words may stand for.
func (c *Chat) filesIn(words []string) []string {
	for _, word := range words {
		name := strings.TrimPrefix(bareWord(word), "@") // as the CLIs mention a file
		path := c.lib.Env.Abs(name)
		if info, err := os.Stat(path); err == nil && !info.IsDir() && (len(words) == 1 || looksLikeFile(name)) {
			return []string{path}
		}
		if looksLikeFile(name) { // it may have been deleted, or lie further down
			return append([]string{path}, findBelow(c.lib.Catalog.Project(c.lib.Env.Dir).Root, name)...)
		}
	}
	return nil
}

// findBelow returns the files below root whose paths end in name.
func findBelow(root, name string) []string {
	suffix := string(filepath.Separator) + filepath.FromSlash(name)
	var found []string
	walked := 0
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		walked++
		switch {
		case walked > maxWalked || len(found) == maxFiles:
			return fs.SkipAll
		case err != nil || path == root:
		case entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && strings.HasSuffix(path, suffix):
			found = append(found, path)
		}
		return nil
	})
	return found
}
