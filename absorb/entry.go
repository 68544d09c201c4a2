package absorb

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
)

// maxTitle is the longest title that is kept, in characters.
const maxTitle = 200

// Entry is a session as the user knows it. Its title is one masked line.
type Entry struct {
	session.Header
	// Alias is empty only where none can be saved.
	Alias     string  `json:"alias_code"`
	IsCurrent bool    `json:"is_current"`
	Origin    *Origin `json:"origin,omitempty"`
	// Tagged is set when the CLI's own title already starts with the alias.
	Tagged bool         `json:"-"`
	Ref    provider.Ref `json:"-"`
}

// Origin is the session that another was transferred from.
type Origin struct {
	session.Key
	// Alias is empty for a session on another machine.
	Alias string `json:"alias_code,omitempty"`
}

// Name is what to type for the session.
func (e Entry) Name() string { return termtext.Line(cmp.Or(e.Alias, e.ID), maxTitle) }

// Name is what the origin is known by.
func (o Origin) Name() string { return termtext.Line(cmp.Or(o.Alias, o.ID), maxTitle) }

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

// TaggedTitle is the title with the alias in front, as the CLI should show it.
func (e Entry) TaggedTitle() string {
	if e.Alias == "" {
		return e.Title
	}
	return "[" + e.Alias + "] " + e.Title
}

// Entry returns the session with a key.
func (l *Library) Entry(key session.Key) (Entry, error) {
	p, err := l.Provider(key.Source)
	if err != nil {
		return Entry{}, err
	}
	ref, found := p.Locate(key.ID)
	if !found {
		return Entry{}, NotFound(`%s has no transcript of session %s: it was deleted, or nothing has been said in it yet. Run "sa list" to see the sessions`, p.CLI().Name, key.ID)
	}
	return l.entryAt(p, ref)
}

func (l *Library) entryAt(p provider.Provider, ref provider.Ref) (Entry, error) {
	header, err := p.Header(ref)
	if err != nil {
		return Entry{}, err
	}
	entries := []Entry{{Header: header, Ref: ref}}
	l.describe(entries)
	l.introduce(entries)
	return entries[0], nil
}

// describe adds what no transcript holds: live state, alias and origin.
func (l *Library) describe(entries []Entry) {
	if len(entries) == 0 {
		return
	}
	keys := make([]session.Key, len(entries))
	bySource := map[session.Source][]*session.Header{}
	for i := range entries {
		e := &entries[i]
		e.State, keys[i] = session.Idle, e.Key
		bySource[e.Source] = append(bySource[e.Source], &e.Header)
	}
	for _, p := range l.providers {
		if annotator, ok := p.(provider.Annotator); ok && len(bySource[p.CLI().Source]) > 0 {
			l.warn(annotator.Annotate(bySource[p.CLI().Source]))
		}
	}
	records := l.records(keys...)
	for i := range entries {
		e, record := &entries[i], records[keys[i]]
		e.Alias = record.Alias
		l.untag(e)
		if record.Title != "" {
			e.Tagged = e.Tagged && e.Title == record.Title
			e.Title, e.Named = record.Title, true
		}
		l.cleanHeader(&e.Header)
		if record.Origin.ID != "" {
			e.Origin = &Origin{record.Origin, l.Alias(record.Origin)}
		}
	}
}

func (l *Library) cleanHeader(h *session.Header) {
	h.Title, h.Branch, h.Model = l.Line(h.Title, maxTitle), l.Line(h.Branch, maxTitle), l.Line(h.Model, maxTitle)
}

// untag removes an alias from the front of a title. A fork inherits its
// parent's, while "[WIP]" is the user's and stays.
func (l *Library) untag(e *Entry) {
	tag, title, found := strings.Cut(e.Title, "] ")
	code, opens := strings.CutPrefix(tag, "[")
	if !found || !opens {
		return
	}
	if _, known := l.byAlias(code); code == e.Alias || known {
		e.Title, e.Tagged = title, code == e.Alias
	}
}

// introduce readies described entries to be shown: each gets its alias, the
// oldest first, and the caller is marked.
func (l *Library) introduce(entries []Entry) {
	var unnamed []*Entry
	for i := range entries {
		if entries[i].Alias == "" {
			unnamed = append(unnamed, &entries[i])
		}
	}
	slices.SortStableFunc(unnamed, func(a, b *Entry) int { return a.CreatedAt.Compare(b.CreatedAt) })
	if data, err := l.store(); err == nil && len(unnamed) > 0 {
		records := make([]store.Record, len(unnamed))
		for i, e := range unnamed {
			records[i] = l.newRecord(e.Key, e.Cwd)
		}
		aliases, err := data.Assign(records...)
		l.warn(err)
		for i, alias := range aliases {
			unnamed[i].Alias = alias
		}
	}
	caller, _ := l.Caller() // a doubt about it matters only to those who ask
	for i := range entries {
		entries[i].IsCurrent = entries[i].Key == caller
	}
}

// Read returns a session's whole conversation, neither masked nor cleaned.
// Close it when done.
func (l *Library) Read(e Entry) (*session.Session, error) {
	p, err := l.Provider(e.Source)
	if err != nil {
		return nil, err
	}
	s, err := p.Read(e.Ref)
	if err != nil {
		return nil, err
	}
	for _, warning := range s.Warnings {
		l.Warnf("%s", warning)
	}
	s.Title, s.Named, s.State = e.Title, e.Named, e.State
	return s, nil
}

// ReadTurns is Read for work that makes no sense without a conversation.
func (l *Library) ReadTurns(e Entry) (*session.Session, error) {
	s, err := l.Read(e)
	if err == nil && len(s.Turns) == 0 {
		_ = s.Close()
		return nil, fmt.Errorf(`%s has no messages that can be read in %s. If it is not simply empty, run "sa doctor"`, e.Name(), l.Env.Tilde(e.Path))
	}
	return s, err
}
