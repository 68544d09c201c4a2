package index

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"session-absorb/absorb/catalog"
)

// Progress is how far a build has come with the sessions that were not up to date.
type Progress struct {
	Sessions      int   `json:"sessions"`
	TotalSessions int   `json:"total_sessions"`
	Bytes         int64 `json:"bytes"`
	TotalBytes    int64 `json:"total_bytes"`
}

// BuildOptions say how to build.
type BuildOptions struct {
	// Fresh empties the index first.
	Fresh bool
	// Yield leaves the work to a build that is already running, instead of waiting for it.
	Yield bool
	// Report is called after each session, and with another build's progress while waiting. It may be nil.
	Report func(Progress)
}

// Build brings the index up to date. Work is saved in batches, and a build
// that was interrupted or killed is carried on by the next.
func (x Index) Build(ctx context.Context, options BuildOptions) (Progress, error) {
	unwritable := fmt.Errorf("cannot write the search index in %s. Make that folder writable, or point XDG_CACHE_HOME at one that is", x.Dir)
	if os.MkdirAll(x.Dir, 0o700) != nil {
		return Progress{}, unwritable
	}
	lock := x.lock()
	defer lock.Close()
	for {
		// A search holds the lock for moments, so do not give up at once.
		brief, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
		locked, err := lock.TryLockContext(brief, 25*time.Millisecond)
		cancel()
		if locked {
			break
		}
		if ctx.Err() == nil && !errors.Is(err, context.DeadlineExceeded) {
			return Progress{}, unwritable
		}
		if ctx.Err() != nil || options.Yield {
			return Progress{}, ctx.Err()
		}
		if options.Report != nil {
			options.Report(x.progress(ctx))
		}
	}
	cache := catalog.Open(x.Dir)
	defer cache.Close()
	progress, err := x.build(ctx, cache, options)
	if (catalog.IsDamage(err) || options.Fresh && !cache.Writable) && cache.Reset() == nil {
		progress, err = x.build(ctx, cache, options)
	}
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("cannot build the search index in %s: %w. Searches still work without it, but slowly", x.Dir, err)
	}
	return progress, err
}

func (x Index) build(ctx context.Context, cache *catalog.Catalog, options BuildOptions) (Progress, error) {
	if !cache.Writable {
		return Progress{}, errors.New("the catalog cannot be opened for writing")
	}
	if options.Fresh {
		if err := cache.Empty(ctx, dropSchema); err != nil {
			return Progress{}, err
		}
	}
	view, err := openSnapshot(ctx, cache.DB)
	if err != nil {
		return Progress{}, err
	}
	view.close()
	file, err := os.Stat(cache.Path)
	if err != nil {
		return Progress{}, err
	}
	work := x.backlog(view.entries)
	progress := Progress{TotalSessions: len(work.stale), TotalBytes: work.bytes}
	w := writer{db: cache.DB, budget: math.MaxInt64, patient: true}
	w.done = func(t staleTranscript, failure error) error {
		if failure != nil {
			x.warn(t.Transcript, failure)
		}
		progress.Sessions++
		if progress.Bytes += t.cost; options.Report != nil {
			options.Report(progress)
		}
		if now, err := os.Stat(cache.Path); err != nil || !os.SameFile(file, now) {
			return errors.New("the catalog was deleted meanwhile")
		}
		return nil
	}
	if err = w.run(ctx, work); err == nil {
		err = w.settle(ctx)
	}
	return progress, err
}

// progress is how far another process has come.
func (x Index) progress(ctx context.Context) Progress {
	cache := catalog.Open(x.Dir)
	defer cache.Close()
	work := x.backlog(entries{})
	all := Progress{TotalSessions: len(work.stale), TotalBytes: work.bytes}
	if cache.DB == nil {
		return all
	}
	if view, err := openSnapshot(ctx, cache.DB); err == nil {
		defer view.close()
		work = x.backlog(view.entries)
		all.Sessions, all.Bytes = all.TotalSessions-len(work.stale), max(all.TotalBytes-work.bytes, 0)
	}
	return all
}

// backlog is what the index lacks, and what it should no longer hold.
type backlog struct {
	stale []staleTranscript // newest first
	gone  []sessionKey
	bytes int64
}

type staleTranscript struct {
	Transcript
	cost int64 // the bytes to read, unless it turns out to be rewritten
}

func (b backlog) empty() bool { return len(b.stale)+len(b.gone) == 0 }

func (x Index) backlog(entries entries) (work backlog) {
	known := 0
	var e entry
	for _, t := range x.Transcripts {
		if entries.current(t) != "" {
			known++
			continue
		}
		cost := t.Size
		if entries.get(t.key, &e) {
			if known++; e.resumable && t.Size >= e.bytes {
				cost -= e.bytes
			}
		}
		work.stale, work.bytes = append(work.stale, staleTranscript{t, cost}), work.bytes+cost
	}
	slices.SortStableFunc(work.stale, func(a, b staleTranscript) int { return b.ModTime.Compare(a.ModTime) })
	if known == len(entries.offsets) {
		return work
	}
	present := make(map[sessionKey]bool, len(x.Transcripts))
	for _, t := range x.Transcripts {
		present[t.key] = true
	}
	for key := range entries.offsets {
		if !present[key] && (!entries.get(key, &e) || x.Listed[e.source]) {
			// Dropping a session costs about a tenth of adding it.
			work.gone, work.bytes = append(work.gone, key), work.bytes+e.bytes/10
		}
	}
	return work
}
