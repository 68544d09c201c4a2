package index

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"session-absorb/absorb/session"
)

const (
	maxScanners = 4
	// maxKeptOpen is how many scanned sessions stay open for ranking. Others are read again if need be.
	maxKeptOpen = 32
)

// scanUnlessAbsent scans the unindexed sessions. Those that have a phrase's words but not the
// phrase count only toward scores, so if there can be no hit it returns false without reading them.
func (x Index) scanUnlessAbsent(ctx context.Context, unindexed, indexed []*candidate, r Request) bool {
	postponed := x.scan(ctx, unindexed, r, true)
	if len(postponed) == 0 {
		return true
	}
	pairs := r.Query.Pairs()
	hasPhrases := func(c *candidate) bool { return ctx.Err() == nil && c.hasPhrases(pairs, r) }
	if !slices.ContainsFunc(unindexed, hasPhrases) && !slices.ContainsFunc(indexed, hasPhrases) {
		return false
	}
	x.scan(ctx, postponed, r, false)
	return true
}

// scan finds the matches of sessions by reading their transcripts. With mayPostpone, it
// returns unread those that cannot have the query's phrases.
func (x Index) scan(ctx context.Context, sessions []*candidate, r Request, mayPostpone bool) (postponed []*candidate) {
	var next, matching atomic.Int64
	failures := make([]error, len(sessions))
	isPostponed := make([]bool, len(sessions))
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxScanners, len(sessions)) {
		filter := prefilter{query: r.Query.Clone()}
		mayHavePhrases := r.Query.PhraseFilter()
		group.Go(func() {
			for i := int(next.Add(1) - 1); i < len(sessions) && ctx.Err() == nil; i = int(next.Add(1) - 1) {
				c := sessions[i]
				if !filter.passesSession(c.Transcript) {
					continue
				}
				if mayPostpone && mayHavePhrases != nil && !filter.anyPiece(c.Transcript, mayHavePhrases) {
					isPostponed[i] = true
					continue
				}
				failures[i] = c.open()
				if failures[i] != nil {
					continue
				}
				c.findMatches(&filter, r)
				if len(c.postings) == 0 || matching.Add(1) > maxKeptOpen {
					c.close()
				}
			}
		})
	}
	group.Wait()
	for i, err := range failures {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			x.warn(sessions[i].Transcript, err)
		}
		if isPostponed[i] {
			postponed = append(postponed, sessions[i])
		}
	}
	return postponed
}

// findMatches lists the passages of an open session that hold terms of the query.
func (c *candidate) findMatches(filter *prefilter, r Request) {
	c.outline = c.passages.outline
	c.lacksPhrase = map[int]bool{}
	var payloads session.Reader
	for number, p := range c.passages.list {
		if !filter.passesPassage(p, &payloads) {
			continue
		}
		masker := r.passageMasker()
		text := p.load(masker, &payloads).Text
		terms := filter.query.TermsIn(searchable(text, masker))
		if terms == 0 {
			continue
		}
		c.postings = append(c.postings, posting{int32(number), terms})
		if filter.query.Admits(terms) && !filter.query.HasPhrases(text) {
			c.lacksPhrase[number] = true
		}
	}
}
