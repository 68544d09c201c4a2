package main

import (
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"

	"session-absorb/cmd/bench/corpus"
)

// jobs lists every row. Each prepares what it needs, so any can run alone.
func (b *bench) jobs() []job {
	return slices.Concat(b.listJobs(), b.hookJobs(), b.inboxJobs(), b.sessionJobs(), b.mcpJobs(), b.pickerJobs(), b.webJobs(), b.otherJobs(), b.searchJobs())
}

func timesEmpty(times float64) target {
	return target{times: times, baseline: &job{name: "Baseline: an empty Go program", call: call{argv: []string{"empty"}}}}
}

func (b *bench) timesRipgrep(times float64) target {
	argv := slices.Concat([]string{"rg", "-c", "-F", "--", b.words.rare}, storeFolders(b.env.Home))
	return target{times: times, baseline: &job{name: "Baseline: `rg -c` over the store", call: call{argv: argv, dir: b.env.Home, want: []string{":"}}}}
}

// timesJQ compares with reading a session of the probe's size. One file serves
// for all CLIs, since some keep a session in several, or in a database.
func (b *bench) timesJQ(times float64, probe corpus.Session) target {
	for _, file := range b.probes {
		if file.Probe == probe.Probe && filepath.Ext(file.Path) == ".jsonl" {
			name := "Baseline: `jq -c .type` on " + sizeOf(probe)
			return target{times: times, baseline: &job{name: name, call: call{argv: []string{"jq", "-c", ".type", file.Path}, want: []string{`"`}}}}
		}
	}
	return target{}
}

func sizeOf(probe corpus.Session) string { return humanize.SIWithDigits(float64(probe.Probe), 1, "B") }
