package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/cmd/session-absorb/internal/term"
	"session-absorb/rank"
)

func (a *app) searchCommand() *cli.Command {
	return &cli.Command{
		Name: "search", Usage: "find turns in all sessions", ArgsUsage: "QUERY",
		Description: example(`sa search why does the lease expire`, `sa search '"connection reset by peer"' --cwd . --since 2w`),
		Flags: []cli.Flag{
			textFlag("cwd", "only sessions of `DIR`'s project"),
			sourceFlag(),
			textFlag("since", "only turns since `WHEN`: 36h, 7d, 2w, 2026-03-08 or yesterday"),
			countFlag("limit", absorb.DefaultHits, "at most `N` hits"),
		},
		Action: a.search,
	}
}

func (a *app) search(c *cli.Context) (err error) {
	options := absorb.SearchOptions{Cwd: a.path(c, "cwd"), Limit: c.Int("limit")}
	if options.Source, err = a.sourceOf(c.String("source")); err != nil {
		return err
	}
	if c.IsSet("since") {
		if options.Since, err = rank.Since(c.String("since"), a.env.Now()); err != nil {
			return fmt.Errorf("--since: %w", err)
		}
	}
	if term.IsTerminal(a.stderr) {
		options.Building = func() {
			a.say(`Indexing in the background, so that later searches are faster. "sa index" shows how far it is.`)
		}
	}
	hits, err := a.lib.Search(c.Context, strings.Join(c.Args().Slice(), " "), options)
	if errors.Is(err, rank.ErrEmpty) {
		return fmt.Errorf(`%w, as in "sa search lease expires"`, err)
	} else if err != nil {
		return err
	}
	if len(hits) == 0 {
		if options.Cwd != "" || options.Source != "" || c.IsSet("since") {
			return a.nothing("nothing found. Try other words, or leave out --cwd, --source and --since")
		}
		return a.nothing("nothing found in any session. Try other words, or fewer")
	}
	return a.emit(hits, func() string {
		var page strings.Builder
		page.WriteString(a.quoteNotice())
		for _, hit := range hits {
			heading := a.turnHeading(hit.Source, hit.Name(), hit.Title, hit.Time, hit.Turn, speaker(hit))
			opener := fmt.Sprintf("sa show %s --turn %d", hit.Name(), hit.Turn)
			if hit.Copy != "" {
				opener = "only in another transcript of this session: " + termtext.Line(hit.Copy, 4096)
			}
			fmt.Fprintf(&page, "%s\n  > %s\n  %s\n\n", heading, a.style().Marked(hit), a.style().Faint(opener))
		}
		return strings.TrimSuffix(page.String(), "\n")
	})
}

// quoteNotice warns a model that may be reading. A person at a terminal needs no warning.
func (a *app) quoteNotice() string {
	if term.IsTerminal(a.stdout) {
		return ""
	}
	return session.QuoteNotice + "\n\n"
}

// turnHeading says in one line where a turn is.
func (a *app) turnHeading(source session.Source, name, title string, at time.Time, turn int, what string) string {
	style, cli := a.style(), a.lib.CLI(source)
	return fmt.Sprintf("%s %s %s", style.Cue(cli, cli.Glyph+" "+name), termtext.Clip(title, 60),
		style.Faint(fmt.Sprintf("· %s · turn %d · %s", termtext.Age(at, a.env.Now()), turn, what)))
}

func speaker(hit absorb.Hit) string {
	switch {
	case hit.Tool != "":
		return "tool " + hit.Tool
	case hit.Subagent:
		return "subagent"
	case hit.Role == session.Peer:
		return "another agent"
	}
	return string(hit.Role)
}
