package index

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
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

// sifter rules sessions out by their raw bytes, far faster than they can be read.
type sifter struct{ buf []byte }

const (
	chunkSize = 256 << 10
	// overlap lets a word that one chunk cuts off lie whole in the next.
	overlap = 512
)

// termsIn returns the terms that a session may hold.
func (s *sifter) termsIn(t Transcript, q *rank.Query) (terms rank.TermSet) {
	var paths []string
	if lister, ok := t.Provider.(fileLister); ok {
		paths = lister.Files(*t.Ref)
	}
	if paths == nil {
		return q.EveryTerm()
	}
	for _, path := range paths {
		file, err := jsonl.Open(path)
		if err != nil {
			return q.EveryTerm() // reading the session will tell what is wrong
		}
		for at := int64(0); at < file.Size() && terms != q.EveryTerm(); at += chunkSize {
			s.buf = file.Bytes(s.buf, at, int(min(chunkSize+overlap, file.Size()-at)))
			terms |= termsOutsideCopies(t.Provider, path, s.buf, q)
		}
		if file.Close() != nil {
			return q.EveryTerm()
		}
	}
	return terms
}

func termsOutsideCopies(p provider.Provider, path string, raw []byte, q *rank.Query) (terms rank.TermSet) {
	finder, ok := p.(copyFinder)
	for ok && len(raw) > 0 {
		start, end := finder.NextCopy(path, raw)
		terms, raw = terms|q.TermsInJSON(raw[:start]), raw[end:]
	}
	return terms | q.TermsInJSON(raw)
}

// smallStore is the size up to which every session is read, so that the scores
// are closest to those that an index gives.
const smallStore = 16 << 20

// sift tells which sessions are worth reading.
func sift(ctx context.Context, transcripts []Transcript, q *rank.Query) []bool {
	var bytes int64
	for _, t := range transcripts {
		bytes += t.Size
	}
	if bytes <= smallStore {
		return slices.Repeat([]bool{true}, len(transcripts))
	}
	var files sifter
	terms := make([]rank.TermSet, len(transcripts))
	for i := 0; i < len(transcripts) && ctx.Err() == nil; i++ {
		terms[i] = files.termsIn(transcripts[i], q)
	}
	return q.Promising(terms)
}

// scanner searches sessions without an index.
type scanner struct {
	Index
	request Request
	open    []openSession // the most recently used is last
}

type openSession struct {
	*session.Session
	passages *passages
	key      session.Key
	bytes    int64
}

const (
	// Sessions stay open for ranking to load passages from, within these bounds.
	maxOpen      = 48
	maxOpenBytes = 256 << 20
	// usualPassage is the bytes of transcript for each passage, to count them unread.
	usualPassage = 3000
)

// scan returns the sessions with matches, and about how many passages the rest have.
func (s *scanner) scan(ctx context.Context, transcripts []Transcript) (candidates []candidate, others int) {
	q := s.request.Query
	for i, promising := range sift(ctx, transcripts, q) {
		t := transcripts[i]
		if ctx.Err() != nil || !promising {
			others += int(t.Size / usualPassage)
			continue
		}
		read, ok := s.read(t)
		if !ok {
			continue
		}
		outline, matches := outlineOf(read.Session, read.passages), read.passages.match(q)
		if len(matches) == 0 {
			others += outline.size()
			s.drop(len(s.open) - 1)
			continue
		}
		candidates = append(candidates, candidate{outline.ranked(t.Key, s.request, matches), t.Key, func(match rank.Match) (content, bool) {
			if ctx.Err() == nil {
				if read, ok := s.read(t); ok {
					if p, ok := read.passages.at(match); ok {
						return p.load(s.request.Masker), true
					}
				}
			}
			return content{}, false
		}})
	}
	return candidates, others
}

func (s *scanner) read(t Transcript) (openSession, bool) {
	if i := slices.IndexFunc(s.open, func(o openSession) bool { return o.key == t.Key }); i >= 0 {
		found := s.open[i]
		s.open = append(slices.Delete(s.open, i, i+1), found)
		return found, true
	}
	read, err := t.Provider.Read(*t.Ref)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			s.warn(t, err)
		}
		return openSession{}, false
	}
	bytes := t.Size
	for i := len(s.open) - 1; i >= 0; i-- {
		if bytes += s.open[i].bytes; bytes > maxOpenBytes || len(s.open)-i >= maxOpen {
			s.drop(i)
		}
	}
	s.open = append(s.open, openSession{read, passagesOf(read), t.Key, t.Size})
	return s.open[len(s.open)-1], true
}

func (s *scanner) drop(i int) {
	_ = s.open[i].Close() // a payload that failed to load has matched nothing
	s.open = slices.Delete(s.open, i, i+1)
}

func (s *scanner) close() {
	for len(s.open) > 0 {
		s.drop(0)
	}
}
