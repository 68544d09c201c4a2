package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/digest"
)

func (a *app) digestCommand() *cli.Command {
	return &cli.Command{
		Name: "digest", Usage: "say where a session stands: goal, rules, changes, checks and open work", ArgsUsage: "SESSION...",
		Description: example("sa digest TMS01", "sa digest TMS01 TMS02 --new"),
		Flags:       subjectFlags(digestFlags()...),
		Action: func(c *cli.Context) error {
			first, names, err := a.subject(c)
			if err != nil {
				return err
			}
			entries := []absorb.Entry{first}
			for _, name := range names {
				e, err := a.find(c, name)
				if err != nil {
					return err
				}
				if !slices.ContainsFunc(entries, func(known absorb.Entry) bool { return known.Key == e.Key }) {
					entries = append(entries, e)
				}
			}
			return a.digestAll(c, entries, len(names) > 0)
		},
	}
}

func digestFlags() []cli.Flag {
	return []cli.Flag{
		countFlag("budget", digest.DefaultBudget, "print at most `N` characters"),
		switchFlag("new", "only what has happened since you last absorbed it"),
	}
}

func (a *app) digestOne(c *cli.Context, e absorb.Entry, words []string) error {
	if err := noMore(c, words); err != nil {
		return err
	}
	return a.digestAll(c, []absorb.Entry{e}, false)
}

// digestAll prints digests. The JSON is an array if several were asked for.
func (a *app) digestAll(c *cli.Context, entries []absorb.Entry, several bool) error {
	digests, err := a.lib.Digests(c.Context, entries, absorb.DigestOptions{Budget: c.Int("budget"), New: c.Bool("new")})
	if err != nil {
		return err
	}
	var value any = digests[0]
	if several {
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

// highlight colours the headings of a page about a session.
func (a *app) highlight(e absorb.Entry, page string) string {
	style := a.style()
	if !style.Coloured() {
		return page
	}
	lines := strings.Split(page, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "# ") {
			lines[i] = style.Cue(a.lib.CLI(e.Source), line)
		} else if strings.HasPrefix(line, "## ") {
			lines[i] = style.Bold(line)
		}
	}
	return strings.Join(lines, "\n")
}
