package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
)

// report times the chosen jobs, and prints each row as soon as it is known.
func (b *bench) report(ctx context.Context, out io.Writer) error {
	jobs := slices.DeleteFunc(b.jobs(), func(j job) bool { return !b.only.MatchString(j.name) })
	if len(jobs) == 0 {
		return errors.New("-only matches no job. Leave it out to see their names")
	}
	fmt.Fprintf(out, "%s/%s, %d cores, %s. Medians of up to %d runs.\n\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.runs)
	fmt.Fprintln(out, "| Job | CPU ms | Peak MB | Ratio | Budget | Holds |\n|---|--:|--:|--:|---|---|")
	var failures []error
	var held, missed int
	for _, j := range jobs {
		s, err := b.measure(ctx, j)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", j.name, err))
			fmt.Fprintf(out, "| %s | | | | %s | **failed** |\n", j.name, j.budget)
			continue
		}
		verdict := ""
		switch {
		case j.budget.times == noLimit:
		case j.budget.holds(s):
			verdict = "yes"
			held++
		default:
			verdict = "**no**"
			missed++
		}
		fmt.Fprintf(out, "| %s | %.1f | %.0f | %.3g | %s | %s |\n",
			j.name, s.cpu.Seconds()*1000, float64(s.memory)/1e6, s.ratio, j.budget, verdict)
	}
	fmt.Fprintf(out, "\n%d of %d budgets hold.\n", held, held+missed+len(failures))
	if len(failures) == 0 && missed > 0 {
		return errMissed
	}
	return errors.Join(failures...)
}

func (b budget) String() string {
	if b.times == noLimit {
		return "none (× " + b.name + ")"
	}
	text := fmt.Sprintf("%.3g × %s", b.times, b.name)
	if b.memory > 0 {
		text += fmt.Sprintf(", %d MB", b.memory/1e6)
	}
	return text
}
