// Package catalog caches the headers of sessions. Its files can be deleted at any time.
package catalog

import "path/filepath"

// version changes whenever a file's layout does, or what a reader makes of a transcript.
const version = 3

// Path names the search index's file in dir.
func Path(dir string) string { return filepath.Join(dir, "catalog.db") }
