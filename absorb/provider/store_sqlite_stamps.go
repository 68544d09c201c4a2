package provider

import (
	"database/sql"
	"errors"
	"os"
	"time"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb/host"
)

// contentMemo is what hashing a database's sessions found. An UPDATE need leave no trace but
// the text itself, so after any write to the database every session is hashed again.
type contentMemo struct {
	// Database is the file's stamp before its sessions were hashed.
	Database uint64
	Sessions map[string]sessionContent
}

type sessionContent struct {
	Hash uint64
	Size int64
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
	stamp := databaseStamp(path)
	var known contentMemo
	if stamp == tooRecent || !memo.Load(&known) || known.Database != stamp {
		known = contentMemo{}
	}
	next := contentMemo{Database: stamp, Sessions: make(map[string]sessionContent, len(refs))}
	hashed := 0
	for i := range refs {
		ref := &refs[i]
		content, isKnown := known.Sessions[ref.ID]
		if !isKnown {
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
	if hashed > 0 && stamp != tooRecent {
		memo.Save(next)
	}
	return nil
}

func (s SQLite) hash(b *Base, ref Ref) (sessionContent, error) {
	db, err := b.OpenDatabase(ref.Path)
	if err != nil {
		return sessionContent{}, err
	}
	var content sessionContent
	var row sql.RawBytes
	err = db.Each(s.Content, []any{ref.ID}, []any{&row}, func() {
		content.Hash = MixStamps(content.Hash, xxhash.Sum64(row))
		content.Size += int64(len(row))
	})
	return content, err
}

// tooRecent is the stamp of a database that was written so lately that a further write
// might get the same time.
const tooRecent = 0

func databaseStamp(path string) uint64 {
	const tick = 2 * time.Second // of the coarsest file systems
	path = host.Real(path)       // SQLite keeps its log beside the file, not beside a link to it
	main, err := os.Stat(path)
	if err != nil || time.Since(main.ModTime()).Abs() < tick {
		return tooRecent
	}
	log, err := os.Stat(path + "-wal")
	if err != nil || log.Size() == 0 { // a reader makes an empty one
		return FileStamp(main)
	}
	if time.Since(log.ModTime()).Abs() < tick {
		return tooRecent
	}
	// Not the log's change time: SQLite moves that when it only reads, if it runs as root.
	return MixStamps(FileStamp(main), uint64(log.Size()), uint64(log.ModTime().UnixNano()))
}
