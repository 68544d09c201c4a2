package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb/index"
	"session-absorb/absorb/termtext"
	"session-absorb/cmd/session-absorb/internal/term"
)

func (a *app) indexCommand() *cli.Command {
	return &cli.Command{
		Name:        "index",
		Usage:       "bring the search index up to date now; searches do it unasked",
		Description: example("sa index"),
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "background", Hidden: true}},
		Action: func(c *cli.Context) error {
			if err := noMore(c, c.Args().Slice()); err != nil {
				return err
			}
			return a.index(c.Context, c.Bool("background"))
		},
	}
}

func (a *app) index(ctx context.Context, inBackground bool) error {
	done, err := a.withProgress(ctx, func(ctx context.Context, report func(index.Progress)) (index.Progress, error) {
		return a.lib.UpdateIndex(ctx, index.BuildOptions{Yield: inBackground, Report: report})
	})
	if err != nil {
		return err
	}
	return a.emit(done, func() string {
		return fmt.Sprintf("The search index is up to date: read %s, %d MB.\n",
			termtext.Count(done.Sessions, "session"), done.Bytes/1e6)
	})
}

// indexBuild brings the index up to date, and tells report, which may be nil, how far it is.
type indexBuild func(ctx context.Context, report func(index.Progress)) (index.Progress, error)

// withProgress runs a build that Ctrl-C can end, and shows a terminal how far it is.
func (a *app) withProgress(ctx context.Context, build indexBuild) (index.Progress, error) {
	const clearLine = "\r\x1b[K"
	ctx, stop := interruptible(ctx)
	defer stop()
	var report func(index.Progress)
	if term.IsTerminal(a.stderr) {
		var shown time.Time
		report = func(p index.Progress) {
			if now := a.env.Now(); now.Sub(shown) >= 100*time.Millisecond {
				shown = now
				fmt.Fprintf(a.stderr, "%sIndexing: %d%%, %d of %d sessions",
					clearLine, 100*p.Bytes/max(p.TotalBytes, 1), p.Sessions, p.TotalSessions)
			}
		}
		defer fmt.Fprint(a.stderr, clearLine)
	}
	done, err := build(ctx, report)
	if errors.Is(err, context.Canceled) {
		err = errors.New(`indexing was interrupted. Searches work meanwhile, ` +
			`and "sa index" or the next search carries on from here`)
	}
	return done, err
}
