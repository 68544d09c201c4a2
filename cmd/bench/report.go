package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"
)

// report times the chosen jobs, and prints each row as soon as it is known.
func (b *bench) report(ctx context.Context, out io.Writer) error {
	jobs := slices.DeleteFunc(b.jobs(), func(j job) bool { return !b.only.MatchString(j.name) })
	if len(jobs) == 0 {
		return errors.New("-only matches no job. Leave it out to see their names")
	}
	var err error
	say := func(format string, values ...any) {
		if err == nil {
			_, err = fmt.Fprintf(out, format+"\n", values...)
		}
	}
	say("%d sessions in %.0f MB; %s/%s, %d cores, %s. Medians of up to %d runs with a warm page cache.", b.sessions, float64(b.bytes)/1e6, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.runs)
	say("Queries: %q (rare), %q (mid-frequency), %q (common).\n", b.words.rare, b.words.middling, b.words.common)
	say("| Job | CPU ms | Wall ms | Peak MB | Measured | Target | Holds |\n|---|--:|--:|--:|---|---|---|")

	var failures []error
	measured, targets, missed := map[string]sample{}, 0, 0
	for _, j := range withBaselines(jobs) {
		if err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		s, failure := b.measure(ctx, j)
		if failure != nil {
			failures = append(failures, fmt.Errorf("%s: %w", j.name, failure))
			say("| %s | | | | | | **failed** |", j.name)
			continue
		}
		measured[j.name] = s
		v := judge(s, j.target, measured)
		holds := ""
		if len(v.limits) > 0 {
			targets++
			if holds = "yes"; v.missed {
				holds = "**no**"
				missed++
			}
		}
		say("| %s | %.1f | %.1f | %.0f | %s | %s | %s |", j.name, milliseconds(s.cpu), milliseconds(s.wall), float64(s.memory)/1e6, strings.Join(v.figures, ", "), strings.Join(v.limits, ", "), holds)
	}
	say("\n%d of %d targets hold.", targets-missed, targets)
	if err = errors.Join(append(failures, err)...); err == nil && missed > 0 {
		return errMissed
	}
	return err
}

// withBaselines puts each baseline just before the first job that needs it.
func withBaselines(jobs []job) (all []job) {
	for _, j := range jobs {
		if base := j.target.baseline; base != nil && !slices.ContainsFunc(all, func(known job) bool { return known.name == base.name }) {
			all = append(all, *base)
		}
		all = append(all, j)
	}
	return all
}

// A verdict sets each of a target's limits beside what was measured.
type verdict struct {
	figures, limits []string
	missed          bool
}

func judge(s sample, t target, measured map[string]sample) (v verdict) {
	compare := func(figure, limit float64, unit string) {
		if limit > 0 {
			v.figures = append(v.figures, fmt.Sprintf("%.*f %s", decimals(figure), figure, unit))
			v.limits = append(v.limits, fmt.Sprintf("%g %s", limit, unit))
			v.missed = v.missed || figure > limit
		}
	}
	if t.baseline != nil {
		compare(s.ratio, t.times, "× "+t.baseline.argv[0])
		base := measured[t.baseline.name]
		compare(100*float64(s.cpu-base.cpu)/float64(s.wall-base.wall), t.idle, "% of a core")
	}
	compare(milliseconds(s.wait), milliseconds(t.wait), "ms wait")
	if s.wait > 0 && t == (target{}) {
		v.figures = append(v.figures, fmt.Sprintf("%.1f ms wait", milliseconds(s.wait)))
	}
	compare(float64(s.memory)/1e6, float64(t.memory)/1e6, "MB")
	compare(float64(s.cache)/1e6, float64(t.cache)/1e6, "MB on disk")
	return v
}

func decimals(figure float64) int {
	switch {
	case figure < 1:
		return 3
	case figure < 20:
		return 1
	}
	return 0
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
