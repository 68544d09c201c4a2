package main

import (
	"bufio"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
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

// emitReport fails if any step did. success gives the closing lines for when something changed.
func (a *app) emitReport(report skills.Report, success func() string) error {
	failures := report.Count(skills.Failed)
	closing := func() string {
		switch {
		case a.lib.DryRun():
			return "This was a dry run: nothing was changed."
		case failures > 0:
			return ""
		case report.Count(skills.Added, skills.Updated, skills.Removed) == 0:
			return "Nothing needed changing."
		}
		return success()
	}
	err := a.emit(report, func() string { return strings.TrimSpace(a.reportPage(report)+"\n"+closing()) + "\n" })
	if err != nil || failures == 0 {
		return err
	}
	return fmt.Errorf("%s failed, and the rest went ahead", termtext.Count(failures, "step"))
}

func (a *app) reportPage(report skills.Report) string {
	var page strings.Builder
	var heading string
	for _, group := range groupChanges(report.Changes) {
		first := group[0]
		if headingOf(first.CLI) != heading {
			heading = headingOf(first.CLI)
			fmt.Fprintln(&page, a.style().Bold(heading))
		}
		fmt.Fprintf(&page, "  %-7s  %s: %s\n", first.Action, first.What, a.paths(group))
		if first.Note != "" {
			fmt.Fprintf(&page, "           %s\n", a.lib.Clean(first.Note))
		}
	}
	if len(report.Skipped) > 0 {
		fmt.Fprintf(&page, "Not on this machine, so skipped: %s\n", strings.Join(report.Skipped, ", "))
	}
	for _, problem := range report.ToDo {
		fmt.Fprintf(&page, "\n%s %s.\n  %s\n", a.style().Bold("To do:"), problem.Cause, problem.Fix)
	}
	return page.String()
}

// groupChanges joins neighbours that differ only in their paths, and drops what is unchanged.
func groupChanges(changes []skills.Change) [][]skills.Change {
	var groups [][]skills.Change
	var previous skills.Change
	for _, change := range changes {
		previous.Path = change.Path
		switch {
		case change.Action == skills.Unchanged:
			continue
		case change == previous && change.Note == "":
			groups[len(groups)-1] = append(groups[len(groups)-1], change)
		default:
			groups = append(groups, []skills.Change{change})
		}
		previous = change
	}
	return groups
}

func headingOf(cli string) string {
	if cli == "" {
		return "session-absorb"
	}
	return cli
}

// paths writes the paths of changes as a shell would expand them: "~/a/{b,c}/d".
func (a *app) paths(changes []skills.Change) string {
	const separator = string(filepath.Separator)
	parts := strings.Split(a.env.Tilde(changes[0].Path), separator)
	varying := -1 // the index of the one part that differs
	var whole, names []string
	for _, change := range changes {
		whole = append(whole, a.env.Tilde(change.Path))
	}
	for _, path := range whole[1:] {
		others := strings.Split(path, separator)
		for i := range parts {
			if len(others) != len(parts) || others[i] != parts[i] && varying >= 0 && varying != i {
				return strings.Join(whole, ", ")
			}
			if others[i] != parts[i] {
				varying = i
				names = append(names, others[i])
			}
		}
	}
	if varying >= 0 {
		parts[varying] = "{" + parts[varying] + "," + strings.Join(names, ",") + "}"
	}
	return strings.Join(parts, separator)
}
