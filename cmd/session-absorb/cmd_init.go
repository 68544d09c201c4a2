package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/hooks"
)

func (a *app) initCommand() *cli.Command {
	return &cli.Command{
		Name:        "init",
		Usage:       "print a session's alias, or give it a code and title of your own",
		ArgsUsage:   "[WORDS]",
		Description: example(`sa init --code AUTH --title "Login rewrite"`, "sa init invoice emails"),
		Flags: subjectFlags(
			textFlag("code", "the new `CODE`: 1 to 8 letters or digits"),
			textFlag("title", "the new `TITLE`"),
			textFlag("query", "the session with these `WORDS` in its title or folder, rather than this one"),
			textFlag("cwd", "look in the project around `DIR`"),
			countFlag("limit", 20, "consider at most `N` matches"),
		),
		Action: func(c *cli.Context) error {
			e, err := a.sessionToName(c)
			if err != nil {
				return err
			}
			return a.rename(e, c.String("code"), c.String("title"))
		},
	}
}

func (a *app) rename(e absorb.Entry, code, title string) error {
	e, err := a.lib.Rename(e, code, title)
	if err != nil {
		return err
	}
	if code != "" || title != "" {
		hooks.Renamed(a.env, e.Key)
	}
	return a.emit(e, func() string { return a.cue(e.Source, e.Alias) + "  " + e.Title + "\n" })
}

func (a *app) sessionToName(c *cli.Context) (absorb.Entry, error) {
	query := strings.TrimSpace(c.String("query") + " " + strings.Join(c.Args().Slice(), " "))
	if c.IsSet("session") || query == "" {
		if err := noMore(c, strings.Fields(query)); err != nil {
			return absorb.Entry{}, err
		}
		return a.sessionOrSelf(c)
	}
	source, err := a.sourceOf(c.String("source"))
	if err != nil {
		return absorb.Entry{}, err
	}
	limit := max(c.Int("limit"), 2) // it takes two matches to see that the words are ambiguous
	filter := catalog.Filter{Source: source, Query: query, Cwd: a.path(c, "cwd"), Limit: limit}
	matches := a.lib.Catalog.AssignAliases(a.lib.Catalog.List(filter))
	switch len(matches) {
	case 0:
		return absorb.Entry{}, absorb.NotFound(
			`no session fits %q. Run "sa list" to see them, or use --title to name this one`, query)
	case 1:
		return matches[0], nil
	}
	return absorb.Entry{}, a.lib.Catalog.Ambiguous(query, matches)
}
