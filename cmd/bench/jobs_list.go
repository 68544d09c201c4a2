package main

import (
	"context"
	"errors"
	"os"

	"session-absorb/absorb/session"
)

func listing() call { return call{argv: sa("list"), want: []string{"1. ", "sa digest"}} }

// listed fills the catalog, as any earlier use would have.
func (b *bench) listed(ctx context.Context) error { return b.do(ctx, listing()) }

// dropCache deletes the catalog and the search index.
func (b *bench) dropCache(context.Context, *call) error {
	b.isIndexed = false
	return os.RemoveAll(b.env.CacheDir())
}

func (b *bench) listJobs() []job {
	digest := []string{session.QuoteNotice}
	here := call{argv: sa("here", "--cwd", b.probes[0].Cwd), want: digest}
	return []job{
		{name: "`list`, first run", call: listing(), cold: true, target: b.timesRipgrep(0.4), before: func(ctx context.Context, c *call) error {
			return errors.Join(b.dropCache(ctx, c), os.RemoveAll(b.env.DataDir()))
		}},
		{name: "`list`", call: listing(), target: b.timesRipgrep(0.11)},
		{name: "`here`, first run", call: here, cold: true, before: b.dropCache, target: b.timesRipgrep(0.4)},
		{name: "`here`", call: here, first: b.listed, target: b.timesRipgrep(0.11)},
		{name: "`last`", call: call{argv: sa("last"), want: digest}, first: b.listed},
		{name: "`pick`", call: call{argv: sa("pick", "1", "--json"), want: []string{"session_id"}}, first: b.listed},
		{name: "`db`", call: call{argv: sa("db"), want: []string{"Sessions: "}}},
	}
}
