package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
)

func (a *app) pickCommand() *cli.Command {
	return &cli.Command{
		Name: "pick", Usage: "take a session from the menu that you last saw", ArgsUsage: "N " + actionsUsage,
		Description: example("sa pick 2", "sa pick 2 digest"),
		Flags:       actionFlags(countFlag("snapshot", 0, "pick from the menu with this `NUMBER`; your last")),
		Action: func(c *cli.Context) error {
			number, err := strconv.Atoi(strings.Trim(c.Args().First(), "#. "))
			if err != nil {
				return fmt.Errorf(`%q is not a number from the menu. Run "sa list", and then, say, "sa pick 2"`, c.Args().First())
			}
			act, err := a.actionNamed(cmp.Or(c.Args().Get(1), "show"))
			if err != nil {
				return err
			}
			e, err := a.lib.Pick(number, int64(c.Int("snapshot")))
			if err != nil {
				return err
			}
			return act(c, e, c.Args().Slice()[min(2, c.NArg()):])
		},
	}
}
