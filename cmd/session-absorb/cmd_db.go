package main

import (
	"fmt"

	"github.com/urfave/cli/v2"
)

func (a *app) dbCommand() *cli.Command {
	return &cli.Command{
		Name: "db", Usage: "count the sessions, and say where the data is kept",
		Description: example("sa db", "sa db --rebuild"),
		Flags: []cli.Flag{
			countFlag("limit", 10, "list at most `N` sessions"),
			switchFlag("rebuild", "build the catalog and the whole search index anew"),
		},
		Action: func(c *cli.Context) error {
			if err := noMore(c, c.Args().Slice()); err != nil {
				return err
			}
			if c.Bool("rebuild") {
				if _, err := a.withProgress(c, a.lib.RebuildIndex); err != nil {
					return err
				}
			}
			census, err := a.lib.Stats(c.Int("limit"))
			if err != nil {
				return err
			}
			return a.emit(census, func() string {
				text := fmt.Sprintf("Sessions: %d active, %d idle, %d missing\nAliases: %d\nHandoffs: %d\nStore: %s\nCatalog: %s\n",
					census.Active, census.Idle, census.Missing, census.Aliases, census.Handoffs, a.lib.Folder(census.Store), a.lib.Folder(census.Catalog))
				if len(census.Sessions) > 0 {
					text += "\n" + a.table(census.Sessions)
					a.lib.SaveMenu(census.Sessions)
				}
				return text
			})
		},
	}
}
