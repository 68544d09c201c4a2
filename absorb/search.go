package absorb

import (
	"cmp"
	"context"
	"errors"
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
		p, err := l.Provider(options.Source)
		if err != nil {
			return nil, err
		}
		options.Source = p.CLI().Source
	}
	x := l.index(options.Source)
	x.Background = func() bool {
		started := l.buildInBackground()
		if started && options.Building != nil {
			options.Building()
		}
		return started
	}
	caller, _ := l.Caller() // a doubt about it is no reason to fail
	found, err := x.Search(ctx, l.narrow(x.Transcripts, options), index.Request{Query: query, Limit: cmp.Or(options.Limit, DefaultHits),
		Excerpt: searchExcerpt, Since: options.Since, Caller: caller, Origins: l.origins(), Masker: l.Masker})
	if err != nil {
		return nil, err
	}
	keys := make([]session.Key, len(found))
	for i, hit := range found {
		keys[i] = hit.Key
	}
	entries := l.entriesOf(x.Transcripts, keys)
	hits := make([]Hit, len(found))
	for i, hit := range found {
		hits[i] = hitIn(entries[hit.Key], hit)
	}
	return hits, nil
}

// origins tells which session each transferred one is a copy of.
func (l *Library) origins() map[session.Key]session.Key {
	origins := map[session.Key]session.Key{}
	if data, err := l.store(); err == nil {
		records, err := data.Transferred()
		l.warn(err)
		for _, record := range records {
			origins[record.Key] = record.Origin
		}
	}
	return origins
}

func (l *Library) narrow(all []index.Transcript, options SearchOptions) []index.Transcript {
	if options.Cwd == "" {
		return all
	}
	wanted := slices.Clone(all)
	refs := make([]provider.Ref, len(wanted))
	for i, t := range wanted {
		refs[i] = *t.Ref
	}
	project, held := l.Project(options.Cwd), map[session.Key]bool{}
	for _, e := range l.Headers(refs) {
		held[e.Ref.Key] = project.Holds(e.Cwd)
	}
	return slices.DeleteFunc(wanted, func(t index.Transcript) bool { return !held[t.Key] })
}

// entriesOf readies a few sessions to be shown.
func (l *Library) entriesOf(all []index.Transcript, keys []session.Key) map[session.Key]Entry {
	byKey := make(map[session.Key]Entry, len(keys))
	for _, key := range keys {
		byKey[key] = Entry{Header: session.Header{Key: key}}
	}
	var entries []Entry
	for _, t := range all {
		if e, wanted := byKey[t.Key]; wanted && !t.Superseded {
			e.Ref = *t.Ref
			l.warn(l.readHeader(&e)) // in the cache, each may lie in another week's file
			entries = append(entries, e)
		}
	}
	l.describe(entries)
	l.introduce(entries)
	for _, e := range entries {
		byKey[e.Key] = e
	}
	return byKey
}

// index lists the sessions of one CLI, or of all, for searching.
func (l *Library) index(source session.Source) index.Index {
	x := index.Index{Dir: l.Env.CacheDir(), Now: l.Env.Now(), Listed: map[session.Source]bool{}, Warn: func(message string) { l.Warnf("%s", message) }}
	x.Background = l.buildInBackground
	scans := l.scan(source, func(p provider.Provider) ([]provider.Ref, error) {
		if scanner, ok := p.(provider.CopyScanner); ok {
			return scanner.ScanWithCopies()
		}
		return p.Scan()
	})
	x.Transcripts = make([]index.Transcript, 0, countRefs(scans))
	for _, scan := range scans {
		x.Listed[scan.provider.CLI().Source] = scan.isWhole || len(scan.refs) > 0
		for i := range scan.refs {
			x.Transcripts = append(x.Transcripts, index.NewTranscript(&scan.refs[i], scan.provider))
		}
	}
	return x
}

func (l *Library) buildInBackground() bool {
	return l.Env.Executable != "" && l.Env.Get("SESSION_ABSORB_NO_BACKGROUND") == "" &&
		l.Env.Detach(l.Env.Executable, "index", "--background") == nil
}

// UpdateIndex brings the search index up to date, carrying on from any build
// that was interrupted.
func (l *Library) UpdateIndex(ctx context.Context, options index.BuildOptions) (index.Progress, error) {
	return l.index("").Build(ctx, options)
}

// RebuildIndex empties the catalog and indexes every session again. report,
// which may be nil, is told how far that has come.
func (l *Library) RebuildIndex(ctx context.Context, report func(index.Progress)) (index.Progress, error) {
	unemptied := errors.Join(l.headers.Empty(), catalog.ForgetPlaces(l.Env.CacheDir()))
	progress, err := l.UpdateIndex(ctx, index.BuildOptions{Fresh: true, Report: report})
	return progress, cmp.Or(err, unemptied)
}
