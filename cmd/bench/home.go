package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/session"
	"session-absorb/cmd/bench/corpus"
)

// A home is a scratch home folder. Its sessions are links to a store that lies elsewhere.
type home struct {
	env       host.Env
	workspace string   // where commands run, and briefs are written
	folders   []string // of the store, relative to the home folder
}

// A probe is a session that is timed by itself.
type probe struct {
	corpus.Session
	home *home
}

// mainSources make up the large store. The other CLIs get only their probes, in a store of their own.
var mainSources = []session.Source{"claude", "codex"}

func isMainSource(source session.Source) bool { return slices.Contains(mainSources, source) }

func (o options) mainStore() corpus.Options {
	return corpus.Options{
		Seed: 1, Sessions: o.sessions, Bytes: o.megabytes * 1e6, Probes: o.sizes, Sources: mainSources,
	}
}

// resolveFolder returns a folder's real path, unless it is the user's own home. It leaves "" as it is.
func resolveFolder(folder string) (string, error) {
	if folder == "" {
		return "", nil
	}
	path, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	if home, err := os.UserHomeDir(); err == nil && host.Real(home) == host.Real(path) {
		return "", errors.New("that is your home folder, which the benchmark never uses. Name another")
	}
	return host.Real(path), nil
}

func (b *bench) makeHomes() (err error) {
	store := b.store
	if store == "" {
		store = filepath.Join(b.scratch, "store")
		b.main, err = b.writeHome("main", store, b.mainStore())
		if err != nil {
			return err
		}
		others := corpus.Options{Seed: 1, Probes: b.sizes, Sources: slices.DeleteFunc(corpus.Sources(), isMainSource)}
		_, err = b.writeHome("others", filepath.Join(b.scratch, "other-store"), others)
	} else {
		b.main, err = b.surveyHome("main", store)
	}
	if err != nil {
		return err
	}
	if len(b.probes) == 0 {
		return errors.New("no session in the store is near any of -sizes. Give sizes that it has")
	}
	slices.SortStableFunc(b.probes, func(a, b probe) int { return cmp.Compare(a.Probe, b.Probe) })
	b.crowded, err = b.linkHome("crowded", store)
	return err
}

func (b *bench) writeHome(name, store string, options corpus.Options) (*home, error) {
	written, err := corpus.Write(store, options)
	if err != nil {
		return nil, err
	}
	h, err := b.linkHome(name, store)
	for _, s := range written.Sessions {
		if s.Probe > 0 {
			b.probes = append(b.probes, probe{s, h})
		}
	}
	return h, err
}

func (b *bench) linkHome(name, store string) (*home, error) {
	path := filepath.Join(b.scratch, name)
	h := &home{workspace: filepath.Join(path, "workspace")}
	h.env = host.At(path, "USERPROFILE="+path, "PATH="+b.bin, "TMPDIR="+b.scratch, "SESSION_ABSORB_TERMINAL=none")
	if runtime.GOOS != "linux" {
		h.env.Vars = append(h.env.Vars, "SESSION_ABSORB_NO_BACKGROUND=1") // the meter could not end it
	}
	for _, folder := range corpus.Folders() {
		if _, err := os.Stat(filepath.Join(store, folder)); err != nil {
			continue
		}
		link := filepath.Join(path, folder)
		if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
			return nil, err
		}
		if err := os.Symlink(filepath.Join(store, folder), link); err != nil {
			return nil, err
		}
		h.folders = append(h.folders, folder)
	}
	if len(h.folders) == 0 {
		return nil, fmt.Errorf("%s holds no sessions. Name the folder above .claude or .codex", store)
	}
	return h, os.MkdirAll(h.workspace, 0o700)
}

// surveyHome takes as probes the sessions nearest each size, if they are within a quarter of it.
func (b *bench) surveyHome(name, store string) (*home, error) {
	h, err := b.linkHome(name, store)
	if err != nil {
		return nil, err
	}
	for _, p := range all.Providers(h.env) {
		refs, err := p.Scan()
		if stamper, ok := p.(provider.ContentStamper); ok && err == nil {
			refs, err = stamper.WithContentStamps(refs) // which gives a database's sessions their sizes
		}
		if err != nil {
			return nil, err
		}
		for _, size := range b.sizes {
			distance := func(ref provider.Ref) int64 { return max(ref.Size-size, size-ref.Size) }
			slices.SortFunc(refs, func(a, b provider.Ref) int { return cmp.Compare(distance(a), distance(b)) })
			if len(refs) == 0 || distance(refs[0]) > size/4 {
				continue
			}
			s, err := describe(p, refs[0])
			if err != nil {
				return nil, err
			}
			s.Probe = size
			b.probes = append(b.probes, probe{s, h})
		}
	}
	return h, nil
}

func describe(p provider.Provider, ref provider.Ref) (corpus.Session, error) {
	s, err := p.Read(ref)
	if err != nil {
		return corpus.Session{}, err
	}
	described := corpus.Session{Key: ref.Key, Cwd: s.Cwd, Path: ref.Path}
	for _, turn := range s.Turns {
		if turn.IsPrompt() {
			described.LastPrompt = turn.Text
		}
	}
	return described, s.Close()
}
