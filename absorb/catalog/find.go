package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
)

const (
	// minIDPrefix keeps a menu number or a short word from matching an id by chance.
	minIDPrefix   = 4
	maxName       = 1024
	maxCandidates = 10
)

// Find returns the session that the user named: by id, alias, number in the
// last menu, "latest", "here", "self", or the start of its id or title. A source
// narrows the choice. It never takes a near match.
func (c *Catalog) Find(name string, source session.Source) (Entry, error) {
	name = strings.TrimSpace(name)
	if name == "" || len(name) > maxName {
		return Entry{}, errors.New(`name a session by its alias, id or title. Run "sa list" to see them`)
	}
	switch strings.ToLower(name) {
	case "latest":
		return c.Newest(Anywhere, source)
	case "here":
		return c.Here(c.env.Dir, source)
	case "self":
		return c.Self()
	}
	if p, ref, found := c.locateExactly(name, source); found {
		header, err := c.readHeader(p, ref)
		if err != nil {
			return Entry{}, err
		}
		return c.entryOf(header), nil
	}
	if number, ok := MenuNumber(name); ok {
		e, err := c.Pick(number, 0)
		if err == nil && source != "" && source != e.Source {
			return Entry{}, c.ofAnotherSource(e.Name(), e.Source)
		}
		if err == nil || len(name) < minIDPrefix {
			return e, err
		}
	}
	key, err := c.keyOf(name, source)
	if err != nil {
		return Entry{}, err
	}
	return c.Entry(key)
}

// Resolve is Find for a session that may have an alias but no transcript yet.
func (c *Catalog) Resolve(name string, source session.Source) (session.Key, error) {
	if _, isAlias := c.byAlias(name); isAlias {
		return c.keyOf(name, source)
	}
	e, err := c.Find(name, source)
	return e.Key, err
}

func (c *Catalog) ofAnotherSource(name string, source session.Source) error {
	return NotFound("%s is a %s session. Leave out --source", name, c.providers.CLI(source).Name)
}

// locateExactly finds a transcript by alias or whole id. An alias is too short to be
// an id, and is tried first because a miss costs less.
func (c *Catalog) locateExactly(name string, source session.Source) (provider.Provider, provider.Ref, bool) {
	ids := slices.Compact([]string{name, strings.ToLower(name)})
	if record, found := c.byAlias(name); found && (source == "" || source == record.Source) {
		source = record.Source
		ids = []string{record.ID}
	}
	providers := c.providers.FilesFirst()
	for _, id := range ids {
		for _, p := range providers {
			if source != "" && source != p.CLI().Source {
				continue
			}
			if ref, found := p.Locate(id); found {
				return p, ref, true
			}
		}
	}
	return nil, provider.Ref{}, false
}

// keyOf resolves the names that do not depend on who is calling. An alias counts
// even if its session has no transcript.
func (c *Catalog) keyOf(name string, source session.Source) (session.Key, error) {
	if record, found := c.byAlias(name); found {
		if source != "" && source != record.Source {
			return session.Key{}, c.ofAnotherSource(record.Alias, record.Source)
		}
		return record.Key, nil
	}
	if _, ref, found := c.locateExactly(name, source); found {
		return ref.Key, nil
	}
	s := c.load(source)
	matches := where(s.headers, func(h *session.Header) bool { return startsID(h.ID, name) })
	if len(matches) == 0 {
		matches = s.titled(name)
	}
	switch len(matches) {
	case 0:
		return session.Key{}, NotFound(`no session %q%s Run "sa list" to see them`, name, c.suggestion(name))
	case 1:
		return matches[0].Header.Key, nil
	}
	return session.Key{}, c.Ambiguous(name, s.describe(matches))
}

func startsID(id, prefix string) bool {
	return len(prefix) >= minIDPrefix && len(id) >= len(prefix) && strings.EqualFold(id[:len(prefix)], prefix)
}

// titled returns the threads whose title is name, or else those whose title starts with it.
func (s *snapshot) titled(name string) []*Cached {
	prefix := strings.ToLower(name)
	matches := s.whereEntry(where(s.headers, isConversation), func(e *Entry) bool {
		return strings.HasPrefix(strings.ToLower(e.Title), prefix)
	})
	exact := s.whereEntry(matches, func(e *Entry) bool { return strings.EqualFold(e.Title, name) })
	if len(exact) > 0 {
		matches = exact
	}
	return s.onePerThread(matches, session.Key{})
}

// Ambiguous returns the error for a name that fits several sessions.
func (c *Catalog) Ambiguous(name string, matches []Entry) error {
	return fmt.Errorf("%q fits %d sessions. Name one of them:%s", name, len(matches), c.listCandidates(matches))
}

func (c *Catalog) listCandidates(entries []Entry) string {
	var list strings.Builder
	for _, e := range atMost(entries, maxCandidates) {
		fmt.Fprintf(&list, "\n  %s %s  %s (%s, %s)", c.providers.CLI(e.Source).Glyph, e.Name(),
			termtext.Clip(e.Title, 60), c.shownFolder(e.Cwd), termtext.Age(e.UpdatedAt, c.env.Now()))
	}
	if len(entries) > maxCandidates {
		fmt.Fprintf(&list, "\n  and %d more", len(entries)-maxCandidates)
	}
	return list.String()
}

func (c *Catalog) shownFolder(path string) string { return c.line(c.env.Tilde(path), maxName) }

// suggestion ends a sentence, with the alias nearest to name if one is close.
func (c *Catalog) suggestion(name string) string {
	if len(name) > 2*maxCode {
		return "."
	}
	nearest := ""
	distance := 3
	for _, record := range fromStore(c, (*store.Store).All) {
		// Adding a character is the cheapest edit: "TMS9" more likely means TMS09 than TMS1.
		if d := smetrics.WagnerFischer(strings.ToUpper(name), record.Alias, 1, 2, 2); d < distance {
			nearest = record.Alias
			distance = d
		}
	}
	if nearest == "" {
		return "."
	}
	return ": did you mean " + nearest + "?"
}
