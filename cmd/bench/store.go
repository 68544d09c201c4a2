package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/session"
	"session-absorb/cmd/bench/corpus"
)

func (b *bench) providers() []provider.Provider { return all.Providers(b.env) }

// notHome returns a folder's real path, unless it is the user's own home.
func notHome(folder string) (string, error) {
	path, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	if home, err := os.UserHomeDir(); err == nil && host.Real(home) == host.Real(path) {
		return "", errors.New("that is your home folder, which the benchmark never uses. Name another")
	}
	return host.Real(path), nil
}

// fillHome writes or copies the store, and chooses the sessions and words to time.
func (b *bench) fillHome() (err error) {
	var known *corpus.Store
	if b.store == "" {
		known, err = corpus.Write(b.env.Home, b.corpus)
	} else if b.store, err = notHome(b.store); err == nil {
		known, _ = corpus.Load(b.store) // any other store is surveyed instead
		err = b.copyStore()
	}
	if err != nil {
		return err
	}
	if err := walkStore(b.env.Home, func(_ string, info fs.FileInfo) error { b.bytes += info.Size(); return nil }); err != nil {
		return err
	}
	sizes := map[string]int64{} // a Ref gives only that of the latest file
	if known != nil {
		for _, s := range known.Sessions {
			sizes[s.ID] = s.Bytes
			if s.HasNeedle {
				b.words.rare = cmp.Or(b.words.rare, corpus.Needle)
			}
		}
	}
	var counts wordCounts
	for _, p := range b.providers() {
		refs, err := p.Scan()
		if err != nil {
			return err
		}
		for i := range refs {
			refs[i].Size = cmp.Or(sizes[refs[i].ID], refs[i].Size)
		}
		slices.SortFunc(refs, func(a, b provider.Ref) int { return cmp.Compare(a.ID, b.ID) })
		b.sessions += len(refs)
		if err := errors.Join(b.chooseProbes(p, refs), counts.sample(p, refs)); err != nil {
			return err
		}
	}
	if len(b.probes) == 0 {
		return errors.New("no session in the store is near any of -sizes. Give sizes that it has")
	}
	slices.SortStableFunc(b.probes, func(a, b corpus.Session) int { return cmp.Compare(a.Probe, b.Probe) })
	return b.words.fill(counts)
}

// chooseProbes takes the session nearest each size, if one is within a quarter of it.
func (b *bench) chooseProbes(p provider.Provider, refs []provider.Ref) error {
	for _, size := range b.corpus.Probes {
		distance := func(ref provider.Ref) int64 { return max(ref.Size-size, size-ref.Size) }
		near := slices.DeleteFunc(slices.Clone(refs), func(ref provider.Ref) bool { return distance(ref) > size/4 })
		slices.SortStableFunc(near, func(a, b provider.Ref) int { return cmp.Compare(distance(a), distance(b)) })
		for _, ref := range near {
			s, err := p.Read(ref)
			if err != nil {
				return err
			}
			probe := corpus.Session{Key: ref.Key, Cwd: s.Cwd, Path: ref.Path, Bytes: ref.Size, Probe: size}
			for _, turn := range s.Turns {
				if turn.IsPrompt() {
					probe.LastPrompt = turn.Text
				}
				for _, c := range turn.Calls {
					if c.Status == session.Succeeded && len(c.Changes) > 0 {
						probe.LastEdited = c.Changes[0].Path
					}
				}
			}
			if err := s.Close(); err != nil {
				return err
			}
			if !s.Subagent && probe.LastPrompt != "" {
				b.probes = append(b.probes, probe)
				break
			}
		}
	}
	return nil
}

// walkStore visits each file below home that belongs to a CLI's sessions.
func walkStore(home string, visit func(path string, info fs.FileInfo) error) error {
	for _, folder := range storeFolders(home) {
		err := filepath.Walk(filepath.Join(home, folder), func(path string, info fs.FileInfo, err error) error {
			if err != nil || !info.Mode().IsRegular() {
				return err
			}
			return visit(path, info)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func storeFolders(home string) []string {
	return slices.DeleteFunc(corpus.Folders(), func(folder string) bool {
		_, err := os.Stat(filepath.Join(home, folder))
		return err != nil
	})
}

// copyStore lets jobs add and grow sessions, and leave the original as it is.
func (b *bench) copyStore() error {
	if len(storeFolders(b.store)) == 0 {
		return fmt.Errorf("%s holds no sessions. Name the folder above .claude or .codex", b.store)
	}
	return walkStore(b.store, func(path string, info fs.FileInfo) error {
		from, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = from.Close() }()
		path = filepath.Join(b.env.Home, path[len(b.store):])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		to, err := os.Create(path)
		if err != nil {
			return err
		}
		_, err = io.Copy(to, from)
		return errors.Join(err, to.Close(), os.Chtimes(path, info.ModTime(), info.ModTime()))
	})
}
