//go:build unix

package reliability

import (
	"bytes"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"session-absorb/absorb/sqlite"
	"session-absorb/cmd/bench/corpus"
)

// These edit a session behind its CLI's back, as a user's sed or sqlite3 would. They know
// no format: a session is the files that are named after it, or the rows that hold its id.

func isDatabase(path string) bool { return strings.HasSuffix(path, "db") }

// filesOf returns a session's transcript, its earlier parts and the files in its own folder.
func (h *home) filesOf(s corpus.Session) []string {
	var paths []string
	for _, folder := range corpus.Folders() {
		_ = filepath.WalkDir(h.file(folder), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (path == s.Path || strings.Contains(path, s.ID)) {
				paths = append(paths, path)
			}
			return nil // not every folder exists
		})
	}
	return paths
}

// folderNotes are the files, outside any session, from which a CLI's sessions take their folders.
func (h *home) folderNotes() []string {
	roots := must(filepath.Glob(h.file(".gemini/tmp/*/.project_root")))
	return append(roots, must(filepath.Glob(h.file(".gemini/antigravity-cli/history.jsonl")))...)
}

// rewriteInPlace keeps the file's inode and its modification time.
func rewriteInPlace(path string, content []byte) {
	info := must(os.Stat(path))
	check(os.WriteFile(path, content, 0o600))
	check(os.Chtimes(path, info.ModTime(), info.ModTime()))
}

func replaceInFile(path, old, replacement string) {
	if content := must(os.ReadFile(path)); bytes.Contains(content, []byte(old)) {
		rewriteInPlace(path, bytes.ReplaceAll(content, []byte(old), []byte(replacement)))
	}
}

// replace changes text all through a session, and leaves every recorded time as it is.
func (h *home) replace(s corpus.Session, old, replacement string) {
	if !isDatabase(s.Path) {
		for _, path := range append(h.filesOf(s), h.folderNotes()...) {
			replaceInFile(path, old, replacement)
		}
		return
	}
	eachTable(s.Path, func(db *sql.DB, table string, columns []string) {
		for _, column := range columns {
			must(db.Exec(fmt.Sprintf("UPDATE %s SET %s = replace(%[2]s, ?2, ?3) WHERE instr(%[2]s, ?2) AND %s",
				table, column, namesSession(columns)), s.ID, old, replacement))
		}
	})
}

func (h *home) delete(s corpus.Session) {
	if !isDatabase(s.Path) {
		for _, path := range h.filesOf(s) {
			check(os.Remove(path))
		}
		return
	}
	eachTable(s.Path, func(db *sql.DB, table string, columns []string) {
		must(db.Exec(fmt.Sprintf("DELETE FROM %s WHERE %s", table, namesSession(columns)), s.ID))
	})
}

// namesSession is the condition that a row has the id ?1 as a column, or as a part of its key.
func namesSession(columns []string) string {
	return fmt.Sprintf("(?1 IN (%s) OR instr(%s, ?1))", strings.Join(columns, ","), columns[0])
}

func eachTable(path string, visit func(db *sql.DB, table string, columns []string)) {
	db := must(sqlite.Open(path, time.Minute))
	defer db.Close()
	var tables string
	check(db.QueryRow("SELECT group_concat(name) FROM sqlite_schema WHERE type = 'table'").Scan(&tables))
	for table := range strings.SplitSeq(tables, ",") {
		var columns string
		check(db.QueryRow("SELECT group_concat(name) FROM pragma_table_info(?)", table).Scan(&columns))
		visit(db, table, strings.Split(columns, ","))
	}
}

// backUp returns a function that puts a session's files back as they are now, with their times.
func (h *home) backUp(s corpus.Session) (restore func()) {
	contents := map[string][]byte{}
	times := map[string]time.Time{}
	for _, path := range h.filesOf(s) {
		contents[path] = must(os.ReadFile(path))
		times[path] = must(os.Stat(path)).ModTime()
	}
	return func() {
		for path, content := range contents {
			check(os.WriteFile(path, content, 0o600))
			check(os.Chtimes(path, times[path], times[path]))
		}
	}
}
