package index

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const (
	// inlineBytes is how much a search indexes itself: about 0.2 s of work.
	inlineBytes = 8 << 20
	// A session above liveBytes that changed within liveTime is left unindexed. It will most
	// likely grow again, and scanning it costs a fraction of indexing it.
	liveBytes = 256 << 10
	liveTime  = 10 * time.Minute
)

func (x Index) isLive(t Transcript) bool {
	return t.Size > liveBytes && x.Now.Sub(t.ModTime).Abs() < liveTime
}

// missing returns the transcripts that have no entry, the newest first.
func (x Index) missing(entries map[fingerprint]entry) []Transcript {
	var missing []Transcript
	listed := map[fingerprint]bool{} // a provider may have found one file twice
	for _, t := range x.Transcripts {
		if _, found := entries[t.fingerprint]; !found && !listed[t.fingerprint] {
			missing = append(missing, t)
			listed[t.fingerprint] = true
		}
	}
	slices.SortStableFunc(missing, func(a, b Transcript) int { return b.ModTime.Compare(a.ModTime) })
	return missing
}

type entryTest func(fingerprint, entry) bool

// obsoleteTest returns a test for the entries of sessions that were deleted or have changed.
func (x Index) obsoleteTest() entryTest {
	present := make(map[fingerprint]bool, len(x.Transcripts))
	for _, t := range x.Transcripts {
		present[t.fingerprint] = true
	}
	return func(f fingerprint, e entry) bool { return !present[f] && x.Listed[e.source] }
}

func totalSize(transcripts []Transcript) int64 {
	var total int64
	for _, t := range transcripts {
		total += t.Size
	}
	return total
}

// catchUp follows a search, which saw the index as seen and could not use the broken entries. It
// drops what is obsolete, indexes a little, and leaves more to another process. It waits for no
// other writer, and a failure only leaves the next search more to scan.
func (x Index) catchUp(ctx context.Context, seen contents, broken []fingerprint) {
	if x.Dir == "" {
		return
	}
	isObsolete := x.obsoleteTest()
	unwanted := func(f fingerprint, e entry) bool { return isObsolete(f, e) || slices.Contains(broken, f) }
	mustDrop := seen.damaged
	for f, e := range seen.entries {
		mustDrop = mustDrop || unwanted(f, e)
	}
	due := slices.DeleteFunc(x.missing(seen.entries), x.isLive)
	if !mustDrop && len(due) == 0 {
		return
	}
	lock, err := x.openLock()
	if err != nil {
		return
	}
	defer lock.Close()
	if locked, _ := lock.TryLock(); !locked {
		return
	}
	// The other process waits a moment for the lock.
	if totalSize(due) > inlineBytes && x.Background != nil && x.Background() {
		due = nil
	}
	due = firstBytes(due, inlineBytes)
	if !mustDrop && len(due) == 0 {
		return
	}
	if err := x.update(ctx, seen.damaged, unwanted, due); isDamage(err) {
		_ = x.update(ctx, true, unwanted, nil)
	}
}

// firstBytes returns the first transcripts that fit a size together.
func firstBytes(transcripts []Transcript, size int64) []Transcript {
	var fitting []Transcript
	for _, t := range transcripts {
		if t.Size <= size {
			fitting = append(fitting, t)
			size -= t.Size
		}
	}
	return fitting
}

func (x Index) update(ctx context.Context, damaged bool, unwanted entryTest, due []Transcript) error {
	w, err := openWriter(x.Dir, damaged)
	if err != nil {
		return err
	}
	defer w.close()
	entries, err := w.drop(unwanted)
	if err != nil {
		return err
	}
	for _, t := range due {
		if _, found := entries[t.fingerprint]; found {
			continue // another process was faster
		}
		if _, err := w.add(ctx, t); err != nil {
			return err
		}
	}
	return w.save()
}

// openLock returns the lock that the index's one writer holds. The system releases it when that process dies.
func (x Index) openLock() (*flock.Flock, error) {
	if err := os.MkdirAll(x.Dir, 0o700); err != nil {
		return nil, err
	}
	return flock.New(filepath.Join(x.Dir, "index.lock")), nil
}
