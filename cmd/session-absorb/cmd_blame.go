package main

import (
	"context"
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
		Name:        "blame",
		Usage:       "list the sessions that changed a file, and the request behind each change",
		ArgsUsage:   "FILE",
		Description: example("sa blame worker/send.go"),
		Flags:       []cli.Flag{countFlag("limit", 20, "at most `N` changes")},
		Action: func(c *cli.Context) error {
			if c.NArg() == 0 {
				return errors.New(`name a file, as in "sa blame worker/send.go"`)
			}
			if err := noMore(c, c.Args().Tail()); err != nil {
				return err
			}
			return a.blame(c.Context, c.Args().First(), c.Int("limit"))
		},
	}
}

func (a *app) blame(ctx context.Context, file string, limit int) error {
	all, err := a.lib.Blame(ctx, file)
	if err != nil {
		return err
	}
	path := host.Real(a.env.Abs(file))
	if len(all) == 0 {
		return a.nothing(`no session changed %s. "sa search" with its name finds those that mention it`,
			a.env.Tilde(path))
	}
	shown := all[:min(len(all), limit)]
	if len(shown) < len(all) {
		defer a.say("%s left out. Raise --limit to see more.", termtext.Count(len(all)-len(shown), "earlier change"))
	}
	return a.emit(shown, func() string {
		paragraphs := make([]string, len(shown))
		for i, b := range shown {
			paragraphs[i] = a.blameParagraph(b, path)
		}
		return a.quoteNotice() + strings.Join(paragraphs, "\n")
	})
}

func (a *app) blameParagraph(b absorb.Blamed, asked string) string {
	text := a.turnHeading(b.Source, b.Name(), b.Title, b.Time, b.Turn, a.changeSummary(b, asked)) + "\n"
	for _, prompt := range []string{b.Following, b.Request} {
		if prompt != "" {
			text += "  > " + prompt + "\n"
		}
	}
	turns := fmt.Sprint(max(b.Turn, 1))
	if b.RequestTurn > 0 && b.RequestTurn < b.Turn {
		turns = fmt.Sprintf("%d-%d", b.RequestTurn, b.Turn)
	}
	return text + "  " + a.style().Faint("sa show "+b.Name()+" --turn "+turns) + "\n"
}

// changeSummary says what a request did to the file, naming any other path than the one asked about.
func (a *app) changeSummary(b absorb.Blamed, asked string) string {
	summary := string(b.Operation)
	if b.From != "" {
		summary += " " + a.env.Tilde(b.From) + " to"
	}
	if b.From != "" || host.Real(b.Path) != asked {
		summary += " " + a.env.Tilde(b.Path)
	}
	if b.Edits > 1 {
		summary += ", " + termtext.Count(b.Edits, "edit")
	}
	switch {
	case b.ByUser:
		summary += ", by the user's own command"
	case b.Attempted:
		summary += ", " + attemptedNote
	case b.Rewound:
		summary += ", in turns that were rewound"
	}
	return summary
}
