package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
)

// recentSpan is how long before the newest session a recent one was last active.
const recentSpan = 24 * time.Hour

// maxSiblings is more than the default budget has room for.
const maxSiblings = 20

func (a *app) hereCommand() *cli.Command {
	return &cli.Command{
		Name: "here", Usage: "digest the newest other session of this project", ArgsUsage: actionsUsage,
		Description: example("sa here", "sa here ask why does the lease expire"),
		Flags: a.actionFlags(sourceFlag(), textFlag("cwd", "look in the project around `DIR`"),
			switchFlag("all", "digest every recent session of the project")),
		Action: func(c *cli.Context) error {
			return a.onNewest(c, func(filter absorb.Filter) ([]absorb.Entry, error) {
				return a.lib.Siblings(cmp.Or(a.path(c, "cwd"), a.env.Dir), filter.Source, filter.Limit)
			})
		},
	}
}

func (a *app) lastCommand() *cli.Command {
	return &cli.Command{
		Name: "last", Usage: "digest the newest other session, in any folder", ArgsUsage: actionsUsage,
		Description: example("sa last", "sa last launch --target codex"),
		Flags:       a.actionFlags(sourceFlag(), switchFlag("all", "digest every recent session")),
		Action: func(c *cli.Context) error {
			return a.onNewest(c, func(filter absorb.Filter) ([]absorb.Entry, error) { return a.lib.Last(filter.Source, filter.Limit) })
		},
	}
}

func (a *app) onNewest(c *cli.Context, newest func(absorb.Filter) ([]absorb.Entry, error)) error {
	name := strings.ToLower(cmp.Or(c.Args().First(), "digest"))
	act, err := a.actionNamed(c, name)
	if err != nil {
		return err
	}
	filter := absorb.Filter{Limit: 1}
	if filter.Source, err = a.sourceOf(c.String("source")); err != nil {
		return err
	}
	if c.Bool("all") {
		if filter.Limit = cmp.Or(c.Int("limit"), maxSiblings); name != "digest" {
			return errors.New("--all only digests. Leave it out, or leave out " + name)
		}
		if err := noMore(c, c.Args().Tail()); err != nil {
			return err
		}
	}
	entries, err := newest(filter)
	if err != nil {
		return err
	}
	if !c.Bool("all") {
		return act(c, entries[0], c.Args().Tail())
	}
	since := entries[0].UpdatedAt.Add(-recentSpan)
	return a.digestAll(c, slices.DeleteFunc(entries, func(e absorb.Entry) bool { return e.UpdatedAt.Before(since) && !e.State.Live() }), true)
}
