package absorb

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/index"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

const (
	// searchExcerpt is the most bytes of a turn that a search quotes.
	searchExcerpt = 320
	// DefaultHits is how many hits a search returns unless told otherwise.
	DefaultHits = 10
	// MaxHits is the most that a search can be asked for.
	MaxHits = 1000
)

// SearchOptions narrow a search. The zero value searches everything.
type SearchOptions struct {
	Source session.Source
	// Cwd keeps the sessions of that folder's project.
	Cwd   string
	Since time.Time
	// Limit is the most hits to return, or 0 for DefaultHits.
	Limit int
	// Building, which may be nil, is called if the search starts a build in the background.
	Building func()
}

// Search returns the turns of all sessions that best answer a query, best first.
// There are none, and no error, if its subject was never discussed.
//
// The results are complete without the index too. Search keeps it up to date,
// and leaves a large backlog to a detached process.
func (l *Library) Search(ctx context.Context, text string, options SearchOptions) ([]Hit, error) {
	query, err := rank.Parse(text, l.Env.Now())
	if err != nil {
		return nil, err
	}
	if options.Limit < 0 || options.Limit > MaxHits {
		return nil, fmt.Errorf("cannot show %d hits. Give a limit from 1 to %d", options.Limit, MaxHits)
	}
	if options.Source != "" {
		p, err := l.providers.Named(options.Source)
		if err != nil {
			return nil, err
		}
		options.Source = p.CLI().Source
	}
	scans := l.Catalog.Scan(options.Source)
	x := l.index(scans)
	x.Background = func() bool {
		started := l.buildInBackground()
		if started && options.Building != nil {
			options.Building()
		}
		return started
	}
	caller, _ := l.Catalog.Caller() // a doubt about it is no reason to fail
	found, err := x.Search(ctx, l.inProject(options.Cwd, x.Transcripts, scans), index.Request{
		Query:   query,
		Limit:   cmp.Or(options.Limit, DefaultHits),
		Excerpt: searchExcerpt,
		Since:   options.Since,
		Caller:  caller,
		Origins: l.Catalog.Origins(),
		Masker:  l.Masker,
	})
	if err != nil {
		return nil, err
	}
	keys := make([]session.Key, len(found))
	for i, hit := range found {
		keys[i] = hit.Key
	}
	entries := l.entriesWithAliases(x.Transcripts, keys)
	hits := make([]Hit, len(found))
	for i, hit := range found {
		hits[i] = hitIn(entries[hit.Key], hit)
	}
	return hits, nil
}

// inProject keeps the transcripts of a folder's project, or all for "".
func (l *Library) inProject(dir string, all []index.Transcript, scans []catalog.Scan) []index.Transcript {
	if dir == "" {
		return all
	}
	type transcript struct{ id, path string }
	project := l.Catalog.Project(dir)
	held := map[transcript]bool{}
	for _, h := range l.Catalog.Headers(scans) {
		if project.Holds(h.Header.Cwd) || slices.ContainsFunc(h.Header.EarlierCwds, project.Holds) {
			held[transcript{h.Ref.ID, h.Ref.Path}] = true
		}
	}
	isElsewhere := func(t index.Transcript) bool { return !held[transcript{t.ID, t.Path}] }
	return slices.DeleteFunc(slices.Clone(all), isElsewhere)
}

// entriesWithAliases readies a few sessions to be shown, and saves aliases for them.
func (l *Library) entriesWithAliases(all []index.Transcript, keys []session.Key) map[session.Key]Entry {
	byKey := make(map[session.Key]Entry, len(keys))
	for _, key := range keys {
		byKey[key] = Entry{Header: session.Header{Key: key}}
	}
	var refs []provider.Ref
	for _, t := range all {
		if _, wanted := byKey[t.Key]; wanted && !t.Superseded {
			refs = append(refs, *t.Ref)
		}
	}
	for _, e := range l.Catalog.AssignAliases(l.Catalog.EntriesAt(refs)) {
		byKey[e.Key] = e
	}
	return byKey
}
