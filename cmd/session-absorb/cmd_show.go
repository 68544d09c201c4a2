package main

import (
	"cmp"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/cmd/session-absorb/internal/term"
)

func (a *app) showCommand() *cli.Command {
	return &cli.Command{
		Name:        "show",
		Usage:       "print a session's details, or its turns",
		ArgsUsage:   "SESSION",
		Description: example("sa show TMS01", "sa show TMS01 --turn 12-20"),
		Flags:       subjectFlags(showFlags()...),
		Action:      a.onSubject(a.showAction),
	}
}

func showFlags() []cli.Flag {
	return []cli.Flag{textFlag("turn", "print these `TURNS`: N, N-M or all")}
}

func (a *app) showAction(c *cli.Context, e absorb.Entry, words []string) error {
	if err := noMore(c, words); err != nil {
		return err
	}
	return a.show(e, c.String("turn"))
}

// show prints a session's details, and the turns in turnRange unless that is empty.
func (a *app) show(e absorb.Entry, turnRange string) error {
	turns := []absorb.Turn{}
	if turnRange != "" {
		var err error
		if turns, err = a.lib.Show(e, turnRange); err != nil {
			return err
		}
	}
	result := struct {
		Session absorb.Entry  `json:"session"`
		Turns   []absorb.Turn `json:"turns"`
	}{e, turns}
	return a.emit(result, func() string {
		var page strings.Builder
		page.WriteString(a.details(e))
		if len(turns) > 0 {
			page.WriteString(session.QuoteNotice + "\n")
		}
		for _, turn := range turns {
			page.WriteString("\n" + turn.Markdown())
		}
		return a.highlight(e, page.String())
	})
}

func (a *app) details(e absorb.Entry) string {
	cli := a.lib.CLI(e.Source)
	var rows [][]string
	row := func(name, value string) {
		if value != "" {
			rows = append(rows, []string{name, a.lib.Line(value, 1000)})
		}
	}
	row("CLI", cli.Name)
	row("Id", e.ID)
	row("Folder", a.env.Tilde(e.Cwd))
	row("Branch", e.Branch)
	row("Model", e.Model)
	row("Started", e.CreatedAt.UTC().Format(time.RFC3339))
	row("Last active", e.UpdatedAt.UTC().Format(time.RFC3339)+", "+termtext.Age(e.UpdatedAt, a.env.Now()))
	row("State", e.Condition())
	row("Limit", e.Resets(a.env.Now()))
	if e.ParentID != "" {
		row("Parent", cmp.Or(a.lib.Catalog.Alias(session.Key{Source: e.Source, ID: e.ParentID}), e.ParentID))
	}
	if e.Origin != nil {
		row("Transferred from", a.lib.CLI(e.Origin.Source).Name+" "+e.Origin.Name())
	}
	row("Transcript", a.env.Tilde(e.Path))
	return "# " + e.Title + " (" + cli.Glyph + " " + e.Name() + ")" + marks(e) + "\n" + term.Table(rows)
}
