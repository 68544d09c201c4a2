package absorb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/rank"
)

// The defaults of a Question.
const (
	DefaultExcerpts = 10
	LiveTimeout     = 2 * time.Minute
)

// Live says when a question goes to the session's model, which costs its whole context.
type Live string

// The choices of Live. The zero value is LiveNever.
const (
	LiveNever  Live = "never"
	LiveAuto   Live = "auto" // excerpts stand in if the model does not answer
	LiveAlways Live = "always"
)

// Question is what is asked of one session.
type Question struct {
	Text string
	// Excerpts is the most to return.
	Excerpts int
	Live     Live
	Timeout  time.Duration
}

// Answer is the model's reply or else excerpts. It has neither if the subject was never discussed.
type Answer struct {
	Live     string
	Excerpts []Hit
}

// Answer answers a question about a session.
func (l *Library) Answer(ctx context.Context, e Entry, question Question) (Answer, error) {
	_, err := rank.Parse(question.Text, l.Env.Now())
	if errors.Is(err, rank.ErrEmpty) {
		return Answer{}, fmt.Errorf(`there is no question. Add one, as in "sa ask %s what failed"`, e.Name())
	}
	if err != nil {
		return Answer{}, err
	}
	if question.Live == LiveAuto || question.Live == LiveAlways {
		reply, err := l.askLive(ctx, e, question.Text, cmp.Or(question.Timeout, LiveTimeout))
		if err == nil {
			return Answer{Live: reply}, nil
		}
		if question.Live == LiveAlways || ctx.Err() != nil {
			return Answer{}, fmt.Errorf("no live answer: %w. Use --live never for excerpts", err)
		}
		l.Warnf("No live answer, so these are excerpts: %v", err)
	}
	s, err := l.ReadTurns(e)
	if err != nil {
		return Answer{}, err
	}
	hits, err := l.ask(e, s, question.Text, cmp.Or(question.Excerpts, DefaultExcerpts))
	return Answer{Excerpts: hits}, cmp.Or(err, s.Close())
}

// askLive puts a question to a throwaway fork of a session, which cannot write files.
func (l *Library) askLive(ctx context.Context, e Entry, question string, timeout time.Duration) (string, error) {
	name := l.CLI(e.Source).Name
	questioner, ok := l.detachedProvider(e.Source).(provider.Questioner)
	if !ok {
		return "", fmt.Errorf("%s cannot be asked live", name)
	}
	if l.DryRun() {
		return "", errors.New("a dry run asks no model")
	}
	if err := host.RequireFolder(e.Cwd); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	answer, err := questioner.Question(ctx, e.Header, question)
	switch {
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", fmt.Errorf("%s timed out: no answer within %s", name, timeout)
	case err != nil:
		return "", err
	case strings.TrimSpace(answer) == "":
		return "", fmt.Errorf("%s gave an empty answer", name)
	}
	return strings.TrimSpace(l.Clean(answer)), nil
}
