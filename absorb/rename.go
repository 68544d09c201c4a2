package absorb

import (
	"cmp"
	"context"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// RetitleCommand is the hidden command that calls Retitle.
const RetitleCommand = "retitle"

// Rename saves a code and a title of the user's choice for a session, and has its CLI
// show them. Either may be empty.
func (l *Library) Rename(e Entry, code, title string) (Entry, error) {
	e, err := l.Catalog.SaveName(e, code, title)
	if err == nil && code+title != "" {
		l.RetitleLater(e.Key, "")
	}
	return e, err
}

// RetitleLater runs Retitle in a detached process, if the session's CLI needs it.
func (l *Library) RetitleLater(key session.Key, title string) {
	p, _ := l.providers.Named(key.Source)
	if _, renames := p.(provider.Renamer); !renames || l.Env.Executable == "" {
		return
	}
	argv := []string{l.Env.Executable, RetitleCommand, "--source", string(key.Source), "--title=" + title, "--", key.ID}
	l.warn(l.DetachedEnv().Detach(argv...))
}

// Retitle puts a session's alias in front of a title, by default its own, and has
// its CLI show that. It starts the CLI, so run it in a detached process.
func (l *Library) Retitle(ctx context.Context, key session.Key, title string) error {
	e, err := l.Catalog.Entry(key)
	if err != nil {
		return err
	}
	renamer, ok := l.detachedProvider(e.Source).(provider.Renamer)
	if !ok {
		return nil
	}
	e = l.Catalog.AssignAlias(e)
	e.Title = cmp.Or(title, e.Title)
	return renamer.Rename(ctx, e.ID, e.TaggedTitle())
}
