package provider

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"session-absorb/absorb/session"
)

// Files is a Store that has a file for each session.
type Files struct {
	// Globs match the transcripts below the CLI's Home. A step of the path may hold one
	// "*", or be "**" for any depth. ID stands for the session's id:
	//
	//	projects/*/{id}.jsonl    sessions/*/*_{id}.jsonl    state/{id}/events.jsonl
	Globs []string
	// Roots replaces Home, if the transcripts are elsewhere.
	Roots func(b *Base) []string
	// SkipFolder keeps "**" out of a folder.
	SkipFolder func(path string) bool
	// Identify returns a transcript's id, or "" if it is not a session. It is needed only
	// where Globs do not give the id, which it is passed as named.
	Identify func(path, named string) (string, error)
	// MayHold spares Identify the files that cannot be those of the session with an id.
	MayHold func(path, id string) bool
	// Sidecars are the other files and folders that Read looks at, relative to the
	// transcript's folder, and with ID in them. They need not exist.
	Sidecars []string
	// Supersedes chooses between two transcripts of one id. By default the newer wins.
	Supersedes func(b *Base, ref, other Ref) bool
	// Read reads the file r.Path. It may skip what a header does not need if r.HeaderOnly.
	Read func(r *Reader) error
}

// Fill implements Store.
func (f Files) Fill(r *Reader) error { return f.Read(r) }

// Find implements Store.
func (f Files) Find(b *Base, id string) ([]Ref, error) {
	w := newWalker(f.SkipFolder)
	var refs []Ref
	visit := func(path, named string) {
		if ref, ok := f.ref(w, path, named, id); ok {
			ref.Source = b.cli.Source
			refs = append(refs, ref)
		}
	}
	known := id
	if f.Identify != nil {
		known = "" // the name may hold only a part of the id
	}
	for _, root := range f.roots(b) {
		for _, glob := range f.Globs {
			w.walk(root, strings.Split(glob, "/"), known, visit)
		}
	}
	f.markSuperseded(b, refs)
	return refs, errors.Join(w.errs...)
}

func (f Files) roots(b *Base) []string {
	if f.Roots == nil {
		return []string{b.Home}
	}
	return f.Roots(b)
}

// ref describes a transcript, unless it is not a session or not the wanted one.
func (f Files) ref(w *walker, path, id, wanted string) (Ref, bool) {
	if wanted != "" && f.MayHold != nil && !f.MayHold(path, wanted) {
		return Ref{}, false
	}
	if f.Identify != nil {
		var err error
		id, err = f.Identify(path, id)
		w.report(err)
	}
	if !IsName(id) || wanted != "" && id != wanted {
		return Ref{}, false
	}
	info, err := os.Stat(path)
	if err != nil {
		w.reportUnlessGone(path, err)
		return Ref{}, false
	}
	if !info.Mode().IsRegular() {
		w.report(&fs.PathError{Op: "read", Path: path, Err: errors.New("it is not a regular file")})
		return Ref{}, false
	}
	ref := Ref{Key: session.Key{ID: id}, Path: path}
	ref.Cover(info)
	for _, sidecar := range f.Sidecars {
		for _, file := range w.sidecar(sidecarPath(path, sidecar, id)) {
			if file.path != path { // a sidecar may be the transcript's own folder
				ref.Cover(file.info)
			}
		}
	}
	return ref, true
}

// FilesOf lists a session's transcript and sidecars.
func (f Files) FilesOf(ref Ref) []string {
	paths := []string{ref.Path}
	for _, sidecar := range f.Sidecars {
		for _, file := range filesAt(sidecarPath(ref.Path, sidecar, ref.ID), maxDepth) {
			if file.path != ref.Path {
				paths = append(paths, file.path)
			}
		}
	}
	return paths
}

func sidecarPath(transcript, sidecar, id string) string {
	return filepath.Join(filepath.Dir(transcript), strings.ReplaceAll(sidecar, ID, id))
}

func (f Files) markSuperseded(b *Base, refs []Ref) {
	supersedes := f.Supersedes
	if supersedes == nil {
		supersedes = isNewer
	}
	current := make(map[string]*Ref, len(refs))
	for i := range refs {
		ref := &refs[i]
		switch other := current[ref.ID]; {
		case other == nil:
			current[ref.ID] = ref
		case supersedes(b, *ref, *other):
			other.Superseded = true
			current[ref.ID] = ref
		default:
			ref.Superseded = true
		}
	}
}

func isNewer(_ *Base, ref, other Ref) bool {
	return cmp.Or(ref.ModTime.Compare(other.ModTime), cmp.Compare(other.Path, ref.Path)) > 0
}
