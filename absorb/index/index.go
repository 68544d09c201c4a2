// Package index finds turns in sessions.
//
// A search is defined by the plain scan in scan.go, which reads the transcripts. The index only
// saves that reading: for a session whose provider.Ref is still the one that was indexed, it
// gives the same matches and the same passages. Every other session is scanned. So results,
// scores included, are the same whether the index is current, behind, missing or read-only.
//
// The index is a database and a folder. The database lists the passages that hold each term, by
// the term's hash, and holds no text. The folder has one file for each session, with its masked
// passages. Deleting that file is all it takes for a session's text to leave the cache.
package index

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
)

// Index is the search index of the sessions that were found. Any number of its
// methods may run at once, in any processes.
type Index struct {
	// Dir is the cache folder. Without one, every transcript is read.
	Dir         string
	Transcripts []Transcript
	// Listed holds the sources that were looked through. What the index has of
	// them and Transcripts lacks was deleted or has changed, and leaves the index.
	Listed map[session.Source]bool
	// Now tells which sessions are still being written.
	Now time.Time
	// Background starts a process that calls Build, and reports whether it could. It may be nil.
	Background func() bool
	// Warn is told of each session that cannot be read. It may be nil.
	Warn func(string)
}

func (x Index) warn(t Transcript, err error) {
	if x.Warn != nil {
		x.Warn(fmt.Sprintf("session %s was left out: %v", t.ID, err))
	}
}

// Transcript is a session on disk, and who can read it.
type Transcript struct {
	*provider.Ref
	Provider provider.Provider

	fingerprint fingerprint
}

// fingerprint is a hash of all that a session's entry depends on. The index knows a session by
// nothing else, so an entry is never updated: one that no transcript has any more is dropped.
type fingerprint int64

// NewTranscript keeps ref, which must not change afterwards.
func NewTranscript(ref *provider.Ref, p provider.Provider) Transcript {
	data := make([]byte, 0, 512)
	for _, text := range [...]string{string(ref.Source), ref.ID, ref.Path} {
		data = append(append(data, text...), 0)
	}
	numbers := [...]int64{
		ref.Size, ref.ModTime.UnixNano(), int64(ref.Stamp), int64(ref.Store),
		int64(p.CLI().Revision), redact.Revision,
	}
	for _, number := range numbers {
		data = binary.AppendVarint(data, number)
	}
	return Transcript{Ref: ref, Provider: p, fingerprint: fingerprint(xxhash.Sum64(data))}
}
