package hooks

import (
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"session-absorb/absorb"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// A CLI names a session after one of its first prompts or, as in a headless run,
// never. So a title is looked for on each of those, and seldom after that.
const (
	firstPrompts = 4
	thenEvery    = 8
)

// titleMemo lets most prompts end without opening a database.
type titleMemo struct {
	Tagged  bool
	Prompts int    // counted until it is tagged
	Shown   string // the title that the CLI tells hooks
	Known   string // the title that the library had
}

// retitle puts the alias in front of the session's title, but only once it has
// one: a title set earlier stops the CLI from generating its own. It returns the
// new title if the CLI takes it from a hook's reply.
func (h *hook) retitle() (title string, err error) {
	if _, renames := h.cli.(provider.Renamer); !renames && !h.TakesTitle {
		return "", nil
	}
	path := filepath.Join(h.lib.Env.CacheDir(), "titles", url.QueryEscape(string(h.key.Source)+"-"+h.key.ID))
	var memo titleMemo
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, &memo)
	}
	// "init" may have given the session another code or title since.
	changed := memo.Shown != h.Title || h.TakesTitle && newer(filepath.Join(h.lib.Env.DataDir(), "store.db"), path)
	if memo.Tagged && !changed {
		return "", nil
	}
	if memo.Prompts++; changed || memo.Prompts <= firstPrompts || memo.Prompts%thenEvery == 0 {
		if title, err = h.tag(&memo); err != nil {
			return "", err
		}
	}
	data, _ := json.Marshal(memo)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	return title, os.WriteFile(path, data, 0o600)
}

func (h *hook) tag(memo *titleMemo) (title string, err error) {
	alias, err := h.lib.Register(h.key, h.lib.Env.Dir) // in case the start was missed
	if err != nil {
		return "", err
	}
	e, err := h.lib.Entry(h.key)
	if errors.Is(err, absorb.ErrNotFound) { // a fork has a title before it has a transcript
		e.Alias, e.HasPrompt = alias, true
	} else if err != nil {
		return "", err
	}
	last := *memo
	memo.Tagged, memo.Shown, memo.Known = e.Named || h.Title != "", h.Title, e.Title
	switch {
	case !memo.Tagged:
	case h.TakesTitle:
		if memo.Shown = h.taggedTitle(e, last); memo.Shown != h.Title {
			return memo.Shown, nil
		}
	case !e.Tagged:
		return "", h.lib.Env.Detach(h.lib.Env.Executable, absorb.RetitleCommand, "--source", string(h.key.Source), "--", h.key.ID)
	}
	return "", nil
}

// taggedTitle prefers whichever title changed last: the CLI's, by a rename, or
// the library's, by "init".
func (h *hook) taggedTitle(e absorb.Entry, memo titleMemo) string {
	shown, owner := h.untag(h.Title)
	switch {
	case owner.ID != "" && owner != h.key && !e.HasPrompt:
		// A cleared session keeps the title of other work, and is given no new one.
		e.Title = h.lib.Line(session.TitleFrom(h.lib.Clean(h.Prompt)), 200)
	case shown != "" && (!e.Named || e.Title == memo.Known):
		e.Title = h.lib.Line(shown, 200)
	}
	return e.TaggedTitle()
}

// untag takes an alias off the front of a title, and says whose it is.
func (h *hook) untag(title string) (string, session.Key) {
	tag, rest, found := strings.Cut(title, "] ")
	if data, err := h.lib.Store(); err == nil && found && strings.HasPrefix(tag, "[") {
		if record, known, _ := data.ByAlias(tag[1:]); known {
			return rest, record.Key
		}
	}
	return title, session.Key{}
}

func newer(path, than string) bool {
	first, err := os.Stat(path)
	second, otherErr := os.Stat(than)
	return err == nil && otherErr == nil && first.ModTime().After(second.ModTime())
}
