package main

import (
	"errors"

	"github.com/urfave/cli/v2"
)

func (a *app) syncCommand() *cli.Command {
	return &cli.Command{
		Name: "sync", Usage: "transfer one CLI's newest session of this project to another", ArgsUsage: "FROM TO",
		Description: example("sa sync claude codex --resume"),
		Flags:       transferFlags(newestFlags()...),
		Action: func(c *cli.Context) error {
			if c.NArg() != 2 {
				return errors.New(`name two CLIs, as in "sa sync claude codex"`)
			}
			options, err := a.transferOptions(c, c.Args().Get(1))
			if err != nil {
				return err
			}
			e, err := a.newestOf(c, c.Args().First())
			if err != nil {
				return err
			}
			return a.transfer(c, e, options, c.Bool("resume"))
		},
	}
}
