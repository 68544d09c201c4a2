package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/session"
)

// find returns the session with a name, and gives it an alias if it has none.
func (a *app) find(name string, source session.Source) (absorb.Entry, error) {
	if strings.EqualFold(strings.TrimSpace(name), "here") {
		return a.likeliest(a.env.Dir, source)
	}
	return a.withAlias(a.lib.Catalog.Find(name, source))
}

func (a *app) withAlias(e absorb.Entry, err error) (absorb.Entry, error) {
	if err != nil {
		return absorb.Entry{}, err
	}
	return a.lib.Catalog.AssignAlias(e), nil
}

// findOrChoose is find within --source. With no name, a person at a terminal picks a session.
func (a *app) findOrChoose(c *cli.Context, name string) (absorb.Entry, error) {
	source, err := a.sourceOf(c.String("source"))
	if err != nil {
		return absorb.Entry{}, err
	}
	if name != "" {
		return a.find(name, source)
	}
	if a.screen() == nil {
		return absorb.Entry{}, fmt.Errorf(`name a session, as in "sa %s latest". Run "sa list" to see them`,
			c.Command.Name)
	}
	return a.choose(c.Context, catalog.Filter{Source: source})
}

// subject returns the session that --session or else the first argument names,
// and the other arguments.
func (a *app) subject(c *cli.Context) (absorb.Entry, []string, error) {
	name := c.String("session")
	words := c.Args().Slice()
	if name == "" {
		name = c.Args().First()
		words = c.Args().Tail()
	}
	e, err := a.findOrChoose(c, name)
	return e, words, err
}

// sessionOrSelf returns the session of --session, or else the calling one.
func (a *app) sessionOrSelf(c *cli.Context) (absorb.Entry, error) {
	if c.IsSet("session") {
		return a.findOrChoose(c, c.String("session"))
	}
	source, err := a.sourceOf(c.String("source"))
	if err != nil {
		return absorb.Entry{}, err
	}
	return a.withAlias(a.lib.Catalog.SelfOrHere(a.path(c, "cwd"), source))
}
