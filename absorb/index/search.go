package index

import (
	"cmp"
	"context"
	"slices"

	"session-absorb/rank"
)

// Search ranks the turns of the wanted sessions, which are among x.Transcripts.
func (x Index) Search(ctx context.Context, wanted []Transcript, r Request) (found []Hit, err error) {
	err = x.withSnapshot(ctx, func(view *snapshot) error {
		postings, err := view.postings(r.Query)
		if err != nil {
			return err
		}
		var candidates []candidate
		var unindexed []Transcript
		others := 0
		var e entry
		for _, t := range wanted {
			if !view.current(t, &e) {
				unindexed = append(unindexed, t)
			} else if matches := e.matches(postings); len(matches) == 0 {
				others += e.size()
			} else {
				runs, path := slices.Clone(e.runs), t.Path
				candidates = append(candidates, candidate{e.ranked(t.Key, r, matches), t.Key, func(match rank.Match) (content, bool) {
					if ctx.Err() != nil {
						return content{}, false
					}
					return view.load(runs.passageID(match.Position, match.Tool), path)
				}})
			}
		}
		direct := scanner{Index: x, request: r}
		defer direct.close()
		scanned, passed := direct.scan(ctx, unindexed)
		candidates = append(candidates, scanned...)
		joinFamilies(candidates)
		found = r.best(candidates, others+passed)
		return view.err
	})
	if err == nil {
		err = ctx.Err()
	}
	return found, err
}

// Changing returns the sessions that may have changed a file of this name, in any folder.
func (x Index) Changing(ctx context.Context, name string) (found []Transcript, err error) {
	err = x.withSnapshot(ctx, func(view *snapshot) error {
		postings, err := view.holders(changeTerm(name), 1)
		if err != nil {
			return err
		}
		mention := rank.Literal(name)
		var files sifter
		var e entry
		found = slices.DeleteFunc(slices.Clone(x.Transcripts), func(t Transcript) bool {
			if view.current(t, &e) {
				return len(e.matches(postings)) == 0
			}
			return ctx.Err() != nil || len(mention.Terms()) > 0 && !mention.Admits(files.termsIn(t, mention))
		})
		return cmp.Or(ctx.Err(), view.err)
	})
	return found, err
}
