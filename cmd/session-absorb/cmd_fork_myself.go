package main

import "github.com/urfave/cli/v2"

func (a *app) forkMyselfCommand() *cli.Command {
	return &cli.Command{
		Name:        "fork-myself",
		Usage:       "open a second terminal with this session's context",
		ArgsUsage:   "[QUESTION]",
		Description: example("!sa fork-myself", `!sa fork-myself --question "try it with a queue instead"`),
		Flags: []cli.Flag{
			textFlag("question", "the fork's first `PROMPT`"),
			textFlag("to", "open this `CLI` on a brief, rather than a fork in this one"),
			dryRunFlag(),
		},
		Action: func(c *cli.Context) error {
			self, err := a.withAlias(a.lib.Catalog.Self())
			if err != nil {
				return err
			}
			return a.launchAction(c, self, c.Args().Slice())
		},
	}
}
