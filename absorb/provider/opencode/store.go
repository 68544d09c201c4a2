package opencode

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const mainDatabase = "opencode.db"

// store is every place in which OpenCode has kept sessions. A subagent is read as part of
// its parent, and is found only by its id, since it may be the caller.
type store struct{ provider.Stores }

func newStore(p *Provider) store {
	version1 := provider.SQLite{
		Paths: databases, Tables: []string{"session"}, Without: "session_v2",
		List: listV1, Content: contentV1, Read: p.readV1,
	}
	// Version 2 copies the older rows once. They count again if version 1 has since changed them.
	besideVersion2 := version1
	besideVersion2.Tables = []string{"session", "session_v2"}
	besideVersion2.Without = ""
	besideVersion2.List += ` AND s.time_updated > ifnull((SELECT time_updated FROM session_v2 WHERE id = s.id), -1)`
	version2 := provider.SQLite{
		Paths: databases, Tables: []string{"session_v2"},
		List: listV2, Content: contentV2, Read: p.readV2,
	}
	files := provider.Files{Globs: []string{"storage/session/*/{id}.json"}, Read: p.readFiles}
	return store{provider.Stores{besideVersion2, version2, version1, files}}
}

// Find leaves out the subagents among the old files. Only those that no database
// has taken over are opened for that.
func (s store) Find(b *provider.Base, id string) ([]provider.Ref, error) {
	refs, err := s.Stores.Find(b, id)
	refs = slices.DeleteFunc(refs, func(ref provider.Ref) bool {
		if id != "" || !isOldFile(ref.Path) {
			return false
		}
		info, failure := readInfo(ref.Path)
		err = errors.Join(err, failure)
		return failure != nil || info.parentID != ""
	})
	return refs, err
}

// StampContent also covers the files of an old session's messages.
func (s store) StampContent(b *provider.Base, refs []provider.Ref) error {
	for i := range refs {
		if isOldFile(refs[i].Path) {
			storageOf(refs[i].Path).cover(&refs[i])
		}
	}
	return s.Stores.StampContent(b, refs)
}

// databases lists the files that exist, that of the release build first. Builds
// of other channels each have their own.
func databases(b *provider.Base) (paths []string) {
	if path := b.Env.Get("OPENCODE_DB"); path != "" {
		path = session.Resolve(b.Home, path)
		if !provider.Exists(path) {
			return nil
		}
		return []string{path}
	}
	entries, _ := os.ReadDir(b.Home) // it is made with the first database
	for _, entry := range entries {
		if name := entry.Name(); name == mainDatabase {
			paths = slices.Insert(paths, 0, filepath.Join(b.Home, name))
		} else if strings.HasPrefix(name, program+"-") && strings.HasSuffix(name, ".db") {
			paths = append(paths, filepath.Join(b.Home, name))
		}
	}
	return paths
}
