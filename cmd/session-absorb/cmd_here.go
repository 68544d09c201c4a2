package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

const (
	// maxRecent is more sessions than the default budget has room for.
	maxRecent = 20
	// maxAlternatives is how many other candidates "here" names.
	maxAlternatives = 3
)

func (a *app) hereCommand() *cli.Command {
	return &cli.Command{
		Name:        "here",
		Usage:       "digest the newest other session of this project",
		ArgsUsage:   actionsUsage,
		Description: example("sa here", "sa here ask why does the lease expire"),
		Flags: a.actionFlags(
			sourceFlag(),
			textFlag("cwd", "look in the project around `DIR`"),
			switchFlag("all", "digest every recent session of the project"),
		),
		Action: func(c *cli.Context) error { return a.onLikeliest(c, cmp.Or(a.path(c, "cwd"), a.env.Dir)) },
	}
}

func (a *app) lastCommand() *cli.Command {
	return &cli.Command{
		Name:        "last",
		Usage:       "digest the newest other session, in any folder",
		ArgsUsage:   actionsUsage,
		Description: example("sa last", "sa last launch --to codex"),
		Flags:       a.actionFlags(sourceFlag(), switchFlag("all", "digest every recent session")),
		Action:      func(c *cli.Context) error { return a.onLikeliest(c, catalog.Anywhere) },
	}
}

// onLikeliest runs the action that the first argument names on the likeliest session around dir.
func (a *app) onLikeliest(c *cli.Context, dir string) error {
	name := strings.ToLower(cmp.Or(c.Args().First(), "digest"))
	act, err := a.actionNamed(c, name)
	if err != nil {
		return err
	}
	source, err := a.sourceOf(c.String("source"))
	if err != nil {
		return err
	}
	if c.Bool("all") && name != "digest" {
		return errors.New("--all only digests. Leave it out, or leave out " + name)
	}
	if c.Bool("all") {
		return a.digestRecent(c, dir, source)
	}
	e, err := a.likeliest(dir, source)
	if err != nil {
		return err
	}
	return act(c, e, c.Args().Tail())
}

func (a *app) digestRecent(c *cli.Context, dir string, source session.Source) error {
	if err := noMore(c, c.Args().Tail()); err != nil {
		return err
	}
	entries, err := a.lib.Catalog.RecentSiblings(dir, source, cmp.Or(c.Int("limit"), maxRecent))
	if err != nil {
		return err
	}
	options := digestOptionsFrom(c)
	options.Several = true
	return a.digest(c.Context, a.lib.Catalog.AssignAliases(entries), options)
}

// likeliest returns the session that "here" or "last" means. For a project it also
// names the other candidates, in case the guess is wrong.
func (a *app) likeliest(dir string, source session.Source) (absorb.Entry, error) {
	if dir == catalog.Anywhere {
		return a.withAlias(a.lib.Catalog.Here(dir, source))
	}
	candidates, err := a.lib.Catalog.Siblings(dir, source, 1+maxAlternatives)
	if err != nil {
		return absorb.Entry{}, err
	}
	candidates = a.lib.Catalog.AssignAliases(candidates)
	var others []string
	for _, e := range candidates[1:] {
		age := termtext.Age(e.UpdatedAt, a.env.Now())
		others = append(others, fmt.Sprintf(`%s "%s" (%s)`, e.Name(), termtext.Clip(e.Title, 40), age))
	}
	if len(others) > 0 {
		a.lib.Warnf("took %s. Also in this project: %s", candidates[0].Name(), strings.Join(others, ", "))
	}
	return candidates[0], nil
}
