package main

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/digest"
)

type digestOptions struct {
	absorb.DigestOptions
	// Several makes the JSON an array, however many digests there turn out to be.
	Several bool
}

func (a *app) digestCommand() *cli.Command {
	return &cli.Command{
		Name:        "digest",
		Usage:       "say where a session stands: goal, rules, changes, checks and open work",
		ArgsUsage:   "SESSION...",
		Description: example("sa digest TMS01", "sa digest TMS01 TMS02 --new"),
		Flags:       subjectFlags(digestFlags()...),
		Action: a.onSubject(func(c *cli.Context, first absorb.Entry, others []string) error {
			entries := []absorb.Entry{first}
			for _, name := range others {
				e, err := a.findOrChoose(c, name)
				if err != nil {
					return err
				}
				if !slices.ContainsFunc(entries, func(known absorb.Entry) bool { return known.Key == e.Key }) {
					entries = append(entries, e)
				}
			}
			options := digestOptionsFrom(c)
			options.Several = len(others) > 0
			return a.digest(c.Context, entries, options)
		}),
	}
}

func digestFlags() []cli.Flag {
	return []cli.Flag{
		countFlag("budget", digest.DefaultBudget, "print at most `N` characters"),
		switchFlag("new", "only what has happened since you last absorbed it"),
	}
}

func digestOptionsFrom(c *cli.Context) digestOptions {
	return digestOptions{DigestOptions: absorb.DigestOptions{Budget: c.Int("budget"), New: c.Bool("new")}}
}

func (a *app) digestAction(c *cli.Context, e absorb.Entry, words []string) error {
	if err := noMore(c, words); err != nil {
		return err
	}
	return a.digest(c.Context, []absorb.Entry{e}, digestOptionsFrom(c))
}

func (a *app) digest(ctx context.Context, entries []absorb.Entry, options digestOptions) error {
	digests, err := a.lib.Absorb(ctx, entries, options.DigestOptions)
	if err != nil {
		return err
	}
	var value any = digests[0]
	if options.Several {
		value = digests
	}
	return a.emit(value, func() string {
		pages := make([]string, len(digests))
		for i, d := range digests {
			pages[i] = a.highlight(d.Session, d.Markdown())
		}
		return strings.Join(pages, "\n")
	})
}
