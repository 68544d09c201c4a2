package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/launch"
	"session-absorb/absorb/termtext"
	"session-absorb/cmd/session-absorb/internal/term"
)

const defaultListLength = 20

type listOptions struct {
	catalog.Filter
	// Table prints a table rather than a Markdown menu.
	Table bool
}

func (a *app) listCommand() *cli.Command {
	return &cli.Command{
		Name:        "list",
		Aliases:     []string{"ls"},
		Usage:       "list sessions, the last active first",
		ArgsUsage:   "[CLI]",
		Description: example("sa list codex --cwd . --plain"),
		Flags: []cli.Flag{
			sourceFlag(),
			textFlag("query", "only sessions with these `WORDS` in their alias, title, folder or branch"),
			textFlag("cwd", "only sessions of the project around `DIR`, those of its work tree first"),
			countFlag("limit", defaultListLength, "list at most `N`"),
			switchFlag("active-only", "only sessions that are open now"),
			switchFlag("all", "also sessions that another continues, and those that a program ran"),
			switchFlag("plain", "print a table"),
			switchFlag("chat-menu", "print a numbered Markdown menu, as a pipe gets"),
			switchFlag("interactive", "open the picker, as a terminal does"),
			switchFlag("select-only", "open the picker, and only print the session that is chosen"),
			switchFlag("open-terminal", "open the picker in a new terminal"),
			dryRunFlag(),
		},
		Action: a.listAction,
	}
}

func (a *app) listAction(c *cli.Context) error {
	source, err := a.sourceOf(cmp.Or(c.Args().First(), c.String("source")))
	if err = cmp.Or(err, noMore(c, c.Args().Tail())); err != nil {
		return err
	}
	filter := catalog.Filter{
		Source:     source,
		Query:      c.String("query"),
		Cwd:        a.path(c, "cwd"),
		ActiveOnly: c.Bool("active-only"),
		Continued:  c.Bool("all"),
		Automated:  c.Bool("all"),
	}
	if c.IsSet("limit") { // the picker has none by default
		filter.Limit = c.Int("limit")
	}
	wantsText := a.json || c.Bool("plain") || c.Bool("chat-menu")
	switch {
	case c.Bool("open-terminal"):
		return a.openBeside(c.Context, a.pickerPlan(filter))
	case c.Bool("select-only"):
		e, err := a.choose(c.Context, filter)
		if err != nil {
			return err
		}
		return a.emit(e, func() string { return e.Name() + "\n" })
	case c.Bool("interactive"), !wantsText && a.interactive() && a.screen() != nil:
		return a.browse(c.Context, filter)
	}
	isTable := c.Bool("plain") || term.IsTerminal(a.stdout) && !c.Bool("chat-menu")
	return a.list(listOptions{Filter: filter, Table: isTable})
}

func (a *app) list(options listOptions) error {
	filter := options.Filter
	filter.Limit = cmp.Or(filter.Limit, defaultListLength)
	entries := a.lib.Catalog.AssignAliases(a.lib.Catalog.List(filter))
	if len(entries) == 0 {
		return a.nothing("%s", a.whyNoneIsListed(filter))
	}
	snapshot := a.lib.Catalog.SaveMenu(entries)
	return a.emit(entries, func() string {
		if options.Table {
			return a.table(entries)
		}
		return a.menu(entries, snapshot)
	})
}

func (a *app) whyNoneIsListed(filter catalog.Filter) string {
	filter.Automated = true
	switch {
	case len(a.lib.Catalog.List(filter)) > 0:
		return `only sessions that a program ran were found. Add --all to list them`
	case filter.Source != "" || filter.Query != "" || filter.Cwd != "" || filter.ActiveOnly:
		return `no session fits. Run "sa list" to see them all`
	}
	return `no session was found. Run "sa doctor" to see where sessions are looked for`
}

// pickerPlan runs this program again, for a picker with the same filter.
func (a *app) pickerPlan(filter catalog.Filter) launch.Plan {
	argv := []string{cmp.Or(a.env.Executable, "sa"), "list", "--interactive"}
	for _, flag := range [][2]string{{"source", string(filter.Source)}, {"query", filter.Query}, {"cwd", filter.Cwd}} {
		if flag[1] != "" {
			argv = append(argv, "--"+flag[0]+"="+flag[1])
		}
	}
	if filter.ActiveOnly {
		argv = append(argv, "--active-only")
	}
	if filter.Continued {
		argv = append(argv, "--all")
	}
	return launch.Plan{Argv: argv, Dir: a.env.Dir, Title: "sessions", Unset: a.lib.SessionVars()}
}

func (a *app) table(entries []absorb.Entry) string {
	style := a.style()
	rows := [][]string{{"#", "SESSION", "STATE", "ACTIVE", "FOLDER", "TITLE"}}
	for i := range rows[0] {
		rows[0][i] = style.Faint(rows[0][i])
	}
	for i, e := range entries {
		rows = append(rows, []string{
			fmt.Sprint(i + 1),
			a.cue(e.Source, e.Name()),
			e.Condition(),
			termtext.Age(e.UpdatedAt, a.env.Now()),
			style.Faint(term.TruncateLeft(a.lib.Folder(e.Cwd), 28)),
			ansi.Truncate(e.Title, 56, "…") + style.Bold(marks(e)),
		})
	}
	return term.Table(rows)
}

func (a *app) menu(entries []absorb.Entry, snapshot int64) string {
	var text strings.Builder
	style := a.style()
	for i, e := range entries {
		cli := a.lib.CLI(e.Source)
		fmt.Fprintf(&text, "%d. %s %s %s — %s, %s, %s%s\n",
			i+1, cli.Emoji, style.Cue(cli, "**"+e.Name()+"**"), termtext.Clip(e.Title, 80),
			a.lib.Folder(e.Cwd), termtext.Age(e.UpdatedAt, a.env.Now()), e.Condition(), marks(e))
	}
	if snapshot > 0 {
		fmt.Fprintf(&text, "\nChoose by number or alias, as in `%s`. This is snapshot %d.\n",
			a.asTyped("digest 1"), snapshot)
	} else {
		fmt.Fprintf(&text, "\nThis menu was not saved, so choose by name and not by number, as in `%s`.\n",
			a.asTyped("digest "+entries[0].Name()))
	}
	return text.String()
}
