package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"session-absorb/cmd/bench/corpus"
)

func indexing() call { return call{argv: sa("db", "--rebuild"), want: []string{"Sessions: "}} }

// indexed builds the search index, unless an earlier job has.
func (b *bench) indexed(ctx context.Context) (err error) {
	if !b.isIndexed {
		err = b.do(ctx, indexing())
		b.isIndexed = err == nil
	}
	return err
}

func searching(query string) call {
	return call{argv: sa("search", query, "--json"), want: []string{`"score"`, strings.Fields(query)[0]}}
}

func (b *bench) searchJobs() []job {
	building := b.timesRipgrep(135)
	building.memory, building.cache = 150e6, 220e6
	search := func(name, query string, times float64) job {
		return job{name: "`search`, " + name, call: searching(query), first: b.indexed, target: b.timesRipgrep(times)}
	}
	grown := search("after a transcript grew", b.words.rare, 0.22)
	grown.before = func(_ context.Context, c *call) error {
		word := fmt.Sprintf("fresh%x", rand.Uint32())
		*c = searching(word)
		return corpus.Grow(b.env.Home, &b.probes[0], "Remember "+word)
	}
	return []job{
		{name: "`search`, no index yet", call: searching(b.words.rare), cold: true, before: b.dropCache, target: b.timesRipgrep(2.7)},
		{name: "Index from nothing", call: indexing(), cold: true, before: b.dropCache, target: building, after: func([]byte) error {
			b.isIndexed = true
			return nil
		}},
		search("rare words", b.words.rare, 0.14),
		search("mid-frequency words", b.words.middling, 0.3),
		search("common words", b.words.common, 1.6),
		grown,
		{name: "`blame`", call: call{argv: sa("blame", b.probes[0].LastEdited, "--json"), want: []string{b.probes[0].ID}}, first: b.indexed},
	}
}
