package catalog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
)

// MaxTitle is the longest title that is kept, in characters.
const MaxTitle = 200

// Entry is a session as the user knows it. Its title is one masked line, and its
// Cwd is where that folder is now.
type Entry struct {
	session.Header
	// Alias is empty until AssignAliases has given it one, and where none can be saved.
	Alias     string `json:"alias_code"`
	IsCurrent bool   `json:"is_current"`
	// Origin is the session that this one was transferred from.
	Origin *Related `json:"origin,omitempty"`
	// ContinuedAs is the session in which this one's work has gone on.
	ContinuedAs *Related `json:"continued_as,omitempty"`
	// Tagged is set when the CLI's own title already starts with the alias.
	Tagged bool         `json:"-"`
	Ref    provider.Ref `json:"-"`
}

// Related names another session.
type Related struct {
	session.Key
	// Alias is empty for a session on another machine.
	Alias string `json:"alias_code,omitempty"`
}

// Name is what to type for the session.
func (r Related) Name() string { return termtext.Line(cmp.Or(r.Alias, r.ID), MaxTitle) }

// Name is what to type for the session.
func (e Entry) Name() string { return Related{e.Key, e.Alias}.Name() }

// Condition is the state in words, or else a limit or an error, which call for action.
func (e Entry) Condition() string {
	switch {
	case e.State == session.Working:
	case e.Stop == session.RateLimited:
		return "hit a limit"
	case e.Stop == session.Errored:
		return "failed"
	}
	return string(e.State)
}

// Resets says when the limit that stopped the session ends, or is "" if that is not known.
func (e Entry) Resets(now time.Time) string {
	if e.Stop != session.RateLimited || e.ResetsAt.IsZero() {
		return ""
	}
	return termtext.Resets(e.ResetsAt, now)
}

// StopNote adds to Condition when a limit ends, or that the last request was cut short. It may be "".
func (e Entry) StopNote(now time.Time) string {
	wasCutShort := e.Stop == session.Interrupted || e.Stop == session.Unfinished
	if wasCutShort && e.State != session.Working {
		return string(e.Stop)
	}
	return e.Resets(now)
}

// TaggedTitle is the title with the alias in front, as the CLI should show it.
func (e Entry) TaggedTitle() string {
	if e.Alias == "" {
		return e.Title
	}
	return "[" + e.Alias + "] " + e.Title
}

// Matches reports whether each of some lower-case words is in what a list shows.
func (e *Entry) Matches(words []string) bool {
	text := composed(strings.ToLower(strings.Join([]string{e.Alias, e.Title, e.Cwd, e.Branch}, "\n")))
	return !slices.ContainsFunc(words, func(word string) bool {
		return !strings.Contains(text, composed(word)) && !startsID(e.ID, word)
	})
}

// Entry returns the session with a key. It scans no store.
func (c *Catalog) Entry(key session.Key) (Entry, error) {
	header, err := c.locate(key)
	if err != nil {
		return Entry{}, err
	}
	return c.entryOf(header), nil
}

func (c *Catalog) entryOf(header *Cached) Entry {
	return c.newSnapshot(nil).entries([]*Cached{header})[0]
}

// EntriesAt returns the sessions of some transcripts. One that cannot be read is
// left out with a warning.
func (c *Catalog) EntriesAt(refs []provider.Ref) []Entry {
	var headers []*Cached
	for _, ref := range refs {
		p, err := c.providers.Named(ref.Source)
		if err != nil {
			c.warn(err)
			continue
		}
		header, err := c.readHeader(p, ref)
		if err != nil {
			c.warn(err)
			continue
		}
		headers = append(headers, header)
	}
	return c.newSnapshot(nil).entries(headers)
}

// entries makes entries of headers.
func (s *snapshot) entries(headers []*Cached) []Entry {
	entries := s.describe(headers)
	caller, _ := s.Caller() // a doubt about it matters only to those who ask
	for i := range entries {
		e := &entries[i]
		e.IsCurrent = e.Key == caller
		if next := s.continuation(headers[i]); next != nil {
			e.ContinuedAs = s.related(next.Header.Key)
		}
		if !e.Named && isOwnPrompt(e.Title) {
			e.Title = cmp.Or(s.threadTitle(e.Key), e.Title)
		}
	}
	return entries
}

// Watch makes an entry's Ref follow its subagents' files too. It is for a view that keeps
// what it has read until the Ref changes.
func (c *Catalog) Watch(e *Entry) {
	p, _ := c.providers.Named(e.Source) // the entry came from one
	if coverer, ok := p.(provider.BulkCoverer); ok {
		coverer.CoverBulk(&e.Ref)
	}
}

// describe is the part of entries that needs no caller, and so can help to find it.
// It adds what no transcript holds: live state, alias, origin and the folder's place.
func (s *snapshot) describe(headers []*Cached) []Entry {
	entries := make([]Entry, len(headers))
	keys := make([]session.Key, len(headers))
	for i, h := range headers {
		entries[i] = Entry{Header: *h.Header, Ref: *h.Ref}
		entries[i].UpdatedAt = h.lastActive
		entries[i].Cwd = s.folders().locate(h.Header.Cwd)
		keys[i] = h.Header.Key
	}
	s.annotate(entries)
	records := s.records(keys...)
	for i := range entries {
		e := &entries[i]
		if e.Title != headers[i].Header.Title { // the CLI keeps it outside the transcript
			e.Title = s.line(e.Title, MaxTitle)
		}
		s.applyRecord(e, records[e.Key])
	}
	return entries
}

// annotate asks each CLI for its sessions' live state and titles.
func (c *Catalog) annotate(entries []Entry) {
	bySource := map[session.Source][]*session.Header{}
	for i := range entries {
		e := &entries[i]
		e.State = session.Idle
		bySource[e.Source] = append(bySource[e.Source], &e.Header)
	}
	for _, p := range c.providers {
		headers := bySource[p.CLI().Source]
		if annotator, ok := p.(provider.Annotator); ok && len(headers) > 0 {
			c.warn(annotator.Annotate(headers))
		}
	}
}

func (c *Catalog) applyRecord(e *Entry, record store.Record) {
	e.Alias = record.Alias
	if title, owner, isTagged := c.Untag(e.Title); isTagged { // a fork inherits its parent's tag
		e.Tagged = owner == e.Key && strings.HasPrefix(e.Title, "["+e.Alias+"]")
		e.Title = title
	}
	if record.Title != "" {
		e.Tagged = e.Tagged && e.Title == record.Title
		e.Title = c.line(record.Title, MaxTitle)
		e.Named = true
	}
	if record.Origin.ID != "" {
		e.Origin = c.related(record.Origin)
	}
}

func (c *Catalog) related(key session.Key) *Related { return &Related{key, c.Alias(key)} }

// Untag takes an alias off the front of a title, and says whose it is. "[WIP]" is
// no alias, and stays.
func (c *Catalog) Untag(title string) (rest string, owner session.Key, isTagged bool) {
	tag, rest, found := strings.Cut(title, "] ")
	code, opens := strings.CutPrefix(tag, "[")
	if !found || !opens {
		return title, session.Key{}, false
	}
	record, isAlias := c.byAlias(code)
	if !isAlias {
		return title, session.Key{}, false
	}
	return rest, record.Key, true
}
