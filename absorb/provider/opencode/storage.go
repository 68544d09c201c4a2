package opencode

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// storage is the folder in which releases before 1.2 kept a file for each
// session, message and part.
type storage string

func (p *Provider) storage() storage { return storage(filepath.Join(p.dataDir, "storage")) }

func (tree storage) path(names ...string) string {
	return filepath.Join(string(tree), filepath.Join(names...))
}

func (tree storage) holds(path string) bool { return host.Within(path, string(tree)) }

// ids lists the JSON files of a folder, without their extension.
func (tree storage) ids(folder ...string) (ids []string) {
	entries, _ := os.ReadDir(tree.path(folder...)) // a folder is made with its first file
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".json"); ok && provider.IsName(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (tree storage) scan(skip map[string]bool) (refs []provider.Ref, err error) {
	projects, _ := os.ReadDir(tree.path("session"))
	for _, project := range projects {
		for _, id := range tree.ids("session", project.Name()) {
			if skip[id] {
				continue
			}
			ref, ok := tree.ref(project.Name(), id)
			if !ok {
				continue
			}
			skip[id] = true
			if s, failure := readInfo(ref.Path, id); failure != nil {
				err = errors.Join(err, failure)
			} else if s.ParentID == "" {
				refs = append(refs, ref)
			}
		}
	}
	return refs, err
}

func (tree storage) locate(id string) (provider.Ref, bool) {
	projects, _ := os.ReadDir(tree.path("session"))
	for _, project := range projects {
		if ref, ok := tree.ref(project.Name(), id); ok {
			return ref, true
		}
	}
	return provider.Ref{}, false
}

func (tree storage) ref(project, id string) (provider.Ref, bool) {
	path := tree.path("session", project, id+".json")
	file, err := os.Stat(path)
	if err != nil || !file.Mode().IsRegular() {
		return provider.Ref{}, false
	}
	ref := provider.Ref{Key: session.Key{Source: Source, ID: id}, Path: path, Size: file.Size(), ModTime: file.ModTime()}
	if folder, err := os.Stat(tree.path("message", id)); err == nil && folder.ModTime().After(ref.ModTime) {
		ref.ModTime = folder.ModTime()
	}
	return ref, true
}

func (tree storage) info(id string) (info, error) {
	ref, ok := tree.locate(id)
	if !ok {
		return info{}, fmt.Errorf("session %s is no longer in %s", id, tree)
	}
	return readInfo(ref.Path, id)
}

func readInfo(path, id string) (s info, err error) {
	data, err := jsonl.ReadFile(path)
	if err != nil {
		return s, err
	}
	var drift *json.UnmarshalTypeError // leaves one field empty
	if err := json.Unmarshal(data, &s); err != nil && !errors.As(err, &drift) {
		return s, fmt.Errorf("%s is damaged: %w", path, err)
	}
	s.ID = id
	return s, nil
}

func (tree storage) messages(s info, w window, parser *parser) (messages []*message, _ error) {
	ids := tree.ids("message", s.ID)
	if w.count > 0 {
		slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(age(a, s), age(b, s)) })
		if undone := slices.Index(ids, s.Revert.MessageID); undone >= 0 {
			ids = ids[:undone+1]
		}
		if count := min(w.count, len(ids)); w.last {
			ids = ids[len(ids)-count:]
		} else {
			ids = ids[:count]
		}
	}
	for _, id := range ids {
		data, _ := jsonl.ReadFile(tree.path("message", s.ID, id+".json")) // the parser counts it as damaged
		m := parser.message(id, data)
		if m == nil {
			continue
		}
		for _, partID := range tree.ids("part", id) {
			data, _ := tree.part(nil, id, partID)
			parser.addPart(m, partID, data)
		}
		messages = append(messages, m)
	}
	return inOrder(messages), nil
}

// age orders a session's message ids without opening their files. The clock in
// an id wraps every 795 days, so it is counted from just before the session began.
func age(id string, s info) uint64 {
	const prefix, digits, day = len("msg_"), 12, 24 * 60 * 60 * 1000
	clock, _ := strconv.ParseUint(id[min(len(id), prefix):min(len(id), prefix+digits)], 16, 64)
	return (clock - uint64(s.Time.Created-day)*ticksPerMilli) & clockMask
}

func (tree storage) part(_ []byte, messageID, id string) ([]byte, error) {
	return jsonl.ReadFile(tree.path("part", messageID, id+".json"))
}
