package main

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/cmd/session-absorb/internal/term"
	"session-absorb/handoff"
)

func (a *app) briefCommand() *cli.Command {
	return &cli.Command{
		Name:        "brief",
		Usage:       "save a session's digest and excerpts as a Markdown page",
		ArgsUsage:   "SESSION [QUESTION]",
		Description: example(`sa brief TMS01 --question "how are retries handled?"`),
		Flags:       subjectFlags(briefFlags()...),
		Action:      a.onSubject(a.briefAction),
	}
}

func briefFlags() []cli.Flag {
	return []cli.Flag{
		textFlag("question", "a `QUESTION` for the receiver, which also chooses the excerpts"),
		countFlag("limit", handoff.DefaultExcerpts, "at most `N` excerpts"),
		workspaceFlag(),
		dryRunFlag(),
	}
}

func (a *app) briefOptions(c *cli.Context, words []string) (handoff.BriefOptions, error) {
	text, err := question(c, words)
	return handoff.BriefOptions{Question: text, Excerpts: c.Int("limit"), Workspace: a.path(c, "workspace")}, err
}

func (a *app) briefAction(c *cli.Context, e absorb.Entry, words []string) error {
	options, err := a.briefOptions(c, words)
	if err != nil {
		return err
	}
	return a.brief(c.Context, e, options)
}

func (a *app) brief(ctx context.Context, e absorb.Entry, options handoff.BriefOptions) error {
	options.Workspace = cmp.Or(options.Workspace, a.env.Dir)
	brief, err := handoff.WriteBrief(ctx, a.lib, e, options)
	if err != nil {
		return err
	}
	return a.emit(brief, func() string {
		if a.lib.DryRun() {
			return brief.Text
		}
		return term.Path(brief.Path) + "\n"
	})
}
