package hooks

import (
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/hooks/activity"
)

// A CLI names a session after one of its first prompts or, as in a headless run,
// never. So a title is looked for on each of those, then seldom, then no more.
const (
	firstPrompts = 4
	thenEvery    = 8
	lastPrompt   = 32
)

// titleMemo lets most prompts end without reading the transcript.
type titleMemo struct {
	Tagged  bool
	Renamed bool // by "init", since the last look
	Prompts int  // counted until it is tagged
	// Titles are kept as hashes, so that none outlives its session.
	Shown uint64 // the title that the CLI tells hooks
	Known uint64 // the title that the library had
}

func memoPath(env host.Env, key session.Key) string {
	return filepath.Join(env.CacheDir(), "title-memos", url.QueryEscape(string(key.Source)+"-"+key.ID))
}

// readMemo takes a missing or damaged memo for an empty one, which costs one look.
func readMemo(env host.Env, key session.Key) (memo titleMemo) {
	if data, err := os.ReadFile(memoPath(env, key)); err == nil {
		_ = json.Unmarshal(data, &memo)
	}
	return memo
}

func (m titleMemo) save(env host.Env, key session.Key) error {
	data, _ := json.Marshal(m)
	_ = os.MkdirAll(filepath.Dir(memoPath(env, key)), 0o700)
	return os.WriteFile(memoPath(env, key), data, 0o600)
}

// Renamed has a session's next prompt put its new code or title in the CLI's title.
func Renamed(env host.Env, key session.Key) {
	if memo := readMemo(env, key); memo.Prompts > 0 {
		memo.Renamed = true
		_ = memo.save(env, key) // where nothing can be saved, no name was either
	}
}

// retitle puts the alias in front of the session's title, but only once it has
// one: a title set earlier stops the CLI from generating its own. It returns the
// new title if the CLI takes it from a hook's reply.
func (h *hook) retitle() (title string, err error) {
	if _, renames := h.cli.(provider.Renamer); !renames && !h.TakesTitle {
		return "", nil
	}
	memo := readMemo(h.lib.Env, h.key)
	changed := memo.Renamed || memo.Shown != activity.Hash(h.Title)
	if !changed && (memo.Tagged || memo.Prompts >= lastPrompt) {
		return "", nil
	}
	memo.Prompts++
	if changed || memo.Prompts <= firstPrompts || memo.Prompts%thenEvery == 0 {
		if title, err = h.tag(&memo); err != nil {
			return "", err
		}
	}
	return title, memo.save(h.lib.Env, h.key)
}

func (h *hook) tag(memo *titleMemo) (title string, err error) {
	alias, err := h.lib.Catalog.Register(h.key, h.lib.Env.Dir) // in case the start was missed
	if err != nil {
		return "", err
	}
	e, err := h.lib.Catalog.Entry(h.key)
	if errors.Is(err, absorb.ErrNotFound) { // a fork has a title before it has a transcript
		e.Alias = alias
		e.HasPrompt = true
	} else if err != nil {
		return "", err
	}
	last := *memo
	*memo = titleMemo{
		Tagged: e.Named || h.Title != "", Prompts: last.Prompts,
		Shown: activity.Hash(h.Title), Known: activity.Hash(e.Title),
	}
	switch {
	case !memo.Tagged:
	case h.TakesTitle:
		tagged := h.taggedTitle(e, last)
		memo.Shown = activity.Hash(tagged)
		if tagged != h.Title {
			return tagged, nil
		}
	case !e.Tagged:
		h.lib.RetitleLater(h.key, "")
	}
	return "", nil
}

// taggedTitle prefers whichever title changed last: the CLI's, by a rename, or
// the library's, by "init".
func (h *hook) taggedTitle(e absorb.Entry, memo titleMemo) string {
	shown, owner, _ := h.lib.Catalog.Untag(h.Title)
	switch {
	case owner.ID != "" && owner != h.key && !e.HasPrompt:
		// A cleared session keeps the title of other work, and is given no new one.
		e.Title = h.lib.Line(session.TitleFrom(h.lib.Clean(h.Prompt)), catalog.MaxTitle)
	case shown != "" && (!e.Named || activity.Hash(e.Title) == memo.Known):
		e.Title = h.lib.Line(shown, catalog.MaxTitle)
	}
	return e.TaggedTitle()
}

// forkTitle puts a fork's alias in front of the title that it starts with, in place of its
// parent's. No other session gets a title at its start: that would overwrite a rename, or
// stop the CLI from generating one.
func (h *hook) forkTitle() string {
	if !h.TakesTitle || !h.Forked || h.Title == "" {
		return ""
	}
	title, _, _ := h.lib.Catalog.Untag(h.Title)
	fork := absorb.Entry{Alias: h.lib.Catalog.Alias(h.key)}
	fork.Title = h.lib.Line(title, catalog.MaxTitle)
	return fork.TaggedTitle()
}
