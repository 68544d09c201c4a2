package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
)

func (a *app) resumeCommand() *cli.Command {
	return &cli.Command{
		Name: "resume", Usage: "carry a session on in its own CLI and folder", ArgsUsage: "SESSION",
		Description: example("sa resume TMS01"),
		Flags:       subjectFlags(dryRunFlag()),
		Action:      a.onSubject(a.resume),
	}
}

func (a *app) resume(c *cli.Context, e absorb.Entry, words []string) error {
	plan, err := a.lib.ResumePlan(e)
	if err = cmp.Or(noMore(c, words), err); err != nil {
		return err
	}
	if e.State.Live() {
		a.say(`%s is already open in another terminal. "sa launch %[1]s" opens a fork instead.`, e.Name())
	}
	return a.openHere(c, plan)
}
