package index

import (
	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

// fileLister is a provider whose sessions lie in JSON or text files.
type fileLister interface {
	// Files returns every file that Read takes text from, or nil if it cannot say.
	Files(provider.Ref) []string
}

// copyFinder is a fileLister whose files hold bulky copies, from which Read takes no text.
type copyFinder interface {
	// NextCopy finds the first in a piece of a file. Without one, both are len(raw).
	NextCopy(path string, raw []byte) (start, end int)
}

const (
	chunkSize = 256 << 10
	// overlap lets a word that one chunk cuts off lie whole in the next.
	overlap = 512
)

// prefilter rules out sessions and passages by their raw bytes, far faster than they can be
// decoded. It may let through what does not match, but never stops what does.
type prefilter struct {
	query  *rank.Query
	buffer []byte
}

func (f *prefilter) passesSession(t Transcript) bool {
	var terms rank.TermSet
	return f.anyPiece(t, func(raw []byte) bool {
		terms |= f.query.TermsInJSON(raw)
		return f.query.Admits(terms)
	})
}

// anyPiece reports whether a piece of a session's files passes a test, or they cannot be looked at.
func (f *prefilter) anyPiece(t Transcript, passes func(raw []byte) bool) bool {
	var paths []string
	if lister, ok := t.Provider.(fileLister); ok {
		paths = lister.Files(*t.Ref)
	}
	if paths == nil {
		return true
	}
	for _, path := range paths {
		file, err := jsonl.Open(path)
		if err != nil {
			return true // reading the session will tell what is wrong
		}
		passed := false
		for at := int64(0); at < file.Size() && !passed; at += chunkSize {
			f.buffer = file.Bytes(f.buffer, at, int(min(chunkSize+overlap, file.Size()-at)))
			passed = passesOutsideCopies(t.Provider, path, f.buffer, passes)
		}
		if file.Close() != nil || passed {
			return true
		}
	}
	return false
}

func passesOutsideCopies(p provider.Provider, path string, raw []byte, passes func([]byte) bool) bool {
	finder, ok := p.(copyFinder)
	if !ok {
		return passes(raw)
	}
	for len(raw) > 0 {
		start, end := finder.NextCopy(path, raw)
		if passes(raw[:start]) {
			return true
		}
		raw = raw[end:]
	}
	return false
}

func (f *prefilter) passesPassage(p passage, payloads *session.Reader) bool {
	if p.call == nil {
		return f.passesText(p.turn.Text)
	}
	return f.passesText(p.call.Subject) || f.passesText(p.call.Name) ||
		f.query.TermsInJSON(payloads.Raw(p.call.Input)) != 0 ||
		f.query.TermsInJSON(payloads.Raw(p.call.Output)) != 0
}

func (f *prefilter) passesText(text string) bool {
	f.buffer = append(f.buffer[:0], text...)
	return f.query.TermsInJSON(f.buffer) != 0
}
