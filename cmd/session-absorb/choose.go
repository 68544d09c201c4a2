package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
)

// choose is called where a command needs a session and was given none.
func (a *app) choose(c *cli.Context, _ session.Source) (absorb.Entry, error) {
	return absorb.Entry{}, fmt.Errorf(`name a session, as in "sa %s latest". Run "sa list" to see them`, c.Command.Name)
}
