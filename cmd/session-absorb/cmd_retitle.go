package main

import (
	"context"
	"time"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
)

// retitleTimeout ends a detached process whose CLI never answers.
const retitleTimeout = time.Minute

func (a *app) retitleCommand() *cli.Command {
	return &cli.Command{
		Name:      absorb.RetitleCommand,
		Usage:     "put a session's alias in the title that its CLI shows",
		ArgsUsage: "ID",
		Flags:     []cli.Flag{sourceFlag(), textFlag("title", "the `TITLE`, rather than its own")},
		Action: func(c *cli.Context) error {
			ctx, cancel := context.WithTimeout(c.Context, retitleTimeout)
			defer cancel()
			key := session.Key{Source: session.Source(c.String("source")), ID: c.Args().First()}
			return a.lib.Retitle(ctx, key, c.String("title"))
		},
	}
}
