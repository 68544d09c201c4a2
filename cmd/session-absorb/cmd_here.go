package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
)

// Recent siblings are the newest few that were active within a day of the newest.
const (
	maxSiblings = 5
	recentSpan  = 24 * time.Hour
)

const actionsUsage = "[digest|ask|brief|launch|show] [QUESTION]"

func (a *app) hereCommand() *cli.Command {
	return &cli.Command{
		Name: "here", Usage: "digest the newest other session of this project", ArgsUsage: actionsUsage,
		Description: example("sa here", "sa here ask why does the lease expire"),
		Flags: actionFlags(sourceFlag(), textFlag("cwd", "look in the project around `DIR`"),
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
		Flags:       actionFlags(sourceFlag(), switchFlag("all", "digest every recent session")),
		Action: func(c *cli.Context) error {
			return a.onNewest(c, func(filter absorb.Filter) ([]absorb.Entry, error) { return a.lib.Last(filter.Source, filter.Limit) })
		},
	}
}

func (a *app) onNewest(c *cli.Context, newest func(absorb.Filter) ([]absorb.Entry, error)) error {
	name := strings.ToLower(cmp.Or(c.Args().First(), "digest"))
	act, err := a.actionNamed(name)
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

func (a *app) actionNamed(name string) (action, error) {
	switch strings.ToLower(name) {
	case "digest":
		return a.digestOne, nil
	case "ask":
		return a.ask, nil
	case "brief":
		return a.brief, nil
	case "launch", "fork":
		return a.launch, nil
	case "show":
		return a.show, nil
	}
	return nil, fmt.Errorf("unknown action %q. Use digest, ask, brief, launch or show", name)
}

// actionFlags adds the flags of every action to a command's own.
func actionFlags(own ...cli.Flag) []cli.Flag {
	flags := append(own, countFlag("limit", 0, "at most `N` excerpts, or sessions with --all; that of the action"))
	for _, flag := range slices.Concat(digestFlags(), askFlags(), launchFlags(), showFlags()) {
		if !slices.ContainsFunc(flags, func(known cli.Flag) bool { return known.Names()[0] == flag.Names()[0] }) {
			flags = append(flags, flag)
		}
	}
	return flags
}
