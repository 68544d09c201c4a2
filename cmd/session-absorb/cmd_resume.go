package main

import (
	"context"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
)

func (a *app) resumeCommand() *cli.Command {
	return &cli.Command{
		Name:        "resume",
		Usage:       "carry a session on in its own CLI and folder",
		ArgsUsage:   "SESSION",
		Description: example("sa resume TMS01"),
		Flags:       subjectFlags(dryRunFlag()),
		Action: a.onSubject(func(c *cli.Context, e absorb.Entry, words []string) error {
			if err := noMore(c, words); err != nil {
				return err
			}
			return a.resume(c.Context, e)
		}),
	}
}

func (a *app) resume(ctx context.Context, e absorb.Entry) error {
	plan, err := a.lib.ResumePlan(e)
	if err != nil {
		return err
	}
	if e.ContinuedAs != nil {
		a.say(`%s was continued as %s. "sa resume %[2]s" opens that instead.`, e.Name(), e.ContinuedAs.Name())
	}
	if e.State.Live() {
		a.say(`%s is already open in another terminal. "sa launch %[1]s" opens a fork instead.`, e.Name())
	}
	return a.openHere(ctx, plan)
}
