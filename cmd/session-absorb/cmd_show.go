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

// How many bytes of each tool's input and output are shown, in one turn and in many.
const (
	toolTextAlone = 20_000
	toolText      = 1_000
)

func (a *app) showCommand() *cli.Command {
	return &cli.Command{
		Name: "show", Usage: "print a session's details, or its turns", ArgsUsage: "SESSION",
		Description: example("sa show TMS01", "sa show TMS01 --turn 12-20"),
		Flags:       subjectFlags(showFlags()...),
		Action:      a.onSubject(a.show),
	}
}

func showFlags() []cli.Flag {
	return []cli.Flag{textFlag("turn", "print these `TURNS`: N, N-M or all")}
}

func (a *app) show(c *cli.Context, e absorb.Entry, words []string) error {
	if err := noMore(c, words); err != nil {
		return err
	}
	shown := struct {
		Session absorb.Entry  `json:"session"`
		Turns   []absorb.Turn `json:"turns"`
	}{e, []absorb.Turn{}}
	if c.IsSet("turn") {
		s, err := a.lib.ReadTurns(e)
		if err != nil {
			return err
		}
		turns, err := absorb.TurnRange(s.Turns, c.String("turn"))
		limit := toolText
		if len(turns) == 1 {
			limit = toolTextAlone
		}
		for i := range turns {
			shown.Turns = append(shown.Turns, a.lib.Present(&turns[i], limit))
		}
		if err = cmp.Or(err, s.Close()); err != nil {
			return err
		}
	}
	return a.emit(shown, func() string {
		var page strings.Builder
		page.WriteString(a.details(e))
		if len(shown.Turns) > 0 {
			page.WriteString(session.QuoteNotice + "\n")
		}
		for _, turn := range shown.Turns {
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
	if e.ParentID != "" {
		row("Parent", cmp.Or(a.lib.Alias(session.Key{Source: e.Source, ID: e.ParentID}), e.ParentID))
	}
	if e.Origin != nil {
		row("Transferred from", a.lib.CLI(e.Origin.Source).Name+" "+e.Origin.Name())
	}
	row("Transcript", a.env.Tilde(e.Path))
	return "# " + e.Title + " (" + cli.Glyph + " " + e.Name() + ")" + marks(e) + "\n" + term.Table(rows)
}
