package catalog

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Headers caches the headers of sessions, in a file for each week in which their
// transcripts were last modified. A list reads one or two of those, in less time
// than a database takes to open.
type Headers struct{ dir string }

// HeadersIn returns the headers that are cached in dir.
func HeadersIn(dir string) Headers { return Headers{filepath.Join(dir, "headers")} }

// Read is a header, and the state of the file that it was read from.
type Read struct {
	Ref    provider.Ref
	Header *session.Header
}

// Recall calls found with each cached header that is still true of one of refs.
// The headers lack StopDetail.
func (c Headers) Recall(refs []provider.Ref, found func(index int, h *session.Header)) {
	wanted, weeks := make(map[session.Key]int, len(refs)), map[week]bool{}
	for i := range refs {
		wanted[refs[i].Key], weeks[weekOf(refs[i].ModTime)] = i, true
	}
	var h session.Header
	for w := range weeks {
		for r := range rowsIn(c.file(w)) {
			if i, ok := wanted[r.key]; ok && r.isOf(&refs[i]) && r.unpack(&h) == nil {
				found(i, &h)
			}
		}
	}
}

// Save caches headers in the place of their sessions' earlier ones, if it can.
func (c Headers) Save(reads []Read) {
	fresh, weeks := make(map[session.Key]bool, len(reads)), map[week][]byte{}
	// A session with no row in those weeks may have one in any other since it began.
	began := make(map[session.Key]week, len(reads))
	for _, read := range reads {
		w := weekOf(read.Ref.ModTime)
		fresh[read.Ref.Key], weeks[w] = true, newRow(&read.Ref, read.Header).pack(weeks[w])
		began[read.Ref.Key] = weekOf(read.Header.CreatedAt)
	}
	keep := func(r row) bool {
		delete(began, r.key)
		return !fresh[r.key]
	}
	for w, rows := range weeks {
		rewrite(c.file(w), rows, keep)
	}
	if len(began) == 0 {
		return
	}
	earliest := slices.Min(slices.Collect(maps.Values(began)))
	for _, w := range c.weeks() {
		if w >= earliest && weeks[w] == nil {
			rewrite(c.file(w), nil, keep)
		}
	}
}

// Keep forgets every header that is not true of one of refs.
func (c Headers) Keep(refs []*provider.Ref) {
	current := make(map[session.Key]*provider.Ref, len(refs))
	for _, ref := range refs {
		current[ref.Key] = ref
	}
	for _, w := range c.weeks() {
		rewrite(c.file(w), nil, func(r row) bool { return current[r.key] != nil && r.isOf(current[r.key]) })
	}
}

// Empty forgets every header.
func (c Headers) Empty() error { return os.RemoveAll(c.dir) }

type week int64

func weekOf(t time.Time) week { return week(t.Unix() / (7 * 24 * 60 * 60)) }

func (c Headers) file(w week) string { return filepath.Join(c.dir, strconv.FormatInt(int64(w), 10)) }

// weeks lists those that have a file.
func (c Headers) weeks() (weeks []week) {
	files, _ := os.ReadDir(c.dir)
	for _, file := range files {
		if number, err := strconv.ParseInt(file.Name(), 10, 64); err == nil {
			weeks = append(weeks, week(number))
		}
	}
	return weeks
}

// rewrite leaves a file with the added rows and those that it keeps. Processes that do
// so at once may lose rows, whose transcripts are then read again.
func rewrite(file string, added []byte, keep func(row) bool) {
	rows, isChanged := added, len(added) > 0
	for r := range rowsIn(file) {
		if keep(r) {
			rows = r.pack(rows)
		} else {
			isChanged = true
		}
	}
	if len(rows) == 0 {
		_ = os.Remove(file)
	} else if isChanged {
		_ = writeCached(file, rows)
	}
}
