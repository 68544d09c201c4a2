package main

import (
	"github.com/urfave/cli/v2"

	"session-absorb/skills"
)

func (a *app) uninstallCommand() *cli.Command {
	return &cli.Command{
		Name: "uninstall", Usage: "take out what install put in, and keep your aliases and handoffs",
		ArgsUsage:   "[CLI...]",
		Description: example("sa uninstall", "sa uninstall gemini"),
		Flags: []cli.Flag{
			switchFlag("force", "also remove skills that you edited, after backing them up"),
			switchFlag("purge", "also delete your aliases and handoffs"),
			switchFlag("mcp", "remove only the MCP server"),
			dryRunFlag(),
		},
		Action: func(c *cli.Context) error {
			report, err := skills.Uninstall(a.lib, setupOptions(c))
			if err != nil {
				return err
			}
			return a.emitReport(report, func() string { return "Uninstalled. Restart any session that is still open." })
		},
	}
}
