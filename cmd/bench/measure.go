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
	"time"

	"session-absorb/hooks"
)

// A job is one call to time, and its budget.
type job struct {
	name string
	// session names the row of a job that is done on a session of each CLI and size.
	session string
	budget  budget
	call    call
	// setup runs once beforehand, and is not timed. It may be nil.
	setup step
	// uncached deletes the cache before each run.
	uncached bool
}

func (j job) fullName() string {
	if j.session == "" {
		return j.name
	}
	return j.name + ", " + j.session
}

type step func(context.Context) error

func row(name string, limit budget, c call) job { return job{name: name, budget: limit, call: c} }

func (j job) after(setup step) job {
	j.setup = setup
	return j
}

func (j job) withoutCache() job {
	j.uncached = true
	return j
}

// A budget is the most that a job may cost.
type budget struct {
	times    float64 // the baseline's CPU time
	baseline call
	name     string // of the baseline
	memory   int64  // 0 for no limit
}

func (b budget) inMemory(limit int64) budget {
	b.memory = limit
	return b
}

func (b budget) holds(s sample) bool {
	return s.ratio <= b.times && (b.memory == 0 || s.memory <= b.memory)
}

// A sample is what a run cost.
type sample struct {
	cpu    time.Duration
	memory int64
	// ratio is cpu over that of the baseline, timed just before.
	ratio float64
}

// longEnough is the time after which a job is not repeated again.
const longEnough = 2 * time.Second

// measure returns the median times of a job's runs, and their greatest memory.
func (b *bench) measure(ctx context.Context, j job) (sample, error) {
	if j.setup != nil {
		if err := j.setup(ctx); err != nil {
			return sample{}, err
		}
	}
	if !j.uncached {
		// A first run fills the caches, and may have something to say that later ones do not.
		if _, _, err := b.meter(ctx, j.call); err != nil {
			return sample{}, err
		}
	}
	var times []time.Duration
	var ratios []float64
	var memory int64
	start := time.Now()
	for len(times) == 0 || len(times) < b.runs && time.Since(start) < longEnough {
		s, err := b.runBesideBaseline(ctx, j)
		if err != nil {
			return sample{}, err
		}
		times = append(times, s.cpu)
		ratios = append(ratios, s.ratio)
		memory = max(memory, s.memory)
	}
	return sample{cpu: median(times), memory: memory, ratio: median(ratios)}, nil
}

func median[T cmp.Ordered](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}

// runBesideBaseline pairs the two runs, since a shared machine's speed drifts from one second to the next.
func (b *bench) runBesideBaseline(ctx context.Context, j job) (sample, error) {
	if j.uncached {
		if err := os.RemoveAll(j.call.home.env.CacheDir()); err != nil {
			return sample{}, err
		}
	}
	base, err := b.runChecked(ctx, j.budget.baseline)
	if err != nil {
		return sample{}, err
	}
	s, err := b.runChecked(ctx, j.call)
	s.ratio = float64(s.cpu) / float64(base.cpu)
	return s, err
}

// do returns the step that runs a call.
func (b *bench) do(c call) step {
	return func(ctx context.Context) error {
		_, err := b.runChecked(ctx, c)
		return err
	}
}

// runChecked fails unless the call prints what it should.
func (b *bench) runChecked(ctx context.Context, c call) (sample, error) {
	s, output, err := b.meter(ctx, c)
	switch fault := hooks.LastFault(c.home.env); {
	case err != nil:
		return s, err
	case fault != "": // a hook exits with 0 whatever happens
		return s, errors.Join(errors.New("the hook logged "+fault), os.Remove(hooks.LogPath(c.home.env)))
	case c.want == "" && len(output) > 0:
		return s, fmt.Errorf("%.200q printed %.200q, want nothing", c.argv, output)
	case !bytes.Contains(output, []byte(c.want)):
		return s, fmt.Errorf("%.200q printed %.200q, without %q", c.argv, output, c.want)
	}
	return s, nil
}

// meter runs a call under the meter program, and checks its exit status.
func (b *bench) meter(ctx context.Context, c call) (s sample, output []byte, err error) {
	const hung = 15 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, hung)
	defer cancel()
	costFile := filepath.Join(b.scratch, "cost")
	env := c.home.env
	env.Dir = c.home.workspace
	env.Vars = slices.Concat(env.Vars, c.vars)
	cmd, err := env.Command(ctx, slices.Concat([]string{"meter", costFile, b.program(c.argv[0])}, c.argv[1:])...)
	if err != nil {
		return s, nil, err
	}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // which the meter passes on
	cmd.WaitDelay = 10 * time.Second
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if c.stdin != nil {
		cmd.Stdin = bytes.NewReader(c.stdin())
	}
	defer os.RemoveAll(c.leftovers)
	output, err = cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return s, nil, err
	}
	if status := cmd.ProcessState.ExitCode(); status != c.status {
		return s, nil, fmt.Errorf("%.200q: exit status %d, want %d: %.500s", c.argv, status, c.status, &stderr)
	}
	cost, err := os.ReadFile(costFile)
	if err == nil {
		_, err = fmt.Sscan(string(cost), &s.cpu, &s.memory)
	}
	return s, output, err
}
