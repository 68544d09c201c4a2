// Package index finds turns in sessions. It keeps a full-text index in the
// catalog, and reads directly whatever the index does not yet hold, so results are
// complete whether the index is missing, behind, locked or read-only.
//
// For each passage the index holds its terms (in FTS5) and its masked text. Tool
// output is the bulk of a transcript, so only its place there is noted. FTS5 lists
// the passages that hold each term, singly or as crowds, and package rank orders them.
package index

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Passages get rising ids, which keeps FTS5's lists short. A change to these tables,
// to rank's terms or to what is masked needs a new version of the catalog.
const schema = `
CREATE TABLE shelves (number INTEGER PRIMARY KEY, entries BLOB);
CREATE TABLE checkpoints (key INTEGER PRIMARY KEY, path TEXT, turn INTEGER, cursor TEXT, said INTEGER, tools INTEGER);
CREATE TABLE passages (id INTEGER PRIMARY KEY, content BLOB);
CREATE TABLE crowds (id INTEGER PRIMARY KEY, start INTEGER, gaps BLOB);
CREATE VIRTUAL TABLE terms USING fts5(list, content='', contentless_delete=1, detail=none, tokenize=ascii);
INSERT INTO terms(terms, rank) VALUES ('hashsize', 6291456), ('automerge', 16), ('crisismerge', 24)`

const dropSchema = "DROP TABLE IF EXISTS shelves; DROP TABLE IF EXISTS checkpoints; DROP TABLE IF EXISTS passages; DROP TABLE IF EXISTS crowds; DROP TABLE IF EXISTS terms"

// Transcript is a session on disk, and who can read it.
type Transcript struct {
	*provider.Ref
	Provider provider.Provider

	key sessionKey
	// stamp changes whenever the session does, or moves.
	stamp int64
}

// sessionKey is what the index knows a session by.
type sessionKey int64

// NewTranscript keeps ref, which must not change afterwards.
func NewTranscript(ref *provider.Ref, p provider.Provider) Transcript {
	return Transcript{ref, p, sessionKey(digest(ref.ID) + digest(string(ref.Source))*31),
		int64(digest(ref.Path)) ^ ref.ModTime.UnixNano() + ref.Size*1_000_000_007}
}

func digest(text string) uint64 {
	if text == "" {
		return 0
	}
	return xxhash.Sum64String(text)
}

// Index is the search index of the sessions that were found. Its methods open the
// catalog anew, so any number of them may run at once, in any processes.
type Index struct {
	// Dir is the catalog's folder. Without one, every transcript is read.
	Dir         string
	Transcripts []Transcript
	// Listed holds the sources whose every session is in Transcripts. Their other
	// sessions were deleted, and leave the index.
	Listed map[session.Source]bool
	// Background starts a process that calls Build, and reports whether it could.
	Background func() bool
	// Warn is told of each session that cannot be read.
	Warn func(string)
}

// inlineBytes is how much a search indexes before it answers: about 0.2 s of work.
const inlineBytes = 8 << 20

// withSnapshot brings the index up to date if that is cheap, and calls use. If
// the index fails, use is called again: with a new one, and then with none.
func (x Index) withSnapshot(ctx context.Context, use func(*snapshot) error) error {
	if x.Dir != "" {
		cache := catalog.Open(x.Dir)
		defer cache.Close()
		for attempt := 0; attempt < 2 && cache.DB != nil; attempt++ {
			err := x.attempt(ctx, cache, use)
			if err == nil || ctx.Err() != nil {
				return ctx.Err()
			}
			if !cache.Writable || !catalog.IsDamage(err) || cache.Reset() != nil {
				break
			}
		}
	}
	return use(&snapshot{})
}

func (x Index) attempt(ctx context.Context, cache *catalog.Catalog, use func(*snapshot) error) error {
	view, err := openSnapshot(ctx, cache.DB)
	if err != nil {
		return err
	}
	defer view.close()
	if work := x.backlog(view.entries); cache.Writable && !work.empty() {
		if err := x.catchUp(ctx, cache.DB, view, work); catalog.IsDamage(err) {
			return err
		}
		if view.tx == nil {
			if err := view.begin(ctx, cache.DB); err != nil {
				return err
			}
		}
	}
	return use(view)
}

// catchUp does a small backlog at once, and hands a large one to another process.
// It ends the snapshot's transaction if it writes.
func (x Index) catchUp(ctx context.Context, db *sql.DB, view *snapshot, work backlog) error {
	lock := x.lock()
	if locked, _ := lock.TryLock(); !locked {
		return nil // another process is at it
	}
	if work.bytes > inlineBytes && x.Background != nil {
		_ = lock.Unlock()
		if x.Background() {
			return nil
		}
		if locked, _ := lock.TryLock(); !locked {
			return nil
		}
	}
	view.close()
	w := writer{db: db, budget: inlineBytes}
	err := w.run(ctx, work)
	_ = lock.Unlock()
	if w.deferred && work.bytes <= inlineBytes && x.Background != nil {
		x.Background() // a large session was rewritten
	}
	return err
}

// lock is held by the one process that writes to the index. The system releases it
// when that process dies.
func (x Index) lock() *flock.Flock { return flock.New(filepath.Join(x.Dir, "index.lock")) }

func (x Index) warn(t Transcript, err error) {
	if x.Warn != nil {
		x.Warn(fmt.Sprintf("session %s was left out: %v", t.ID, err))
	}
}
