package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/launch"
	"session-absorb/absorb/termtext"
	"session-absorb/cmd/session-absorb/internal/term"
)

func (a *app) listCommand() *cli.Command {
	return &cli.Command{
		Name: "list", Aliases: []string{"ls"}, Usage: "list sessions, the last active first", ArgsUsage: "[CLI]",
		Description: example("sa list codex --cwd . --plain"),
		Flags: []cli.Flag{
			sourceFlag(),
			textFlag("query", "only sessions with these `WORDS` in their alias, title, folder or branch"),
			textFlag("cwd", "only sessions of the project around `DIR`"),
			countFlag("limit", 20, "list at most `N`"),
			switchFlag("active-only", "only sessions that are open now"),
			switchFlag("plain", "print a table"),
			switchFlag("chat-menu", "print a numbered Markdown menu, as a pipe gets"),
			switchFlag("interactive", "open the picker, as a terminal does"),
			switchFlag("select-only", "open the picker, and only print the session that is chosen"),
			switchFlag("open-terminal", "open the picker in a new terminal"),
			dryRunFlag(),
		},
		Action: a.list,
	}
}

func (a *app) list(c *cli.Context) error {
	source, err := a.sourceOf(cmp.Or(c.Args().First(), c.String("source")))
	if err = cmp.Or(err, noMore(c, c.Args().Tail())); err != nil {
		return err
	}
	filter := absorb.Filter{Source: source, Query: c.String("query"), Cwd: a.path(c, "cwd"), ActiveOnly: c.Bool("active-only"), Limit: c.Int("limit")}
	if c.Bool("open-terminal") {
		return a.openBeside(c, a.pickerPlan(filter))
	}
	if c.Bool("interactive") || c.Bool("select-only") || a.interactive() && a.screen() != nil && !a.json && !c.Bool("plain") && !c.Bool("chat-menu") {
		return a.browse(c, filter)
	}
	entries := a.lib.List(filter)
	switch {
	case len(entries) == 0 && filter != absorb.Filter{Limit: filter.Limit}:
		return a.nothing(`no session fits. Run "sa list" to see them all`)
	case len(entries) == 0:
		return a.nothing(`no session was found. Run "sa doctor" to see where sessions are looked for`)
	}
	snapshot := a.lib.SaveMenu(entries)
	return a.emit(entries, func() string {
		if c.Bool("plain") || term.IsTerminal(a.stdout) && !c.Bool("chat-menu") {
			return a.table(entries)
		}
		return a.menu(entries, snapshot)
	})
}

func (a *app) pickerPlan(filter absorb.Filter) launch.Plan {
	argv := []string{cmp.Or(a.env.Executable, "sa"), "list", "--interactive"}
	for _, flag := range []string{"--source=" + string(filter.Source), "--query=" + filter.Query, "--cwd=" + filter.Cwd} {
		if !strings.HasSuffix(flag, "=") {
			argv = append(argv, flag)
		}
	}
	if filter.ActiveOnly {
		argv = append(argv, "--active-only")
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
		cli := a.lib.CLI(e.Source)
		rows = append(rows, []string{
			fmt.Sprint(i + 1), style.Cue(cli, cli.Glyph+" "+e.Name()), e.Condition(), termtext.Age(e.UpdatedAt, a.env.Now()),
			style.Faint(term.TruncateLeft(a.lib.Folder(e.Cwd), 28)), ansi.Truncate(e.Title, 56, "…") + style.Bold(marks(e)),
		})
	}
	return term.Table(rows)
}

func (a *app) menu(entries []absorb.Entry, snapshot int64) string {
	var text strings.Builder
	style := a.style()
	for i, e := range entries {
		cli := a.lib.CLI(e.Source)
		fmt.Fprintf(&text, "%d. %s %s %s — %s, %s, %s%s\n", i+1, cli.Emoji, style.Cue(cli, "**"+e.Name()+"**"), termtext.Clip(e.Title, 80),
			a.lib.Folder(e.Cwd), termtext.Age(e.UpdatedAt, a.env.Now()), e.Condition(), marks(e))
	}
	if snapshot > 0 {
		fmt.Fprintf(&text, "\nChoose by number or alias, as in `sa digest 1`. This is snapshot %d.\n", snapshot)
	} else { // a number would be looked up in an older menu
		fmt.Fprintf(&text, "\nThis menu was not saved, so choose by name and not by number, as in `sa digest %s`.\n", entries[0].Name())
	}
	return text.String()
}

func marks(e absorb.Entry) string {
	var text string
	if e.Origin != nil {
		text += " (from " + termtext.Line(e.Origin.Name(), 40) + ")"
	}
	if e.Archived {
		text += " (archived)"
	}
	if e.IsCurrent {
		text += " *self*"
	}
	return text
}
