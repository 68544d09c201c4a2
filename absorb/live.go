package absorb

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/session"
)

// LiveTimeout is how long a live question may take by default.
const LiveTimeout = 2 * time.Minute

// SessionVars are the variables that would tie a child to the caller's session.
func (l *Library) SessionVars() []string {
	var names []string
	for _, p := range l.providers {
		names = append(names, p.CLI().SessionVars...)
	}
	return names
}

// detachedEnv is the environment for a child that belongs to no session.
func (l *Library) detachedEnv() host.Env { return l.Env.Without(l.SessionVars()...) }

// detachedProvider returns a provider whose children belong to no session, or nil.
func (l *Library) detachedProvider(source session.Source) provider.Provider {
	for _, p := range all.Providers(l.detachedEnv()) {
		if p.CLI().Source == source {
			return p
		}
	}
	return nil
}

// AskLive puts a question to a throwaway fork of a session, which cannot write
// files. That sends the whole transcript to the session's model again.
func (l *Library) AskLive(ctx context.Context, e Entry, question string, timeout time.Duration) (string, error) {
	name := l.CLI(e.Source).Name
	questioner, ok := l.detachedProvider(e.Source).(provider.Questioner)
	if !ok {
		return "", fmt.Errorf("%s cannot be asked live", name)
	}
	if l.DryRun() {
		return "", errors.New("a dry run asks no model")
	}
	if err := RequireFolder(e.Cwd); err != nil {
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
