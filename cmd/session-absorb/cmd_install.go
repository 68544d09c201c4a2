package main

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/session"
	"session-absorb/skills"
)

const sessionsAfterInstall = 5

func (a *app) installCommand() *cli.Command {
	return &cli.Command{
		Name: "install", Usage: "put sa in ~/.local/bin, and the skills and hooks in each CLI", ArgsUsage: "[CLI...]",
		Description: example("session-absorb install", "sa install codex --mcp --dry-run"),
		Flags: []cli.Flag{
			switchFlag("force", "also replace skills that you edited, after backing them up"),
			switchFlag("mcp", "also register the MCP server"),
			switchFlag("plugin", "also add the OpenCode plugin, which can hang an offline start"),
			switchFlag("keep-history", "stop the CLIs from deleting sessions after 30 days; a terminal asks"),
			dryRunFlag(),
		},
		Action: a.installAction,
	}
}

func (a *app) installAction(c *cli.Context) error {
	options := setupOptions(c)
	if !c.IsSet("keep-history") && a.interactive() && !a.json && !a.lib.DryRun() {
		options.KeepHistory = a.askToKeepHistory(skills.LosingHistory(a.lib, options))
	}
	report, err := skills.Install(a.lib, options)
	if err != nil {
		return err
	}
	return a.emitReport(report, a.firstSteps)
}

func (a *app) askToKeepHistory(clis []string) bool {
	if len(clis) == 0 {
		return false
	}
	fmt.Fprintf(a.stdout, "Sessions of %s are deleted after 30 days, and search and blame then lose them.\n"+
		"Change that setting to keep them? [y/N] ", strings.Join(clis, " and "))
	answer, _ := bufio.NewReader(a.stdin).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

// firstSteps shows the user their own newest sessions, and one thing to try.
func (a *app) firstSteps() string {
	entries := a.lib.Catalog.AssignAliases(a.lib.Catalog.List(catalog.Filter{Limit: sessionsAfterInstall}))
	if len(entries) == 0 {
		return `Installed. Once you have worked in one session, type "/absorb here" in another ($absorb in Codex).`
	}
	a.lib.Catalog.SaveMenu(entries)
	return fmt.Sprintf("Installed. Your newest sessions:\n\n%s\n"+
		`Try it: open a new session in any CLI and type "/absorb %s" ($absorb in Codex). `+
		"It will know where that work stands.", a.table(entries), entries[0].Name())
}

func setupOptions(c *cli.Context) skills.Options {
	options := skills.Options{
		Force: c.Bool("force"), MCP: c.Bool("mcp"), Plugin: c.Bool("plugin"), Purge: c.Bool("purge"),
		KeepHistory: c.Bool("keep-history"),
	}
	for _, name := range c.Args().Slice() {
		options.Sources = append(options.Sources, session.Source(name))
	}
	return options
}
