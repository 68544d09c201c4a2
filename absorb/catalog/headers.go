package catalog

import (
	"os"
	"path/filepath"
	"strconv"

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
		wanted[refs[i].Key], weeks[weekOf(&refs[i])] = i, true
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

// Save caches headers, if it can.
func (c Headers) Save(reads []Read) {
	fresh, weeks := make(map[session.Key]bool, len(reads)), map[week][]byte{}
	for _, read := range reads {
		w := weekOf(&read.Ref)
		fresh[read.Ref.Key], weeks[w] = true, newRow(&read.Ref, read.Header).pack(weeks[w])
	}
	for w, rows := range weeks {
		rewrite(c.file(w), rows, func(r row) bool { return !fresh[r.key] })
	}
}

// Keep forgets every header that is not true of one of refs.
func (c Headers) Keep(refs []*provider.Ref) {
	current := make(map[session.Key]*provider.Ref, len(refs))
	for _, ref := range refs {
		current[ref.Key] = ref
	}
	files, _ := os.ReadDir(c.dir) // what cannot be listed cannot be removed
	for _, file := range files {
		rewrite(filepath.Join(c.dir, file.Name()), nil, func(r row) bool { return current[r.key] != nil && r.isOf(current[r.key]) })
	}
}

// Empty forgets every header.
func (c Headers) Empty() error { return os.RemoveAll(c.dir) }

type week int64

func weekOf(ref *provider.Ref) week { return week(ref.ModTime.Unix() / (7 * 24 * 60 * 60)) }

func (c Headers) file(w week) string { return filepath.Join(c.dir, strconv.FormatInt(int64(w), 10)) }

// rewrite leaves a file with the added rows and those that it keeps. If two processes
// do that at once, the rows of one are lost, and its transcripts are read again.
func rewrite(file string, added []byte, keep func(row) bool) {
	rows := added
	for r := range rowsIn(file) {
		if keep(r) {
			rows = r.pack(rows)
		}
	}
	if len(rows) == 0 {
		_ = os.Remove(file)
		return
	}
	_ = writeCached(file, rows)
}
