package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/cmd/session-absorb/internal/term"
	"session-absorb/handoff"
)

func (a *app) launchCommand() *cli.Command {
	return &cli.Command{
		Name: "launch", Aliases: []string{"fork"}, Usage: "open a new terminal with a session's context", ArgsUsage: "SESSION [QUESTION]",
		Description: example("sa launch TMS01", `sa launch TMS01 --target codex --question "review the fix"`),
		Flags:       subjectFlags(launchFlags()...),
		Action:      a.onSubject(a.launch),
	}
}

func launchFlags() []cli.Flag {
	return append(briefFlags(),
		textFlag("target", "open this `CLI`, rather than the session's own"),
		presetFlag("mode", "auto", "`HOW` the context gets there: native (the CLI's own fork), brief, or auto (native in the same CLI)"),
	)
}

func (a *app) launch(c *cli.Context, e absorb.Entry, words []string) error {
	options, err := a.briefOptions(c, words)
	if err != nil {
		return err
	}
	mode, err := oneOf(c, "mode", "auto", "native", "brief")
	if err != nil {
		return err
	}
	target, err := a.sourceOf(c.String("target"))
	if err != nil {
		return err
	}
	target = cmp.Or(target, e.Source)
	if target == e.Source && mode != "brief" {
		plan, err := a.lib.ForkPlan(e, options.Question)
		if err != nil {
			return err
		}
		return a.openBeside(c, plan)
	}
	if mode == "native" {
		return fmt.Errorf(`only %s can fork its own session. Use --mode brief, or "sa transfer" for the whole history`, a.lib.CLI(e.Source).Name)
	}
	options.Workspace = cmp.Or(options.Workspace, e.Cwd)
	dir := e.Cwd
	if absorb.RequireFolder(dir) != nil {
		dir = options.Workspace
	}
	if _, err := a.lib.StartPlan(target, dir, ""); err != nil { // before anything is written
		return err
	}
	brief, err := handoff.WriteBrief(c.Context, a.lib, e, options)
	if err != nil {
		return err
	}
	plan, err := a.lib.StartPlan(target, dir, brief.Prompt())
	if err != nil {
		return err
	}
	o, err := a.tryBeside(c, plan)
	return errors.Join(a.emit(struct {
		opening
		BriefPath string `json:"brief_path"`
	}{o, brief.Path}, func() string { return "Brief: " + term.Path(brief.Path) + "\n" + o.String() }), err)
}
