package opencode

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
)

// storage is the archive of releases before 1.2: a file for each session, message and part.
type storage struct {
	root    string
	project string // the folder of the session's own file, and of its subagents'
}

func isOldFile(path string) bool { return filepath.Ext(path) == ".json" }

func storageOf(path string) storage {
	project := filepath.Dir(path)
	return storage{filepath.Dir(filepath.Dir(project)), project}
}

func (p *Provider) readFiles(r *provider.Reader) error { return p.readArchive(r, storageOf(r.Path)) }

// ids lists the JSON files of a folder, without their extension.
func (tree storage) ids(kind, owner string) (ids []string) {
	entries, _ := os.ReadDir(filepath.Join(tree.root, kind, owner)) // a folder is made with its first file
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".json"); ok && provider.IsName(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (tree storage) cover(ref *provider.Ref) {
	ref.CoverPath(filepath.Join(tree.root, "message", ref.ID))
	for _, id := range tree.ids("message", ref.ID) {
		ref.CoverPath(filepath.Join(tree.root, "part", id))
	}
}

// readRecord reads a file at once: a session has too many to keep them open.
func readRecord(path string) (provider.Value, error) {
	data, err := jsonl.ReadFile(path)
	if err == nil && !gjson.ValidBytes(data) {
		err = fmt.Errorf("%s is damaged", path)
	}
	return provider.ParseValue(string(data)), err
}

func readInfo(path string) (info, error) {
	record, err := readRecord(path)
	return parseInfo(strings.TrimSuffix(filepath.Base(path), ".json"), record), err
}

func (tree storage) info(r *provider.Reader) (info, error) {
	return readInfo(filepath.Join(tree.project, r.ID+".json"))
}

func (tree storage) messages(r *provider.Reader, s info) (messages []*message) {
	damaged := 0
	load := func(kind, owner, id string) (provider.Value, bool) {
		record, err := readRecord(filepath.Join(tree.root, kind, owner, id+".json"))
		if err != nil {
			damaged++
		}
		return record, err == nil
	}
	for _, id := range inWindow(r, s, tree.ids("message", s.id)) {
		record, ok := load("message", s.id, id)
		if !ok {
			continue
		}
		m := parseMessage(id, record)
		for _, partID := range tree.ids("part", id) {
			if record, ok := load("part", id, partID); ok {
				m.addPart(r, partID, record)
			}
		}
		messages = append(messages, m)
	}
	r.WarnDamaged("session "+s.id+" in "+tree.root, damaged)
	return messages
}

func inWindow(r *provider.Reader, s info, ids []string) []string {
	size := r.Window.Messages()
	if size == 0 {
		return ids
	}
	slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(age(a, s), age(b, s)) })
	if undone := slices.Index(ids, s.revert.messageID); undone >= 0 {
		ids = ids[:undone+1]
	}
	if len(ids) <= size {
		return ids
	}
	r.Partial = true
	if r.Window.Last {
		return ids[len(ids)-size:]
	}
	return ids[:size]
}

// age orders a session's message ids without opening their files. The clock in
// an id wraps every 795 days, so it is counted from just before the session began.
func age(id string, s info) uint64 {
	const digits = 12
	hex := strings.TrimPrefix(id, "msg_")
	clock, _ := strconv.ParseUint(hex[:min(len(hex), digits)], 16, 64)
	start := s.created.AddDate(0, 0, -1).UnixMilli()
	return (clock - uint64(start)*ticksPerMilli) & clockMask
}
