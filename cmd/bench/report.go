package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
)

// A result is a job that was timed, or that failed.
type result struct {
	job
	sample
	err error
}

func (r result) holds() bool { return r.err == nil && r.budget.holds(r.sample) }

// report times the chosen jobs, and prints each row as soon as it is known.
func (b *bench) report(ctx context.Context, out io.Writer) error {
	isLeftOut := func(j job) bool { return !b.only.MatchString(j.fullName()) }
	fmt.Fprintf(out, "%s/%s, %d cores, %s. Medians of up to %d runs.\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.runs)
	var storeRows, sessionRows [][]job
	for _, j := range slices.DeleteFunc(b.storeJobs(), isLeftOut) {
		storeRows = append(storeRows, []job{j})
	}
	for _, p := range b.probes {
		if jobs := slices.DeleteFunc(b.sessionJobs(p), isLeftOut); len(jobs) > 0 {
			sessionRows = append(sessionRows, jobs)
		}
	}
	results := slices.Concat(
		b.printTable(ctx, out, storeHeading, storeRows, storeCells),
		b.printTable(ctx, out, sessionHeading, sessionRows, sessionCells),
	)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if len(results) == 0 {
		return errors.New("-only matches no job. Leave it out to see their names")
	}
	return summarize(out, results)
}

func (b *bench) printTable(
	ctx context.Context, out io.Writer, heading []string, rows [][]job, cells func([]result) []string,
) []result {
	if len(rows) == 0 {
		return nil
	}
	fmt.Fprintf(out, "\n| %s |\n|---|---%s|\n", strings.Join(heading, " | "), strings.Repeat("|--:", len(heading)-2))
	var all []result
	for _, jobs := range rows {
		var results []result
		for _, j := range jobs {
			s, err := b.measure(ctx, j)
			if ctx.Err() != nil {
				return nil
			}
			results = append(results, result{j, s, err})
		}
		fmt.Fprintf(out, "| %s |\n", strings.Join(cells(results), " | "))
		all = append(all, results...)
	}
	return all
}

var storeHeading = []string{"Job", "Budget", "Ratio", "CPU ms", "Peak MB"}

func storeCells(row []result) []string {
	return append([]string{row[0].name, row[0].budget.String(), row[0].ratioCell()}, greatestCosts(row)...)
}

var (
	sessionColumns = []string{"`digest`", "`ask`", "`handoff`", "`transfer`", compactionHook}
	sessionHeading = slices.Concat([]string{"Session", "Budget"}, sessionColumns, []string{"Most CPU ms", "Peak MB"})
)

func sessionCells(row []result) []string {
	ratios := make([]string, len(sessionColumns))
	for _, r := range row {
		ratios[slices.Index(sessionColumns, r.name)] = r.ratioCell()
	}
	return slices.Concat([]string{row[0].session, row[0].budget.String()}, ratios, greatestCosts(row))
}

func (r result) ratioCell() string {
	switch {
	case r.err != nil:
		return "**failed**"
	case r.holds():
		return fmt.Sprintf("%.3g", r.ratio)
	}
	return fmt.Sprintf("**%.3g, missed**", r.ratio)
}

// greatestCosts returns the cells for CPU time and for memory.
func greatestCosts(row []result) []string {
	var most sample
	for _, r := range row {
		most.cpu = max(most.cpu, r.cpu)
		most.memory = max(most.memory, r.memory)
	}
	return []string{fmt.Sprintf("%.1f", most.cpu.Seconds()*1000), fmt.Sprintf("%.0f", float64(most.memory)/1e6)}
}

func summarize(out io.Writer, results []result) error {
	var failures []error
	held := 0
	for _, r := range results {
		switch {
		case r.err != nil:
			failures = append(failures, fmt.Errorf("%s: %w", r.fullName(), r.err))
		case r.holds():
			held++
		}
	}
	fmt.Fprintf(out, "\n%d of %d budgets hold.\n", held, len(results))
	if len(failures) == 0 && held < len(results) {
		return errMissed
	}
	return errors.Join(failures...)
}

func (b budget) String() string {
	text := fmt.Sprintf("%.3g × %s", b.times, b.name)
	if b.memory > 0 {
		text += fmt.Sprintf(", %d MB", b.memory/1e6)
	}
	return text
}
