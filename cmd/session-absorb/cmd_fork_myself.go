package main

import "github.com/urfave/cli/v2"

func (a *app) forkMyselfCommand() *cli.Command {
	return &cli.Command{
		Name: "fork-myself", Usage: "open a second terminal with this session's context", ArgsUsage: "[QUESTION]",
		Description: example("!sa fork-myself", `!sa fork-myself --question "try it with a queue instead"`),
		Flags:       []cli.Flag{textFlag("question", "the fork's first `PROMPT`"), dryRunFlag()},
		Action: func(c *cli.Context) error {
			self, err := a.lib.Self()
			if err != nil {
				return err
			}
			return a.launch(c, self, c.Args().Slice())
		},
	}
}
