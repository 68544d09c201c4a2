package claude

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const extension = ".jsonl"

// Scan implements provider.Provider.
func (p *Provider) Scan() ([]provider.Ref, error) {
	folders, err := p.projectFolders()
	errs := []error{err}
	var refs []provider.Ref
	places := map[string]int{}
	for _, folder := range folders {
		infos, err := list(folder)
		errs = append(errs, err)
		for _, info := range infos {
			id, isTranscript := strings.CutSuffix(info.Name(), extension)
			if !isTranscript || !isSessionID(id) {
				continue
			}
			ref, err := refTo(id, folder+string(filepath.Separator)+info.Name(), info)
			if err != nil {
				errs = append(errs, err)
			} else if place, seen := places[id]; !seen {
				places[id] = len(refs)
				refs = append(refs, ref)
			} else if ref.ModTime.After(refs[place].ModTime) {
				refs[place] = ref // a project that was moved leaves a copy behind
			}
		}
	}
	return refs, errors.Join(errs...)
}

// Locate implements provider.Provider.
func (p *Provider) Locate(id string) (newest provider.Ref, found bool) {
	if !isSessionID(id) {
		return newest, false
	}
	folders, _ := p.projectFolders() // Scan reports what cannot be listed
	for _, folder := range folders {
		path := filepath.Join(folder, id+extension)
		info, err := os.Lstat(path)
		if err != nil {
			continue
		}
		if ref, err := refTo(id, path, info); err == nil && (!found || ref.ModTime.After(newest.ModTime)) {
			newest, found = ref, true
		}
	}
	return newest, found
}

func (p *Provider) projectFolders() ([]string, error) {
	entries, err := os.ReadDir(p.projects())
	var folders []string
	for _, entry := range entries {
		if entry.IsDir() || entry.Type() == fs.ModeSymlink {
			folders = append(folders, filepath.Join(p.projects(), entry.Name()))
		}
	}
	return folders, unlessAbsent(err)
}

func list(folder string) ([]fs.FileInfo, error) {
	dir, err := os.OpenFile(folder, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may link to a FIFO
	if err != nil {
		return nil, unlessAbsent(err)
	}
	defer dir.Close()
	return dir.Readdir(-1)
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func refTo(id, path string, info fs.FileInfo) (_ provider.Ref, err error) {
	if info.Mode()&fs.ModeSymlink != 0 {
		if info, err = os.Stat(path); err != nil {
			return provider.Ref{}, err
		}
	}
	if !info.Mode().IsRegular() {
		return provider.Ref{}, fmt.Errorf("skipped %s: it is not a regular file", path)
	}
	return provider.Ref{Key: session.Key{Source: Source, ID: id}, Path: path, Size: info.Size(), ModTime: info.ModTime()}, nil
}

// isSessionID leaves out subagents, which version 2.0 kept among the sessions.
func isSessionID(id string) bool { return provider.IsName(id) && !strings.HasPrefix(id, agentPrefix) }

// sideFolder holds a session's subagents, long tool results and title.
func sideFolder(transcript string) string { return strings.TrimSuffix(transcript, extension) }
