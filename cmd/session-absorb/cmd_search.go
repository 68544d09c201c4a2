package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/cmd/session-absorb/internal/term"
	"session-absorb/rank"
)

// searchOptions are as the user typed them.
type searchOptions struct {
	Query, Source, Cwd, Since string
	Limit                     int
}

func (a *app) searchCommand() *cli.Command {
	return &cli.Command{
		Name:      "search",
		Usage:     "find turns in all sessions",
		ArgsUsage: "QUERY",
		Description: example(
			`sa search why does the lease expire`,
			`sa search '"connection reset by peer"' --cwd . --since 2w`,
		),
		Flags: []cli.Flag{
			textFlag("cwd", "only sessions of `DIR`'s project"),
			sourceFlag(),
			textFlag("since", "only turns since `WHEN`: 36h, 7d, 2w, 2026-03-08 or yesterday"),
			countFlag("limit", absorb.DefaultHits, "at most `N` hits"),
		},
		Action: func(c *cli.Context) error {
			return a.search(c.Context, searchOptions{
				Query:  strings.Join(c.Args().Slice(), " "),
				Source: c.String("source"),
				Cwd:    c.String("cwd"),
				Since:  c.String("since"),
				Limit:  c.Int("limit"),
			})
		},
	}
}

func (a *app) search(ctx context.Context, typed searchOptions) error {
	options, err := a.parseSearch(typed)
	if err != nil {
		return err
	}
	hits, err := a.lib.Search(ctx, typed.Query, options)
	switch {
	case errors.Is(err, rank.ErrEmpty):
		return fmt.Errorf(`%w, as in "sa search lease expires"`, err)
	case err != nil:
		return err
	case len(hits) == 0 && (options.Cwd != "" || options.Source != "" || typed.Since != ""):
		return a.nothing("nothing found. Try other words, or leave out --cwd, --source and --since")
	case len(hits) == 0:
		return a.nothing("nothing found in any session. Try other words, or fewer")
	}
	return a.emit(hits, func() string {
		paragraphs := make([]string, len(hits))
		for i, hit := range hits {
			paragraphs[i] = a.hitParagraph(hit)
		}
		return a.quoteNotice() + strings.Join(paragraphs, "\n")
	})
}

func (a *app) parseSearch(typed searchOptions) (absorb.SearchOptions, error) {
	source, err := a.sourceOf(typed.Source)
	if err != nil {
		return absorb.SearchOptions{}, err
	}
	options := absorb.SearchOptions{Source: source, Cwd: a.abs(typed.Cwd), Limit: typed.Limit}
	if typed.Since != "" {
		if options.Since, err = rank.Since(typed.Since, a.env.Now()); err != nil {
			return absorb.SearchOptions{}, fmt.Errorf("--since: %w", err)
		}
	}
	if term.IsTerminal(a.stderr) {
		options.Building = func() {
			a.say(`Indexing in the background, so that later searches are faster. "sa index" shows how far it is.`)
		}
	}
	return options, nil
}

func (a *app) hitParagraph(hit absorb.Hit) string {
	heading := a.turnHeading(hit.Source, hit.Name(), hit.Title, hit.Time, hit.Turn, speaker(hit))
	more := fmt.Sprintf("sa show %s --turn %d", hit.Name(), hit.Turn)
	return fmt.Sprintf("%s\n  > %s\n  %s\n", heading, a.style().Marked(hit), a.style().Faint(more))
}

func speaker(hit absorb.Hit) string {
	switch {
	case hit.Tool != "":
		return "tool " + hit.Tool
	case hit.Subagent:
		return "subagent"
	}
	return hit.Role.Label()
}
