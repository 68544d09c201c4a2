package index

import (
	"context"
	"slices"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

// Request is what to look for.
type Request struct {
	Query *rank.Query
	Limit int
	// Excerpt is the most bytes of a passage that a hit shows.
	Excerpt int
	// Since leaves out earlier turns.
	Since time.Time
	// Caller's unanswered request is left out: it is the one that asked for this search.
	Caller session.Key
	// Origins holds the session that each transferred one came from. It counts as its parent.
	Origins map[session.Key]session.Key
	// Masker is nil to find and show secrets. The index holds none, so it is then not used.
	Masker *redact.Masker
}

// passageMasker returns a masker for one passage, which masks it as the index does.
func (r Request) passageMasker() *redact.Masker {
	if r.Masker == nil {
		return nil
	}
	return redact.New()
}

// Search ranks the turns of the wanted sessions, which are among x.Transcripts.
// Afterwards it brings the index up to date, as far as that is cheap.
func (x Index) Search(ctx context.Context, wanted []Transcript, r Request) ([]Hit, error) {
	if r.Masker == nil {
		x.Dir = ""
	}
	indexed := x.read(r.Query.Lookups())
	var candidates, unindexed []*candidate
	for _, t := range wanted {
		e, isIndexed := indexed.entryOf(t)
		switch {
		case !isIndexed:
			unindexed = append(unindexed, &candidate{Transcript: t})
		case len(indexed.postings[e.id]) > 0:
			file := &passageFile{dir: x.Dir, fingerprint: t.fingerprint, passages: e.passageCount()}
			c := &candidate{Transcript: t, outline: e.outline, postings: indexed.postings[e.id], file: file}
			candidates = append(candidates, c)
		}
	}
	mayHaveHits := x.scanUnlessAbsent(ctx, unindexed, candidates, r)
	candidates = append(candidates, unindexed...)
	hits := []Hit{}
	if mayHaveHits {
		hits = r.bestHits(ctx, candidates, totalSize(wanted))
	}
	var broken []fingerprint
	for _, c := range candidates {
		c.close()
		if c.broken {
			broken = append(broken, c.fingerprint)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	x.catchUp(ctx, indexed, broken)
	return hits, nil
}

// InSession ranks the turns of a session that is already open.
func InSession(s *session.Session, r Request) []Hit {
	c := &candidate{Transcript: Transcript{Ref: &provider.Ref{Key: s.Key}}, passages: passagesOf(s)}
	c.findMatches(&prefilter{query: r.Query}, r)
	return r.bestHits(context.Background(), []*candidate{c}, 0)
}

// Changing returns the sessions that may have changed a file of this name, in any folder.
func (x Index) Changing(ctx context.Context, name string) ([]Transcript, error) {
	indexed := x.read([]rank.Lookup{{Key: changeKey(name), Terms: 1}})
	mention := prefilter{query: rank.Literal(name)}
	found := slices.DeleteFunc(slices.Clone(x.Transcripts), func(t Transcript) bool {
		if e, isIndexed := indexed.entryOf(t); isIndexed {
			return len(indexed.postings[e.id]) == 0
		}
		return ctx.Err() != nil || len(mention.query.Terms()) > 0 && !mention.passesSession(t)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	x.catchUp(ctx, indexed, nil)
	return found, nil
}
