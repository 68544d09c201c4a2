// Command bench times session-absorb as whole processes, and prints Markdown tables
// that hold each job against its budget.
//
//	go run ./cmd/bench                       every job, on a new store of 1 GB
//	go run ./cmd/bench -only 'list|hook'     the jobs whose names match
//	go run ./cmd/bench -write DIR            only write a store
//	go run ./cmd/bench -store DIR            use the sessions below DIR, which stay as they are
//
// Machines differ, so a budget is a multiple of a baseline that is timed in the same
// run: an empty Go program, jq on a session, or rg over the store. The ratios to rg
// are meant for a store of about 1 GB. Every run's output is checked. All work is
// done in temporary home folders, with no other variables.
//
// It needs go, git, jq and rg on PATH. It exits with 1 if a budget is missed, and with 2
// if a job fails.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"github.com/dustin/go-humanize"

	"session-absorb/cmd/bench/corpus"
)

type options struct {
	sessions  int
	megabytes int64
	sizes     []int64
	handoffs  int
	store     string
	write     string
	binary    string
	rareWords string
	only      *regexp.Regexp
	runs      int
}

var errMissed = errors.New("a budget was missed")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return
	}
	fmt.Fprintln(os.Stderr, "bench:", err)
	if errors.Is(err, errMissed) {
		os.Exit(1)
	}
	os.Exit(2)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (err error) {
	o, err := parse(args, stderr)
	if err != nil {
		return err
	}
	if o.write != "" {
		_, err := corpus.Write(o.write, o.mainStore())
		return err
	}
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	b, err := prepare(ctx, o, scratch)
	if err != nil {
		return err
	}
	return b.report(ctx, stdout)
}

func parse(args []string, stderr io.Writer) (options, error) {
	var o options
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.IntVar(&o.sessions, "sessions", 2000, "the number of ordinary sessions")
	flags.Int64Var(&o.megabytes, "megabytes", 790, "their total size")
	sizes := flags.String("sizes", "192KB,5MB,100MB", "time a session of each of these `sizes`, for each CLI")
	flags.IntVar(&o.handoffs, "handoffs", 5000, "the number of pending handoffs")
	flags.StringVar(&o.store, "store", "", "use the sessions below this `folder`, rather than write new ones")
	flags.StringVar(&o.write, "write", "", "write a store to this `folder` and time nothing")
	flags.StringVar(&o.binary, "binary", "", "time this `program`, rather than a new build")
	flags.StringVar(&o.rareWords, "rare", corpus.Needle, "`words` that stand together in a few of the store's sessions")
	only := flags.String("only", "", "time only the jobs whose names match this `pattern`")
	flags.IntVar(&o.runs, "runs", 11, "take the median of up to this many runs")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	if flags.NArg() > 0 {
		return o, fmt.Errorf("%q is not a flag. Use -only to choose jobs", flags.Arg(0))
	}
	if o.runs < 1 || o.sessions < 1 || o.megabytes < 1 || o.handoffs < 1 {
		return o, errors.New("-runs, -sessions, -megabytes and -handoffs count from 1")
	}
	for text := range strings.SplitSeq(*sizes, ",") {
		size, err := humanize.ParseBytes(text)
		if err != nil || size < 50e3 || size > 10e9 {
			return o, fmt.Errorf("-sizes has %q. Give sizes from 50KB to 10GB", text)
		}
		o.sizes = append(o.sizes, int64(size))
	}
	var err error
	for _, folder := range []*string{&o.store, &o.write} {
		*folder, err = resolveFolder(*folder)
		if err != nil {
			return o, err
		}
	}
	o.only, err = regexp.Compile("(?i)" + *only)
	return o, err
}
