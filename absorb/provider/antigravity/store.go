package antigravity

import (
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// store adds each session's folder, which only the history of typed prompts records. That
// file is no sidecar, since every prompt would then change the stamp of every session.
type store struct {
	provider.Files
	history atomic.Pointer[history] // as of the last Find
}

func newStore() *store {
	s := new(store)
	s.Files = provider.Files{
		Globs:    []string{"brain/{id}/" + logsFolder + "/" + shortLog},
		Sidecars: []string{fullLog},
		Read:     s.read,
	}
	return s
}

// Find implements provider.Store.
func (s *store) Find(b *provider.Base, id string) ([]provider.Ref, error) {
	refs, err := s.Files.Find(b, id)
	if len(refs) == 0 {
		return nil, err
	}
	h := readHistory(b)
	s.history.Store(h)
	for i, ref := range refs {
		stamp := h.openingsStamp
		if folder, found := h.folders[ref.ID]; found {
			stamp = xxhash.Sum64String(folder)
		}
		refs[i].Stamp = provider.MixStamps(ref.Stamp, stamp)
	}
	return refs, err
}

func (s *store) read(r *provider.Reader) error {
	readLog(r, filepath.Dir(r.Path))
	h := s.history.Load()
	if h == nil {
		h = readHistory(r.Base)
	}
	r.Cwd = h.folderOf(r.ID, r.Turns)
	return nil
}

type history struct {
	folders map[string]string // by session
	// openings are the prompts that started a session, and so have no id. They go by their text.
	openings      map[string][]opening
	openingsStamp uint64
}

type opening struct {
	at     time.Time
	folder string
}

func readHistory(b *provider.Base) *history {
	h := &history{folders: map[string]string{}, openings: map[string][]opening{}}
	r := b.NewReader(provider.Ref{})
	defer r.Close()
	for entry := range r.Records(filepath.Join(b.Home, "history.jsonl")) {
		folder := entry.Get("workspace").Text()
		id := entry.Get("conversationId").Text()
		switch {
		case folder == "":
		case id == "":
			prompt := strings.TrimSpace(entry.Get("display").Text())
			h.openings[prompt] = append(h.openings[prompt], opening{entry.Get("timestamp").Time(), folder})
			h.openingsStamp = provider.MixStamps(h.openingsStamp, xxhash.Sum64String(entry.JSON()))
		case h.folders[id] == "":
			h.folders[id] = folder
		}
	}
	return h
}

// folderOf returns a session's folder, or "" unless the history leaves no doubt.
func (h *history) folderOf(id string, turns []session.Turn) string {
	const sameMoment = 10 * time.Second
	folder := h.folders[id]
	if folder != "" || len(turns) == 0 {
		return folder
	}
	for _, o := range h.openings[turns[0].Text] {
		if o.at.Sub(turns[0].Time).Abs() > sameMoment {
			continue
		}
		if folder != "" && folder != o.folder {
			return ""
		}
		folder = o.folder
	}
	return folder
}
