package main

import (
	"cmp"

	"github.com/urfave/cli/v2"
)

func (a *app) switchCommand() *cli.Command {
	return &cli.Command{
		Name: "switch", Usage: "transfer this session to another CLI, and open it there", ArgsUsage: "CLI",
		Description: example("!sa switch codex"),
		Flags:       subjectFlags(transferFlags()...),
		Action: func(c *cli.Context) error {
			options, err := a.transferOptions(c, c.Args().First())
			if err = cmp.Or(err, noMore(c, c.Args().Tail())); err != nil {
				return err
			}
			e, err := a.sessionOrSelf(c)
			if err != nil {
				return err
			}
			return a.transfer(c, e, options, true)
		},
	}
}
