package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A job is one row of the table.
type job struct {
	name string
	call
	// first runs once beforehand, and before ahead of every run. Neither is timed.
	first  func(context.Context) error
	before func(context.Context, *call) error
	// after undoes a run, given its output.
	after func(output []byte) error
	// cold leaves out the warm-up run, where before would discard its effects.
	cold   bool
	target target
}

// A call is a process to run, and what it must print.
type call struct {
	argv   []string
	dir    string // the workspace, if empty
	vars   []string
	stdin  string
	talk   talk     // nil for a process that only prints
	want   []string // in the output; with none, there must be no output
	status int      // a further exit status that is right
}

// A talk starts a process, uses it as a client would and has it end. It returns
// what the client got, and how long it waited for that.
type talk func(*exec.Cmd) (output []byte, wait time.Duration, err error)

// A target is the most that a job may cost. A zero field sets no limit.
type target struct {
	times    float64 // the CPU time of baseline
	baseline *job
	wait     time.Duration
	memory   int64
	cache    int64 // bytes on disk
	// idle is the percentage of a core that it uses while it outlasts baseline.
	idle float64
}

// A sample is what a run cost.
type sample struct {
	cpu, wall, wait time.Duration
	memory, cache   int64
	// ratio is cpu over that of the baseline, timed just before.
	ratio float64
}

func sa(args ...string) []string { return append([]string{product}, args...) }

// measure returns the median times of a job's runs, and their greatest sizes.
func (b *bench) measure(ctx context.Context, j job) (sample, error) {
	if j.first != nil {
		if err := j.first(ctx); err != nil {
			return sample{}, err
		}
	}
	if !j.cold {
		if _, err := b.runJob(ctx, j); err != nil {
			return sample{}, err
		}
	}
	var samples []sample
	for start := time.Now(); len(samples) == 0 || len(samples) < b.runs && time.Since(start) < b.budget; {
		s, err := b.runBesideBaseline(ctx, j)
		if err != nil {
			return sample{}, err
		}
		samples = append(samples, s)
	}
	return summarize(samples), nil
}

// runBesideBaseline pairs the two runs, since a shared machine's speed drifts
// from one second to the next.
func (b *bench) runBesideBaseline(ctx context.Context, j job) (sample, error) {
	if j.target.times == 0 {
		return b.runJob(ctx, j)
	}
	base, err := b.runJob(ctx, *j.target.baseline)
	if err != nil {
		return sample{}, err
	}
	s, err := b.runJob(ctx, j)
	s.ratio = float64(s.cpu) / float64(base.cpu)
	return s, err
}

func summarize(samples []sample) (summary sample) {
	var cpu, wall, wait []time.Duration
	var ratios []float64
	for _, s := range samples {
		cpu, wall, wait, ratios = append(cpu, s.cpu), append(wall, s.wall), append(wait, s.wait), append(ratios, s.ratio)
		summary.memory, summary.cache = max(summary.memory, s.memory), max(summary.cache, s.cache)
	}
	summary.cpu, summary.wall, summary.wait, summary.ratio = median(cpu), median(wall), median(wait), median(ratios)
	return summary
}

func median[T cmp.Ordered](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}

func (b *bench) runJob(ctx context.Context, j job) (sample, error) {
	if j.before != nil {
		if err := j.before(ctx, &j.call); err != nil {
			return sample{}, err
		}
	}
	s, output, err := b.runCall(ctx, j.call)
	if err == nil && j.after != nil {
		err = j.after(output)
	}
	if err == nil && j.target.cache > 0 {
		s.cache, err = folderSize(b.env.CacheDir())
	}
	return s, err
}

// patience ends a run that hangs.
const patience = 15 * time.Minute

// runCall runs a process under the meter, and checks how it ended.
func (b *bench) runCall(ctx context.Context, c call) (s sample, output []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	env, cost := b.env, filepath.Join(b.bin, "cost")
	env.Dir, env.Vars = cmp.Or(c.dir, b.workspace), slices.Concat(env.Vars, c.vars)
	cmd, err := env.Command(ctx, slices.Concat([]string{"meter", cost, b.program(c.argv[0])}, c.argv[1:])...)
	if err != nil {
		return s, nil, err
	}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // which the meter passes on
	cmd.WaitDelay = 10 * time.Second
	var stdout head
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if c.talk != nil {
		if output, s.wait, err = c.talk(cmd); cmd.Process != nil {
			if err != nil {
				cancel()
			}
			err = cmp.Or(err, cmd.Wait())
		}
	} else {
		cmd.Stdin, cmd.Stdout = strings.NewReader(c.stdin), &stdout
		err = cmd.Run()
		output = stdout.bytes
	}
	if exit, ended := errors.AsType[*exec.ExitError](err); ended && exit.ExitCode() == c.status {
		err = nil
	}
	if err = cmp.Or(err, check(output, c.want)); err != nil {
		return s, nil, fmt.Errorf("%.200q: %w %.500s", c.argv, err, bytes.TrimSpace(stderr.Bytes()))
	}
	figures, err := os.ReadFile(cost)
	if err == nil {
		_, err = fmt.Sscan(string(figures), &s.cpu, &s.wall, &s.memory)
	}
	return s, output, errors.Join(err, os.Remove(cost))
}

// do runs a call that only prepares for a job.
func (b *bench) do(ctx context.Context, c call) error {
	_, _, err := b.runCall(ctx, c)
	return err
}

func check(output []byte, want []string) error {
	if len(want) == 0 && len(output) > 0 {
		return fmt.Errorf("printed %.200q, want nothing", output)
	}
	for _, text := range want {
		if !bytes.Contains(output, []byte(text)) {
			return fmt.Errorf("printed %.200q, without %q", output, text)
		}
	}
	return nil
}

// A head keeps the first megabyte of what is written to it.
type head struct{ bytes []byte }

func (h *head) Write(p []byte) (int, error) {
	h.bytes = append(h.bytes, p[:min(len(p), 1<<20-len(h.bytes))]...)
	return len(p), nil
}

func folderSize(folder string) (size int64, err error) {
	err = filepath.Walk(folder, func(_ string, info os.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		return err
	})
	return size, err
}
