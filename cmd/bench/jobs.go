package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"session-absorb/absorb/session"
)

const (
	commonWords  = "test file error"
	absentPhrase = `"file error test should of the the"`
)

const compactionHook = "Hook after a compaction"

// storeJobs lists the rows of the first table. Each job prepares what it needs, so any can run alone.
func (b *bench) storeJobs() []job {
	small := b.probes[0]
	sa := b.main.sa
	list := sa("list").prints("1. ")
	here := sa("here", "--cwd", small.Cwd).prints(session.QuoteNotice)
	query := sa("list", "--query", small.ID).prints("1. ")
	rare := sa("search", "--json", b.rareWords).prints(`"score"`)
	common := sa("search", "--json", commonWords).prints(`"score"`)
	absent := sa("search", absentPhrase).exitsWith(1)
	index := sa("index").prints("up to date")
	rg := b.timesRipgrep
	empty := b.timesEmpty

	return []job{
		row("Session-start hook", empty(10), b.main.startHook(small)).after(b.pendingHandoffs(b.main, 1)),
		row(fmt.Sprintf("Session-start hook, %d pending handoffs", b.handoffs), empty(10), b.crowded.startHook(small)).
			after(b.pendingHandoffs(b.crowded, b.handoffs)),
		row("Session-start hook, beside the largest sessions", empty(10), b.main.startHook(small)).
			after(b.busySiblings),
		b.idlePromptHook("Prompt hook with nothing to say", empty(8), small),
		row("Edit hook with nothing to say, beside the largest sessions", empty(8), b.main.editHook(small)).
			after(b.busySiblings),
		row("`list`", rg(0.22), list),
		row("`here`", rg(0.22), here),
		row("`status`, eight sessions", rg(0.5), sa("status", "--all", "--json").prints(`"requests"`)),
		row("`list`, no cache", rg(3), list).withoutCache(),
		row("`here`, no cache", rg(3), here).withoutCache(),
		row("`list --query`, no cache", rg(3), query).withoutCache(),
		row("`search`, rare words, no index yet", rg(4), rare).withoutCache(),
		row("`search`, an absent phrase, no index yet", rg(4), absent).withoutCache(),
		// Ranking needs every match, so this parses most of the store.
		row("`search`, common words, no index yet", rg(4), common).withoutCache(),
		row("Index from nothing", rg(280).inMemory(200e6), index).withoutCache(),
		row("`search`, rare words", rg(0.3), rare).after(b.do(index)),
		row("`search`, common words", rg(1.6), common).after(b.do(index)),
		row("`search`, an absent phrase", rg(4), absent).after(b.do(index)),
	}
}

// sessionJobs lists the jobs on one CLI's session of one size.
func (b *bench) sessionJobs(p probe) []job {
	sa := p.home.sa
	named := func(name string, c call) job {
		j := row(name, b.sessionBudget(p), c).after(b.do(sa("list").prints("1. ")))
		j.session = fmt.Sprintf("%s, %s", p.Source, humanize.SIWithDigits(float64(p.Probe), 1, "B"))
		return j
	}
	words := strings.Fields(p.LastPrompt)
	question := "what about " + strings.Join(words[:min(len(words), 8)], " ")
	jobs := []job{
		named("`digest`", sa("digest", p.ID).prints(session.QuoteNotice)),
		named("`ask`", sa("ask", p.ID, "--json", "--question", question).prints(p.ID)),
		named("`handoff`", p.home.handoff(p, p.home.env.Home)),
	}
	if isMainSource(p.Source) {
		jobs = append(jobs, named(compactionHook, p.home.compactionHook(p)))
	}
	// This comes last: each run adds a copy to the session's thread, which later commands look for.
	return append(jobs, named("`transfer`", p.home.transfer(p)))
}

func (b *bench) sessionBudget(p probe) budget {
	if p.Probe < 1e6 {
		return b.timesEmpty(13)
	}
	allowance := 2.0
	if isMainSource(p.Source) {
		allowance = 1
	}
	if p.Probe < 50e6 {
		return b.timesJQ(0.55*allowance, p.Probe)
	}
	// What is kept of a session grows with it; the limit is for 100 MB.
	return b.timesJQ(0.45*allowance, p.Probe).inMemory(int64(80e6*allowance) * max(p.Probe/100e6, 1))
}

func (b *bench) timesEmpty(times float64) budget {
	return budget{times: times, name: "empty", baseline: call{home: b.main, argv: []string{"empty"}}}
}

func (b *bench) timesRipgrep(times float64) budget {
	argv := []string{"rg", "-c", "-F", "--", b.rareWords}
	for _, folder := range b.main.folders {
		argv = append(argv, filepath.Join(b.main.env.Home, folder))
	}
	return budget{times: times, name: "rg", baseline: call{home: b.main, argv: argv}.prints(":")}
}

// timesJQ compares with reading a session of a size. The first CLI's file serves
// for all, since some keep a session in several files, or in a database.
func (b *bench) timesJQ(times float64, size int64) budget {
	first := b.probes[slices.IndexFunc(b.probes, func(p probe) bool { return p.Probe == size })]
	argv := []string{"jq", "-c", ".type", first.Path}
	return budget{times: times, name: "jq", baseline: call{home: b.main, argv: argv}.prints(`"`)}
}
