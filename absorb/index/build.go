package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"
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
	// Yield is for a build that nobody asked for. It leaves the work to one that is already
	// running, and passes over large sessions that are still being written.
	Yield bool
	// Report is called after each session, and with another build's progress while waiting. It may be nil.
	Report func(Progress)
}

// Build brings the index up to date. Work is saved in batches, and a build
// that was interrupted or killed is carried on by the next.
func (x Index) Build(ctx context.Context, options BuildOptions) (Progress, error) {
	lock, err := x.openLock()
	if err != nil {
		return Progress{}, x.unwritable()
	}
	defer lock.Close()
	if locked, err := x.waitForLock(ctx, lock, options); !locked {
		return Progress{}, err
	}
	progress, err := x.build(ctx, false, options)
	if isDamage(err) {
		progress, err = x.build(ctx, true, options)
	}
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("cannot build the search index in %s: %w. Searches still work without it, but slowly",
			x.Dir, err)
	}
	return progress, err
}

func (x Index) unwritable() error {
	return fmt.Errorf("cannot write the search index in %s. Make that folder writable, "+
		"or point XDG_CACHE_HOME at one that is", x.Dir)
}

func (x Index) waitForLock(ctx context.Context, lock *flock.Flock, options BuildOptions) (locked bool, err error) {
	const longestSearch = time.Second // for which a search holds the lock
	for {
		attempt, cancel := context.WithTimeout(ctx, longestSearch)
		locked, err := lock.TryLockContext(attempt, 25*time.Millisecond)
		cancel()
		switch {
		case locked:
			return true, nil
		case ctx.Err() != nil:
			return false, ctx.Err()
		case !errors.Is(err, context.DeadlineExceeded):
			return false, x.unwritable()
		case options.Yield:
			return false, nil
		case options.Report != nil:
			options.Report(x.savedProgress())
		}
	}
}

// savedProgress is how far another process has come.
func (x Index) savedProgress() Progress {
	missing := x.missing(x.read(nil).entries)
	total := totalSize(x.Transcripts)
	return Progress{
		Sessions:      len(x.Transcripts) - len(missing),
		TotalSessions: len(x.Transcripts),
		Bytes:         total - totalSize(missing),
		TotalBytes:    total,
	}
}

func (x Index) build(ctx context.Context, damaged bool, options BuildOptions) (Progress, error) {
	w, err := openWriter(x.Dir, damaged)
	if err != nil {
		return Progress{}, err
	}
	defer w.close()
	opened, err := os.Stat(Path(x.Dir))
	if err != nil {
		return Progress{}, err
	}
	isObsolete := x.obsoleteTest()
	entries, err := w.drop(func(f fingerprint, e entry) bool {
		return options.Fresh || isObsolete(f, e) || e.unreadable && !options.Yield
	})
	if err != nil {
		return Progress{}, err
	}
	due := x.missing(entries)
	if options.Yield {
		due = slices.DeleteFunc(due, x.isLive)
	}
	progress := Progress{TotalSessions: len(due), TotalBytes: totalSize(due)}
	for _, t := range due {
		unreadable, err := w.add(ctx, t)
		if errors.Is(err, context.Canceled) {
			return progress, errors.Join(err, w.save()) // nothing of this session is in the database yet
		}
		if err != nil {
			return progress, err
		}
		if unreadable != nil {
			x.warn(t, unreadable)
		}
		progress.Sessions++
		progress.Bytes += t.Size
		if options.Report != nil {
			options.Report(progress)
		}
		if now, err := os.Stat(Path(x.Dir)); err != nil || !os.SameFile(opened, now) {
			return progress, errors.New("it was deleted meanwhile")
		}
	}
	return progress, w.save()
}
