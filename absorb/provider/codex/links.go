package codex

import (
	"bytes"
	"maps"
	"strings"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/provider"
)

// fewRollouts are opened in less time than their memo is.
const fewRollouts = 8

// links are what a rollout's first line says of other rollouts.
type links struct {
	BaseID    string // the rollout in which its history starts
	SpawnedBy string // the thread of which it is a subagent
}

// linkMemo keeps the links of each rollout by its stamp. Opening every rollout would
// double the time of a list.
type linkMemo struct {
	file        provider.Memo
	saved, seen map[uint64]links
	loaded      bool
}

func newLinkMemo(b *provider.Base) *linkMemo {
	return &linkMemo{file: b.Memo("links of " + b.Home), seen: map[uint64]links{}}
}

func (m *linkMemo) linksOf(r rollout, stamp uint64) links {
	if found, known := m.seen[stamp]; known {
		return found
	}
	if !m.loaded && len(m.seen) == fewRollouts {
		m.loaded = true
		if !m.file.Load(&m.saved) {
			m.saved = nil
		}
	}
	found, known := m.saved[stamp]
	if !known {
		var err error
		if found, err = readLinks(r); err != nil {
			return links{} // whoever reads the rollout is told
		}
	}
	m.seen[stamp] = found
	return found
}

// save replaces the memo by the links that were asked for, so it must follow a whole scan.
func (m *linkMemo) save() {
	if m.loaded && !maps.Equal(m.seen, m.saved) {
		m.file.Save(m.seen)
	}
}

func readLinks(r rollout) (found links, err error) {
	if !mayHaveLinks(r) {
		return links{}, nil
	}
	p, err := openPart(r.path)
	if err != nil {
		return links{}, err
	}
	if p.hasBase() {
		found.BaseID = p.baseID
	}
	if p.subagent {
		found.SpawnedBy = p.parent
	}
	return found, p.file.Close()
}

// mayHaveLinks spares a list most of each first line. Codex names a thread's parent and
// source before its instructions, which take some 20 KB.
func mayHaveLinks(r rollout) bool {
	if r.isRewind() || strings.HasSuffix(r.path, ".zst") {
		return true
	}
	start, err := provider.ReadStart(r.path, 1024)
	if err != nil {
		return true
	}
	line, _, _ := bytes.Cut(start, []byte("\n"))

	payload := gjson.GetBytes(line, "payload")
	isRoot := payload.Get("source").Type == gjson.String
	for key, field := range payload.ForEach {
		isLink := key.Str == "forked_from_id" || key.Str == "history_base"
		if isLink && field.Type != gjson.Null {
			isRoot = false
		}
	}
	return !isRoot
}
