package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/cmd/session-absorb/internal/term"
	"session-absorb/handoff"
)

func (a *app) launchCommand() *cli.Command {
	return &cli.Command{
		Name:        "launch",
		Aliases:     []string{"fork"},
		Usage:       "open a new terminal with a session's context",
		ArgsUsage:   "SESSION [QUESTION]",
		Description: example("sa launch TMS01", `sa launch TMS01 --to codex --question "review the fix"`),
		Flags:       subjectFlags(launchFlags()...),
		Action:      a.onSubject(a.launchAction),
	}
}

func launchFlags() []cli.Flag {
	return append(briefFlags(),
		textFlag("to", "open this `CLI`, rather than the session's own", "target"),
		presetFlag("mode", "auto",
			"`HOW` the context gets there: native (the CLI's own fork), brief, or auto (native in the same CLI)"),
	)
}

func (a *app) launchAction(c *cli.Context, e absorb.Entry, words []string) error {
	brief, err := a.briefOptions(c, words)
	if err != nil {
		return err
	}
	mode, err := oneOf(c, "mode", handoff.AutoFork, handoff.NativeFork, handoff.BriefFork)
	if err != nil {
		return err
	}
	to, err := a.sourceOf(c.String("to"))
	if err != nil {
		return err
	}
	return a.launch(c.Context, e, handoff.ForkOptions{To: to, Mode: mode, BriefOptions: brief})
}

func (a *app) launch(ctx context.Context, e absorb.Entry, options handoff.ForkOptions) error {
	fork, err := handoff.PrepareFork(ctx, a.lib, e, options)
	if err != nil {
		return err
	}
	opening, openErr := a.lib.OpenBeside(ctx, fork.Plan)
	result := struct {
		absorb.Opening
		BriefPath string `json:"brief_path,omitempty"`
	}{opening, fork.BriefPath}
	err = a.emit(result, func() string {
		if fork.BriefPath == "" {
			return opening.String()
		}
		return "Brief: " + term.Path(fork.BriefPath) + "\n" + opening.String()
	})
	return errors.Join(err, openErr)
}
