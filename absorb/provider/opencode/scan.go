package opencode

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/packed"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/folder"
	"session-absorb/absorb/session"
)

// Scan implements provider.Provider. A subagent is read as part of its parent.
func (p *Provider) Scan() ([]provider.Ref, error) {
	var refs []provider.Ref
	var errs []error
	seen := map[string]bool{}
	for i, path := range p.databases() {
		scan := p.scanDatabase
		if i == 0 { // the memo keeps one, and few have a second
			scan = p.recallDatabase
		}
		found, err := scan(path)
		errs = append(errs, err)
		for _, ref := range found {
			if !seen[ref.ID] {
				seen[ref.ID], refs = true, append(refs, ref)
			}
		}
	}
	old, err := p.storage().scan(seen)
	return append(refs, old...), errors.Join(append(errs, err)...)
}

// recallDatabase is scanDatabase, without opening one that has not changed since.
// A scan visits the last message of every session.
func (p *Provider) recallDatabase(path string) (refs []provider.Ref, err error) {
	real := host.Real(path) // SQLite keeps its log beside the file, not beside a link to it
	tree, err := folder.Open(filepath.Dir(real), p.memo)
	if err != nil {
		return p.scanDatabase(path)
	}
	defer tree.Close()
	rows, err := tree.Derive(refsQuery, []string{real, real + "-wal"}, func() (string, error) {
		found, err := p.scanDatabase(path)
		var rows []byte
		for _, ref := range found {
			rows = packed.Numbers(packed.Texts(rows, ref.ID), ref.Size, ref.ModTime.UnixMilli())
		}
		return string(rows), err
	})
	tree.Remember()
	for r := (packed.Reader{Rest: rows}); r.Rest != "" && r.Err == nil; {
		refs = append(refs, provider.Ref{Key: session.Key{Source: Source, ID: r.Text()}, Path: path, Size: r.Number(), ModTime: time.UnixMilli(r.Number())})
	}
	return refs, err
}

// Locate implements provider.Provider. It also finds a subagent, which may be
// the caller.
func (p *Provider) Locate(id string) (provider.Ref, bool) {
	if !strings.HasPrefix(id, "ses") || !provider.IsName(id) {
		return provider.Ref{}, false
	}
	for _, path := range p.databases() {
		if db, err := p.database(path); err == nil {
			if refs, _ := db.refs("s.id = ?", id); len(refs) == 1 {
				return refs[0], true
			}
		}
	}
	return p.storage().locate(id)
}

// databases lists the files that exist, that of the release build first. Builds
// of other channels each have their own.
func (p *Provider) databases() (paths []string) {
	if path := p.env.Get("OPENCODE_DB"); path != "" {
		if path = provider.Resolve(p.dataDir, path); provider.Exists(path) {
			return []string{path}
		}
		return nil
	}
	entries, _ := os.ReadDir(p.dataDir)
	for _, entry := range entries {
		if name := entry.Name(); name == mainDatabase {
			paths = slices.Insert(paths, 0, filepath.Join(p.dataDir, name))
		} else if strings.HasPrefix(name, program+"-") && strings.HasSuffix(name, ".db") {
			paths = append(paths, filepath.Join(p.dataDir, name))
		}
	}
	return paths
}
