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

// maxLooks is how many prompts wait for a title. A CLI names a session after its
// first prompt or, as in a headless run, never.
const maxLooks = 4

// titleMemo lets most prompts end without opening a database.
type titleMemo struct {
	Shown string // the title that the CLI tells hooks
	Known string // the title that the library had
	Looks int
}

// retitle puts the alias in front of the session's title, but only once it has
// one: a title set earlier stops the CLI from generating its own. It returns the
// new title if the CLI takes it from a hook's reply.
func (h *hook) retitle() (string, error) {
	_, renames := h.cli.(provider.Renamer)
	if !renames && !h.TakesTitle {
		return "", nil
	}
	path := filepath.Join(h.lib.Env.CacheDir(), "titles", url.QueryEscape(string(h.key.Source)+"-"+h.key.ID))
	var memo titleMemo
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, &memo)
	}
	// "init" may have given the session another code or title since.
	outdated := h.TakesTitle && newer(filepath.Join(h.lib.Env.DataDir(), "store.db"), path)
	if memo.Looks >= maxLooks && memo.Shown == h.Title && !outdated {
		return "", nil
	}

	e, err := h.lib.Entry(h.key)
	if err != nil && !errors.Is(err, absorb.ErrNotFound) {
		return "", err
	}
	next, title := titleMemo{Shown: h.Title, Known: e.Title, Looks: memo.Looks + 1}, ""
	if e.Alias != "" && (e.Named || h.Title != "") {
		next.Looks = maxLooks
		if h.TakesTitle {
			title = h.taggedTitle(e, memo)
			next.Shown = title
		} else if !e.Tagged {
			if err := h.lib.Env.Detach(h.lib.Env.Executable, absorb.RetitleCommand, "--source", string(h.key.Source), "--", h.key.ID); err != nil {
				return "", err
			}
		}
	}
	if title == h.Title {
		title = ""
	}
	data, _ := json.Marshal(next)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	return title, os.WriteFile(path, data, 0o600)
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
