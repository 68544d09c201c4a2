package main

import (
	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
)

func (a *app) exportCommand() *cli.Command {
	return &cli.Command{
		Name:        "export",
		Usage:       `print a session as JSON Lines, for "transfer --file" on another machine`,
		ArgsUsage:   "SESSION",
		Description: example("sa export TMS01 > tms01.jsonl"),
		Flags:       subjectFlags(),
		Action: a.onSubject(func(c *cli.Context, e absorb.Entry, words []string) error {
			if err := noMore(c, words); err != nil {
				return err
			}
			return a.lib.Export(a.stdout, e)
		}),
	}
}
