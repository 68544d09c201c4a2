package absorb

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
)

const maxCode = 8

// records returns what the store knows. Reading goes on without a store.
func (l *Library) records(keys ...session.Key) map[session.Key]store.Record {
	data, err := l.store()
	if err != nil {
		l.warn(err)
		return nil
	}
	records, err := data.Records(keys...)
	l.warn(err)
	return records
}

func (l *Library) byAlias(code string) (store.Record, bool) {
	data, err := l.store()
	if err != nil {
		l.warn(err)
		return store.Record{}, false
	}
	record, found, err := data.ByAlias(code)
	l.warn(err)
	return record, found
}

// Alias returns a session's alias, or "" if it has none yet.
func (l *Library) Alias(key session.Key) string { return l.records(key)[key].Alias }

// newRecord takes the letters of an alias from the project, not from a subfolder.
func (l *Library) newRecord(key session.Key, cwd string) store.Record {
	return store.Record{Key: key, Cwd: cwd, Alias: store.Letters(l.Project(cwd).Root)}
}

// Register returns the alias of a session that runs in cwd, giving it one if
// need be. Its transcript need not exist yet.
func (l *Library) Register(key session.Key, cwd string) (string, error) {
	if alias := l.Alias(key); alias != "" {
		return alias, nil
	}
	return l.assign(l.newRecord(key, cwd))
}

func (l *Library) assign(record store.Record) (string, error) {
	data, err := l.store()
	if err != nil {
		return "", err
	}
	aliases, err := data.Assign(record)
	if err != nil {
		return "", err
	}
	return aliases[0], nil
}

// Name gives a session a code and a title of the user's choice. Either may be
// empty. Its earlier codes keep leading to it.
func (l *Library) Name(e Entry, code, title string) (Entry, error) {
	code = strings.ToUpper(strings.TrimSpace(code))
	foreign := func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') }
	if len(code) > maxCode || strings.ContainsFunc(code, foreign) {
		return e, fmt.Errorf("the code %q is not 1 to %d letters or digits. Choose one such as AUTH2", code, maxCode)
	}
	if code == "SELF" || code == "LATEST" || code == "HERE" {
		return e, fmt.Errorf("the code %s already has a meaning. Choose another", code)
	}
	data, err := l.store()
	if err != nil {
		return e, err
	}
	if _, err := data.Name(store.Record{Key: e.Key, Alias: code, Cwd: e.Cwd, Title: l.Line(title, maxTitle)}); err != nil {
		return e, err
	}
	if _, isNumber := MenuNumber(code); isNumber {
		l.Warnf(`%s now always means this session. For that line of a menu, use "sa pick %[1]s"`, code)
	}
	if e, err = l.Entry(e.Key); err == nil && code+title != "" {
		l.RetitleLater(e.Key, "")
	}
	return e, err
}

// RetitleCommand is the hidden command that calls Retitle.
const RetitleCommand = "retitle"

// RetitleLater runs Retitle in a detached process, if the session's CLI needs it.
func (l *Library) RetitleLater(key session.Key, title string) {
	p, _ := l.Provider(key.Source)
	if _, renames := p.(provider.Renamer); renames && l.Env.Executable != "" {
		l.warn(l.detachedEnv().Detach(l.Env.Executable, RetitleCommand, "--source", string(key.Source), "--title="+title, "--", key.ID))
	}
}

// Retitle puts a session's alias in front of a title, by default its own, and has
// its CLI show that. It starts the CLI, so run it in a detached process.
func (l *Library) Retitle(ctx context.Context, key session.Key, title string) error {
	e, err := l.Entry(key)
	if err != nil {
		return err
	}
	renamer, ok := l.detachedProvider(e.Source).(provider.Renamer)
	if !ok {
		return nil
	}
	e.Title = cmp.Or(title, e.Title)
	return renamer.Rename(ctx, e.ID, e.TaggedTitle())
}
