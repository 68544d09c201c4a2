package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v2"
)

type dbOptions struct {
	Limit   int
	Rebuild bool
}

func (a *app) dbCommand() *cli.Command {
	return &cli.Command{
		Name:        "db",
		Usage:       "count the sessions, and say where the data is kept",
		Description: example("sa db", "sa db --rebuild"),
		Flags: []cli.Flag{
			countFlag("limit", 10, "list at most `N` sessions"),
			switchFlag("rebuild", "build the header cache and the whole search index anew"),
		},
		Action: func(c *cli.Context) error {
			if err := noMore(c, c.Args().Slice()); err != nil {
				return err
			}
			return a.db(c.Context, dbOptions{Limit: c.Int("limit"), Rebuild: c.Bool("rebuild")})
		},
	}
}

func (a *app) db(ctx context.Context, options dbOptions) error {
	if options.Rebuild {
		if _, err := a.withProgress(ctx, a.lib.RebuildIndex); err != nil {
			return err
		}
	}
	stats, err := a.lib.Stats(options.Limit)
	if err != nil {
		return err
	}
	return a.emit(stats, func() string {
		text := fmt.Sprintf("Sessions: %d active, %d idle, %d missing\n", stats.Active, stats.Idle, stats.Missing)
		text += fmt.Sprintf("Aliases: %d\nHandoffs: %d\n", stats.Aliases, stats.Handoffs)
		text += fmt.Sprintf("Store: %s\nCatalog: %s\n", a.lib.Folder(stats.Store), a.lib.Folder(stats.Catalog))
		if len(stats.Sessions) > 0 {
			text += "\n" + a.table(stats.Sessions)
			a.lib.Catalog.SaveMenu(stats.Sessions)
		}
		return text
	})
}
