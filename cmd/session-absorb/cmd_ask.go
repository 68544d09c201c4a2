package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/index"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/handoff"
)

func (a *app) askCommand() *cli.Command {
	return &cli.Command{
		Name:      "ask",
		Usage:     "find the turns of a session that answer a question",
		ArgsUsage: "SESSION [QUESTION]",
		Description: example(
			`sa ask TMS01 why does the lease expire`,
			`sa ask TMS01 --question "what is left?" --live auto`,
		),
		Flags:  subjectFlags(askFlags()...),
		Action: a.onSubject(a.askAction),
	}
}

func askFlags() []cli.Flag {
	return []cli.Flag{
		textFlag("question", "the `QUESTION`"),
		countFlag("limit", absorb.DefaultExcerpts, "at most `N` excerpts"),
		presetFlag("live", "never",
			"`WHEN` to ask the session's model, which costs its whole context: never, auto or always"),
		&cli.DurationFlag{
			Name: "timeout", Value: absorb.LiveTimeout, Usage: "wait this `LONG` for a live answer, such as 90s",
		},
	}
}

func (a *app) askAction(c *cli.Context, e absorb.Entry, words []string) error {
	text, err := question(c, words)
	if err != nil {
		return err
	}
	live, err := oneOf(c, "live", absorb.LiveNever, absorb.LiveAuto, absorb.LiveAlways)
	if err != nil {
		return err
	}
	ctx := c.Context
	if live != absorb.LiveNever { // the throwaway fork must be removed
		var stop context.CancelFunc
		ctx, stop = interruptible(ctx)
		defer stop()
	}
	asked := absorb.Question{Text: text, Excerpts: c.Int("limit"), Live: live, Timeout: c.Duration("timeout")}
	return a.ask(ctx, e, asked)
}

func (a *app) ask(ctx context.Context, e absorb.Entry, question absorb.Question) error {
	answer, err := a.lib.Answer(ctx, e, question)
	switch {
	case err != nil:
		return err
	case answer.Live != "":
		return a.printLiveAnswer(e, answer.Live)
	case len(answer.Excerpts) == 0:
		return a.nothing(`nothing found in %s about that. Try other words, or "sa search" for all sessions`, e.Name())
	}
	return a.emit(answer.Excerpts, func() string {
		more := fmt.Sprintf("\nMore: sa show %s --turn %d\n", e.Name(), answer.Excerpts[0].Turn)
		return a.highlight(e, a.heading("Excerpts from", e)+handoff.Excerpts(answer.Excerpts)+more)
	})
}

// printLiveAnswer gives the answer the shape of an excerpt in JSON.
func (a *app) printLiveAnswer(e absorb.Entry, answer string) error {
	type liveHit struct {
		absorb.Hit
		Live bool `json:"live"`
	}
	turn := index.Hit{Key: e.Key, Role: session.Assistant, Time: a.env.Now().UTC(), Text: answer}
	hit := absorb.Hit{Hit: turn, Alias: e.Alias, Title: e.Title, Cwd: e.Cwd}
	return a.emit([]liveHit{{hit, true}}, func() string {
		return a.highlight(e, a.heading("Live answer from", e)+"\n"+termtext.Quote(answer)+"\n")
	})
}
