package absorb

import (
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Filter chooses sessions. The zero value chooses every conversation.
type Filter struct {
	Source session.Source
	// Query's words must all be in the alias, title, folder, branch or id.
	Query string
	// Cwd keeps the sessions of that folder's project.
	Cwd        string
	ActiveOnly bool
	// Limit is the most to return, or 0 for all.
	Limit int
}

// List returns sessions, the last active first. Subagents and sessions without
// a prompt are left out, except the caller's own.
func (l *Library) List(filter Filter) []Entry {
	caller, _ := l.Caller()
	var refs []*provider.Ref
	inFolder := func(string) bool { return true }
	if filter.Cwd == "" {
		refs = l.refs(filter.Source)
	} else {
		project := l.Project(filter.Cwd)
		refs, inFolder = l.refsNear(filter.Source, project), project.Holds
	}
	choice := selection{limit: filter.Limit, header: func(h *session.Header) bool {
		return (isConversation(h) || h.Key == caller) && inFolder(h.Cwd)
	}}
	if words := strings.Fields(strings.ToLower(filter.Query)); len(words) > 0 || filter.ActiveOnly {
		choice.described = func(e *Entry) bool { return (!filter.ActiveOnly || e.State.Live()) && e.Matches(words) }
	}
	entries := l.newest(refs, choice)
	l.introduce(entries)
	return entries
}

func isConversation(h *session.Header) bool { return h.HasPrompt && !h.Subagent }

// Matches reports whether each of some lower-case words is in what a list shows.
func (e *Entry) Matches(words []string) bool {
	text := strings.ToLower(strings.Join([]string{e.Alias, e.Title, e.Cwd, e.Branch}, "\n"))
	return !slices.ContainsFunc(words, func(word string) bool {
		return !strings.Contains(text, word) && (len(word) < minIDPrefix || !strings.HasPrefix(strings.ToLower(e.ID), word))
	})
}

// selection tests the cached header first, since describing costs more.
type selection struct {
	limit     int
	header    func(*session.Header) bool
	described func(*Entry) bool // may be nil
}

// A batch is at least what a plain list reads, and so has most likely been cached.
const usualLimit = 20

// newest returns the chosen of refs, described and the last active first. It
// reads growing batches, and stops once no older file can hold a later message.
func (l *Library) newest(refs []*provider.Ref, choice selection) []Entry {
	var chosen []Entry
	waiting := newQueue(refs)
	size := min(max(choice.limit, usualLimit), len(refs))*3/2 + 8
	if choice.limit == 0 {
		size = len(refs)
	}
	for waiting.Len() > 0 {
		entries := slices.DeleteFunc(l.Headers(waiting.take(size)), func(e Entry) bool { return !choice.header(&e.Header) })
		size *= 4
		if choice.described != nil {
			l.describe(entries)
			entries = slices.DeleteFunc(entries, func(e Entry) bool { return !choice.described(&e) })
		}
		chosen = append(chosen, entries...)
		slices.SortStableFunc(chosen, func(a, b Entry) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
		if choice.limit > 0 && len(chosen) >= choice.limit {
			chosen = chosen[:choice.limit]
			// A file system may round its times down, by up to two seconds.
			if waiting.Len() > 0 && waiting.next().ModTime.Unix()+2 < chosen[choice.limit-1].UpdatedAt.Unix() {
				break
			}
		}
	}
	if choice.described == nil {
		l.describe(chosen)
	}
	return chosen
}

// Headers returns bare entries, with no alias or state, in the order of refs.
// A session that cannot be read is left out with a warning.
func (l *Library) Headers(refs []provider.Ref) []Entry {
	if len(refs) == 0 {
		return nil
	}
	entries := make([]Entry, len(refs))
	isCached := l.Masker != nil // the cache holds no secrets
	if isCached {
		l.headers.Recall(refs, func(i int, h *session.Header) { entries[i].Header = *h })
	}
	var stale []catalog.Read
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, ref := range refs {
		e := &entries[i]
		if e.Ref = ref; e.ID == "" {
			stale = append(stale, catalog.Read{Ref: ref, Header: &e.Header})
			group.Go(func() error {
				l.warn(l.readHeader(e))
				return nil
			})
		}
	}
	_ = group.Wait()
	if isCached {
		l.headers.Save(slices.DeleteFunc(stale, func(read catalog.Read) bool { return read.Header.ID == "" }))
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.ID == "" })
}

func (l *Library) readHeader(e *Entry) error {
	p, err := l.Provider(e.Ref.Source)
	if err != nil {
		return err
	}
	header, err := p.Header(e.Ref)
	if err == nil {
		l.cleanHeader(&header)
		e.Header = header
	}
	return err
}
