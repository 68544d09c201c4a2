package main

import (
	"cmp"
	"errors"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb/catalog"
)

func (a *app) pickCommand() *cli.Command {
	return &cli.Command{
		Name:        "pick",
		Usage:       "take a session from the menu that you last saw",
		ArgsUsage:   "N " + actionsUsage,
		Description: example("sa pick 2", "sa pick 2 digest"),
		Flags:       a.actionFlags(countFlag("snapshot", 0, "pick from the menu with this `NUMBER`; your last")),
		Action: func(c *cli.Context) error {
			number, ok := catalog.MenuNumber(c.Args().First())
			if !ok {
				return errors.New(`give a number from the menu. Run "sa list", and then, say, "sa pick 2"`)
			}
			act, err := a.actionNamed(c, cmp.Or(c.Args().Get(1), "show"))
			if err != nil {
				return err
			}
			e, err := a.withAlias(a.lib.Catalog.Pick(number, int64(c.Int("snapshot"))))
			if err != nil {
				return err
			}
			return act(c, e, c.Args().Slice()[min(2, c.NArg()):])
		},
	}
}
