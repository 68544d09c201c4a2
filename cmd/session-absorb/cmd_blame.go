package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
	"session-absorb/absorb/termtext"
)

func (a *app) blameCommand() *cli.Command {
	return &cli.Command{
		Name: "blame", Usage: "list the sessions that changed a file, and the request behind each change", ArgsUsage: "FILE",
		Description: example("sa blame worker/send.go"),
		Flags:       []cli.Flag{countFlag("limit", 20, "at most `N` changes")},
		Action:      a.blame,
	}
}

func (a *app) blame(c *cli.Context) error {
	if c.NArg() == 0 {
		return errors.New(`name a file, as in "sa blame worker/send.go"`)
	}
	if err := noMore(c, c.Args().Tail()); err != nil {
		return err
	}
	all, err := a.lib.Blame(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	path := host.Real(a.env.Abs(c.Args().First()))
	if len(all) == 0 {
		return a.nothing(`no session changed %s. "sa search" with its name finds those that mention it`, a.env.Tilde(path))
	}
	shown := all[:min(len(all), c.Int("limit"))]
	if len(shown) < len(all) {
		defer a.say("%s left out. Raise --limit to see more.", termtext.Count(len(all)-len(shown), "earlier change"))
	}
	return a.emit(shown, func() string {
		var page strings.Builder
		page.WriteString(a.quoteNotice())
		for _, b := range shown {
			page.WriteString(a.turnHeading(b.Source, b.Name(), b.Title, b.Time, b.Turn, a.deed(b, path)) + "\n")
			for _, prompt := range []string{b.Following, b.Request} {
				if prompt != "" {
					page.WriteString("  > " + prompt + "\n")
				}
			}
			turns := fmt.Sprint(max(b.Turn, 1))
			if b.RequestTurn > 0 && b.RequestTurn < b.Turn {
				turns = fmt.Sprintf("%d-%d", b.RequestTurn, b.Turn)
			}
			fmt.Fprintf(&page, "  %s\n\n", a.style().Faint("sa show "+b.Name()+" --turn "+turns))
		}
		return strings.TrimSuffix(page.String(), "\n")
	})
}

// deed says what a request did to the file, naming any other path than the one asked about.
func (a *app) deed(b absorb.Blamed, asked string) string {
	deed := string(b.Operation)
	if b.From != "" {
		deed += " " + a.env.Tilde(b.From) + " to"
	}
	if b.From != "" || host.Real(b.Path) != asked {
		deed += " " + a.env.Tilde(b.Path)
	}
	if b.Edits > 1 {
		deed += ", " + termtext.Count(b.Edits, "edit")
	}
	switch {
	case b.ByUser:
		deed += ", by the user's own command"
	case b.Rewound:
		deed += ", in turns that were rewound"
	}
	return deed
}
