package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/index"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/handoff"
)

const askExcerpts = 6

func (a *app) askCommand() *cli.Command {
	return &cli.Command{
		Name: "ask", Usage: "find the turns of a session that answer a question", ArgsUsage: "SESSION [QUESTION]",
		Description: example(`sa ask TMS01 why does the lease expire`, `sa ask TMS01 --question "what is left?" --live auto`),
		Flags:       subjectFlags(askFlags()...),
		Action:      a.onSubject(a.ask),
	}
}

func askFlags() []cli.Flag {
	return []cli.Flag{
		textFlag("question", "the `QUESTION`"),
		countFlag("limit", askExcerpts, "at most `N` excerpts"),
		presetFlag("live", "never", "`WHEN` to ask the session's model, which costs its whole context: never, auto or always"),
		durationFlag("timeout", absorb.LiveTimeout, "wait this `LONG` for a live answer, such as 90s"),
	}
}

func (a *app) ask(c *cli.Context, e absorb.Entry, words []string) error {
	text, err := question(c, words)
	if err != nil {
		return err
	}
	live, err := oneOf(c, "live", "never", "auto", "always")
	if err != nil {
		return err
	}
	ctx, stop := interruptible(c)
	defer stop()
	answer, err := a.lib.Answer(ctx, e, absorb.Question{Text: text, Excerpts: c.Int("limit"), Live: absorb.Live(live), Timeout: c.Duration("timeout")})
	if err != nil {
		return err
	}
	if answer.Live != "" {
		return a.printAnswer(e, answer.Live)
	}
	hits := answer.Excerpts
	if len(hits) == 0 {
		return a.nothing(`nothing found in %s about that. Try other words, or "sa search" for all sessions`, e.Name())
	}
	return a.emit(hits, func() string {
		return a.highlight(e, a.heading("Excerpts from", e)+handoff.Excerpts(hits)+fmt.Sprintf("\nMore: sa show %s --turn %d\n", e.Name(), hits[0].Turn))
	})
}

func (a *app) printAnswer(e absorb.Entry, answer string) error {
	type liveHit struct {
		absorb.Hit
		Live bool `json:"live"`
	}
	hit := absorb.Hit{Hit: index.Hit{Key: e.Key, Role: session.Assistant, Time: a.env.Now().UTC(), Text: answer}, Alias: e.Alias, Title: e.Title, Cwd: e.Cwd}
	return a.emit([]liveHit{{hit, true}}, func() string {
		return a.highlight(e, a.heading("Live answer from", e)+"\n"+termtext.Quote(answer)+"\n")
	})
}

// heading opens a page that quotes a session.
func (a *app) heading(what string, e absorb.Entry) string {
	return fmt.Sprintf("# %s %s %s: %s\n%s\n", what, a.lib.CLI(e.Source).Glyph, e.Name(), termtext.Clip(e.Title, 80), session.QuoteNotice)
}
