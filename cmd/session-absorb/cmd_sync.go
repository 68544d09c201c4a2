package main

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"
)

func (a *app) syncCommand() *cli.Command {
	return &cli.Command{
		Name:        "sync",
		Usage:       "transfer one CLI's newest session of this project to another",
		ArgsUsage:   "FROM TO",
		Description: example("sa sync claude codex --resume", "sa sync claude codex --session 7a11b1d0"),
		Flags: slices.Concat(
			[]cli.Flag{
				textFlag("session", "take this `SESSION` of FROM, rather than its newest"),
				textFlag("from", "the first `CLI`, in place of FROM"),
				textFlag("to", "the second `CLI`, in place of TO"),
			},
			newestFlags(),
			transferFlags(),
		),
		Action: a.syncAction,
	}
}

func (a *app) syncAction(c *cli.Context) error {
	clis := slices.Concat([]string{c.String("from")}, c.Args().Slice(), []string{c.String("to")})
	clis = slices.DeleteFunc(clis, func(name string) bool { return name == "" })
	if len(clis) != 2 {
		return errors.New(`name two CLIs, as in "sa sync claude codex"`)
	}
	options, err := a.transferOptions(c, clis[1])
	if err != nil {
		return err
	}
	e, err := a.sessionToTransfer(c, c.String("session"), clis[0])
	if err != nil {
		return err
	}
	return a.transfer(c.Context, e, options)
}
