package provider

import (
	"database/sql"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb/host"
)

// An UPDATE need leave no trace but the text itself, so only a hash of a session's rows
// shows it. After a write to the database every session is hashed again, with one
// exception. While the CLI is at work in a large database, its own changes explain the
// write. Then only the sessions that it changed are hashed, until it pauses or
// maxUnverified has passed.
const (
	largeDatabase = 32 << 20
	maxUnverified = 5 * time.Minute
)

// contentMemo is what hashing a database's sessions found.
type contentMemo struct {
	// Database is the file's stamp when all its sessions were last hashed, at Verified.
	Database uint64
	Verified time.Time
	Sessions map[string]sessionContent
}

type sessionContent struct {
	Listed uint64 // the session's stamp from List
	Hash   uint64
	Size   int64
}

// StampContent implements RowStore.
func (s SQLite) StampContent(b *Base, refs []Ref) error {
	var errs []error
	for run := range runsOf(refs, func(ref Ref) string { return ref.Path }) {
		errs = append(errs, s.stampDatabase(b, run[0].Path, run))
	}
	return errors.Join(errs...)
}

func (s SQLite) stampDatabase(b *Base, path string, refs []Ref) error {
	memo := b.Memo(path + s.List + s.Content)
	var known contentMemo
	if !memo.Load(&known) {
		known = contentMemo{}
	}
	next := contentMemo{known.Database, known.Verified, make(map[string]sessionContent, len(refs))}
	stamp := databaseStamp(path)
	unchanged := stamp == known.Database && stamp != unsettled
	verifyAll := !unchanged && !known.explainsWrite(refs, b.Env.Now())
	if verifyAll {
		next.Database = stamp
		next.Verified = b.Env.Now()
	}

	hashed := 0
	for i := range refs {
		ref := &refs[i]
		content := known.Sessions[ref.ID]
		if verifyAll || content.Listed != ref.Stamp {
			var err error
			if content, err = s.hash(b, *ref); err != nil {
				return err
			}
			hashed++
		}
		next.Sessions[ref.ID] = content
		ref.Size = content.Size
		ref.Stamp = MixStamps(ref.Stamp, content.Hash)
	}
	if hashed > 0 {
		memo.Save(next)
	}
	return nil
}

// explainsWrite reports a large database in which the CLI has been at work.
func (m contentMemo) explainsWrite(refs []Ref, now time.Time) bool {
	var size int64
	for _, content := range m.Sessions {
		size += content.Size
	}
	moved := slices.ContainsFunc(refs, func(ref Ref) bool { return m.Sessions[ref.ID].Listed != ref.Stamp })
	return moved && size > largeDatabase && now.Sub(m.Verified).Abs() < maxUnverified
}

func (s SQLite) hash(b *Base, ref Ref) (sessionContent, error) {
	db, err := b.OpenDatabase(ref.Path)
	if err != nil {
		return sessionContent{}, err
	}
	content := sessionContent{Listed: ref.Stamp}
	var row sql.RawBytes
	err = db.Each(s.Content, []any{ref.ID}, []any{&row}, func() {
		content.Hash = MixStamps(content.Hash, xxhash.Sum64(row))
		content.Size += int64(len(row))
	})
	return content, err
}

// unsettled is the stamp of a database that was written so lately that a further write
// might get the same time.
const unsettled = 0

func databaseStamp(path string) uint64 {
	const tick = 2 * time.Second // of the coarsest file systems
	path = host.Real(path)       // SQLite keeps its log beside the file, not beside a link to it
	main, err := os.Stat(path)
	if err != nil || time.Since(main.ModTime()).Abs() < tick {
		return unsettled
	}
	log, err := os.Stat(path + "-wal")
	if err != nil || log.Size() == 0 { // a reader makes an empty one
		return FileStamp(main)
	}
	if time.Since(log.ModTime()).Abs() < tick {
		return unsettled
	}
	// Not the log's change time: SQLite moves that when it only reads, if it runs as root.
	return MixStamps(FileStamp(main), uint64(log.Size()), uint64(log.ModTime().UnixNano()))
}
