// Package sample holds five invented sessions, for trying the tool with no
// history of one's own.
package sample

import (
	"cmp"
	"embed"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

//go:embed all:home
var files embed.FS

// The sessions are written as if in this home folder, just before this time.
const (
	writtenIn = "/home/dev"
	writtenAt = "2026-06-01T12:00:00Z"
)

// Project returns the folder in which the newest session ran.
func Project(home string) string { return filepath.Join(home, "src", "tallybird") }

// Write lays the sessions out in an empty home folder, as if they had just run.
func Write(home string, now time.Time) error {
	// A digest would otherwise say that the changed files are gone.
	for _, name := range []string{
		"tallybird/worker/send.go", "tallybird/worker/send_test.go", "tallybird/worker/metrics.go",
		"trade-mirror-sync/api/orders.ts", "trade-mirror-sync/sync/window.ts", "field-notes/src/editor.css",
	} {
		if err := writeFile(filepath.Join(home, "src", name), "", now.AddDate(0, 0, -2)); err != nil {
			return err
		}
	}
	quoted, _ := json.Marshal(filepath.ToSlash(home))
	then, _ := time.Parse(time.RFC3339, writtenAt)
	stamp := regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.000Z`)
	return fs.WalkDir(files, "home", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, _ := files.ReadFile(name)
		var last time.Time
		text := stamp.ReplaceAllStringFunc(string(content), func(old string) string {
			written, _ := time.Parse(time.RFC3339, old)
			last = now.Add(written.Sub(then))
			return last.UTC().Format("2006-01-02T15:04:05.000Z")
		})
		text = strings.ReplaceAll(text, writtenIn, strings.Trim(string(quoted), `"`))
		return writeFile(filepath.Join(home, strings.TrimPrefix(name, "home")), text, last)
	})
}

func writeFile(path, text string, modified time.Time) error {
	return cmp.Or(
		os.MkdirAll(filepath.Dir(path), 0o755),
		os.WriteFile(path, []byte(text), 0o600),
		os.Chtimes(path, modified, modified),
	)
}
