package absorb

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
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
// narrows the choice. It never settles for a near match.
func (l *Library) Find(name string, source session.Source) (Entry, error) {
	name = strings.TrimSpace(name)
	if name == "" || len(name) > maxName {
		return Entry{}, errors.New(`name a session by its alias, id or title. Run "sa list" to see them`)
	}
	if p, ref, found := l.exactly(name, source); found {
		return l.entryAt(p, ref)
	}
	switch strings.ToLower(name) {
	case "latest":
		return l.Newest(anywhere, source)
	case "here":
		return l.Here(l.Env.Dir, source)
	case "self":
		return l.Self()
	}
	if number, ok := MenuNumber(name); ok {
		e, err := l.Pick(number, 0)
		if err == nil && source != "" && source != e.Source {
			return Entry{}, l.ofAnotherSource(e.Name(), e.Source)
		}
		if err == nil || len(name) < minIDPrefix {
			return e, err
		}
	}
	key, err := l.keyOf(name, source)
	if err != nil {
		return Entry{}, err
	}
	return l.Entry(key)
}

// Resolve is Find for a session that may have an alias but no transcript yet.
func (l *Library) Resolve(name string, source session.Source) (session.Key, error) {
	if record, found := l.byAlias(strings.Trim(name, "[] ")); found {
		return l.keyOf(record.Alias, source)
	}
	e, err := l.Find(name, source)
	return e.Key, err
}

func (l *Library) ofAnotherSource(name string, source session.Source) error {
	return NotFound("%s is a %s session. Leave out --source", name, l.CLI(source).Name)
}

// exactly finds a transcript by alias or whole id. An alias is too short to be
// an id, and is tried first because a miss costs less.
func (l *Library) exactly(name string, source session.Source) (provider.Provider, provider.Ref, bool) {
	ids := slices.Compact([]string{name, strings.ToLower(name)})
	if record, found := l.byAlias(strings.Trim(name, "[]")); found && (source == "" || source == record.Source) {
		source, ids = record.Source, []string{record.ID}
	}
	for _, id := range ids {
		for _, p := range l.providers {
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
func (l *Library) keyOf(name string, source session.Source) (session.Key, error) {
	if record, found := l.byAlias(strings.Trim(name, "[]")); found {
		if source != "" && source != record.Source {
			return session.Key{}, l.ofAnotherSource(record.Alias, record.Source)
		}
		return record.Key, nil
	}
	if _, ref, found := l.exactly(name, source); found {
		return ref.Key, nil
	}
	refs, prefix := l.refs(source), strings.ToLower(name)
	byID := slices.DeleteFunc(slices.Clone(refs), func(ref *provider.Ref) bool {
		return len(prefix) < minIDPrefix || !strings.HasPrefix(strings.ToLower(ref.ID), prefix)
	})
	matches := l.newest(byID, selection{header: func(*session.Header) bool { return true }})
	if len(matches) == 0 {
		matches = l.newest(refs, selection{header: isConversation, described: func(e *Entry) bool {
			return strings.HasPrefix(strings.ToLower(e.Title), prefix)
		}})
		// A whole title is not made ambiguous by a longer one.
		if whole := func(e Entry) bool { return strings.EqualFold(e.Title, name) }; slices.ContainsFunc(matches, whole) {
			matches = slices.DeleteFunc(matches, func(e Entry) bool { return !whole(e) })
		}
	}
	switch len(matches) {
	case 0:
		return session.Key{}, NotFound(`no session %q%s Run "sa list" to see them`, name, l.suggestion(name))
	case 1:
		return matches[0].Key, nil
	}
	return session.Key{}, l.Ambiguous(name, matches)
}

// Ambiguous returns the error for a name that fits several sessions.
func (l *Library) Ambiguous(name string, matches []Entry) error {
	return fmt.Errorf("%q fits %d sessions. Name one of them:%s", name, len(matches), l.candidates(matches))
}

func (l *Library) candidates(entries []Entry) string {
	var list strings.Builder
	for _, e := range entries[:min(len(entries), maxCandidates)] {
		fmt.Fprintf(&list, "\n  %s %s  %s (%s, %s)", l.CLI(e.Source).Glyph, e.Name(), termtext.Clip(e.Title, 60), l.Folder(e.Cwd), termtext.Age(e.UpdatedAt, l.Env.Now()))
	}
	if len(entries) > maxCandidates {
		fmt.Fprintf(&list, "\n  and %d more", len(entries)-maxCandidates)
	}
	return list.String()
}

// Folder returns a path as it is shown.
func (l *Library) Folder(path string) string { return l.Line(l.Env.Tilde(path), maxName) }

// suggestion ends a sentence, with the alias nearest to name if one is close.
func (l *Library) suggestion(name string) string {
	data, err := l.store()
	if err != nil || len(name) > 2*maxCode {
		return "."
	}
	records, _ := data.All()
	nearest, distance := "", 3
	for _, record := range records {
		// Adding a character is the cheapest edit: "TMS9" more likely means TMS09 than TMS1.
		if d := smetrics.WagnerFischer(strings.ToUpper(name), record.Alias, 1, 2, 2); d < distance {
			nearest, distance = record.Alias, d
		}
	}
	if nearest == "" {
		return "."
	}
	return ": did you mean " + nearest + "?"
}
