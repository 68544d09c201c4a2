// Command bench times session-absorb as whole processes, and prints a Markdown
// table that holds each job against its target.
//
//	go run ./cmd/bench                          a new store of about 1 GB
//	go run ./cmd/bench -sessions 20000 -megabytes 1000 -sizes 200KB -only 'list|hook|inbox'
//	go run ./cmd/bench -store DIR -only search  a copy of the sessions below DIR
//	go run ./cmd/bench -write DIR               only write the store
//
// Machines differ, so a target is a multiple of a baseline that is timed in the
// same run: an empty Go program, jq on the session, or rg over the store. The
// ratios to rg are meant for a store of about 1 GB. The picker and the dashboard are
// held to how long a person waits, so time them on a quiet machine. CPU time and
// memory are always those of the whole process. Every run's output is checked.
// All work is done in a temporary home folder, with no other variables.
//
// It needs go, git, jq and rg on PATH. It exits with 1 if a target is missed, and with
// 2 if a job fails.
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
	"time"

	"github.com/dustin/go-humanize"

	"session-absorb/cmd/bench/corpus"
)

type options struct {
	corpus corpus.Options
	store  string
	write  string
	binary string
	only   *regexp.Regexp
	runs   int
	budget time.Duration
	words  words
}

var errMissed = errors.New("a target was missed")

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
		home, err := notHome(o.write)
		if err == nil {
			_, err = corpus.Write(home, o.corpus)
		}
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

func parse(args []string, stderr io.Writer) (o options, err error) {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.IntVar(&o.corpus.Sessions, "sessions", 2000, "the number of ordinary sessions")
	megabytes := flags.Int64("megabytes", 550, "their total size")
	sizes := flags.String("sizes", "200KB,5MB,100MB", "time a session of each of these `sizes`, for each CLI")
	flags.Uint64Var(&o.corpus.Seed, "seed", 1, "the store's seed")
	flags.StringVar(&o.store, "store", "", "copy the sessions below this `folder`, rather than write new ones")
	flags.StringVar(&o.write, "write", "", "write the store to this `folder` and time nothing")
	flags.StringVar(&o.binary, "binary", "", "time this `program`, rather than a new build")
	only := flags.String("only", "", "time only the jobs whose names match this `pattern`")
	flags.IntVar(&o.runs, "runs", 11, "take the median of this many runs")
	flags.DurationVar(&o.budget, "budget", 3*time.Second, "repeat a job no further once it has taken this long")
	flags.StringVar(&o.words.rare, "rare", "", "search for these rare `words`, rather than some from the store")
	flags.StringVar(&o.words.middling, "mid", "", "the same, for `words` of middling frequency")
	flags.StringVar(&o.words.common, "common", "", "the same, for common `words`")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	if flags.NArg() > 0 {
		return o, fmt.Errorf("%q is not a flag. Use -only to choose jobs", flags.Arg(0))
	}
	if o.runs < 1 || o.corpus.Sessions < 1 || *megabytes < 1 {
		return o, errors.New("-runs, -sessions and -megabytes count from 1")
	}
	o.corpus.Bytes = *megabytes * 1e6
	for text := range strings.SplitSeq(*sizes, ",") {
		size, err := humanize.ParseBytes(text)
		if err != nil || size < 50e3 || size > 10e9 {
			return o, fmt.Errorf("-sizes has %q. Give sizes from 50KB to 10GB", text)
		}
		o.corpus.Probes = append(o.corpus.Probes, int64(size))
	}
	o.only, err = regexp.Compile("(?i)" + *only)
	return o, err
}
