package absorb

import (
	"cmp"
	"context"
	"slices"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/index"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// UpdateIndex brings the search index up to date, carrying on from any build
// that was interrupted.
func (l *Library) UpdateIndex(ctx context.Context, options index.BuildOptions) (index.Progress, error) {
	scans := l.Catalog.Scan("")
	l.Catalog.Headers(scans) // drops the titles of deleted transcripts
	return l.index(scans).Build(ctx, options)
}

// RebuildIndex empties the catalog and indexes every session again. report,
// which may be nil, is told how far that has come.
func (l *Library) RebuildIndex(ctx context.Context, report func(index.Progress)) (index.Progress, error) {
	unemptied := l.Catalog.EmptyCache()
	progress, err := l.UpdateIndex(ctx, index.BuildOptions{Fresh: true, Report: report})
	return progress, cmp.Or(err, unemptied)
}

// index readies scanned sessions for searching.
func (l *Library) index(scans []catalog.Scan) index.Index {
	x := index.Index{
		Dir:        l.Env.CacheDir(),
		Listed:     map[session.Source]bool{},
		Now:        l.Env.Now(),
		Background: l.buildInBackground,
		Warn:       func(message string) { l.Warnf("%s", message) },
	}
	for _, scan := range scans {
		// A store that cannot be listed at all, such as a locked database, keeps its entries.
		x.Listed[scan.Provider.CLI().Source] = scan.Complete || len(scan.Refs) > 0
		refs := scan.Refs
		if stamper, ok := scan.Provider.(provider.ContentStamper); ok {
			var err error
			refs, err = stamper.WithContentStamps(refs)
			l.warn(err)
		}
		x.Transcripts = slices.Grow(x.Transcripts, len(refs))
		for i := range refs {
			x.Transcripts = append(x.Transcripts, index.NewTranscript(&refs[i], scan.Provider))
		}
	}
	return x
}

func (l *Library) buildInBackground() bool {
	return l.Env.Executable != "" && l.Env.Get("SESSION_ABSORB_NO_BACKGROUND") == "" &&
		l.Env.Detach(l.Env.Executable, "index", "--background") == nil
}
