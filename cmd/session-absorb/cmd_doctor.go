package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/termtext"
	"session-absorb/hooks"
	"session-absorb/skills"
)

func (a *app) doctorCommand() *cli.Command {
	return &cli.Command{
		Name: "doctor", Usage: "check the installation, and say how to fix what is wrong", ArgsUsage: "[CLI...]",
		Description: example("sa doctor"),
		Flags:       []cli.Flag{switchFlag("mcp", "also expect the MCP server to be registered")},
		Action: func(c *cli.Context) error {
			options := a.options(c)
			options.DryRun = true
			lib := absorb.Open(a.env, options)
			defer lib.Close()
			checks, err := skills.Diagnose(lib, setupOptions(c))
			if err != nil {
				return err
			}
			if err := hooks.CheckQuiet(a.env); err != nil {
				quiet := skills.Check{Name: "notices", Detail: lib.Clean(err.Error()), Fix: "Correct that variable"}
				checks = slices.Insert(checks, 0, quiet)
			}
			faults := 0
			for _, check := range checks {
				if !check.OK {
					faults++
				}
			}
			if err := a.emit(checks, func() string { return a.doctorPage(checks) }); err != nil || faults == 0 {
				return err
			}
			return fmt.Errorf("found %s", termtext.Count(faults, "problem"))
		},
	}
}

func (a *app) doctorPage(checks []skills.Check) string {
	var page strings.Builder
	for i, check := range checks {
		if i == 0 || check.CLI != checks[i-1].CLI {
			fmt.Fprintln(&page, a.style().Bold(headingOf(check.CLI)))
		}
		verdict := "ok  "
		if !check.OK {
			verdict = a.style().Bold("FAIL")
		} else if check.Fix != "" {
			verdict = "note"
		}
		fmt.Fprintf(&page, "  %s  %s: %s\n", verdict, check.Name, check.Detail)
		if check.Fix != "" {
			fmt.Fprintf(&page, "        Fix: %s\n", check.Fix)
		}
	}
	if fault := hooks.LastFault(a.env); fault != "" {
		fmt.Fprintf(&page, "\nThe last fault of a hook, from %s:\n  %s\n", a.env.Tilde(hooks.LogPath(a.env)), fault)
	}
	return page.String()
}
