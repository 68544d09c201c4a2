package absorb

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// A CLI that names no session is taken to be running the one that it has just
// written to, or else the only one that was used lately.
const (
	justNow = 15 * time.Second
	lately  = 30 * time.Minute
)

// Caller returns the session that this process runs in, or the zero Key outside
// one. It fails if it cannot tell which of several it is.
func (l *Library) Caller() (session.Key, error) { return l.caller() }

// Self returns the calling session.
func (l *Library) Self() (Entry, error) {
	key, err := l.Caller()
	if err != nil {
		return Entry{}, err
	}
	if key.ID == "" {
		return Entry{}, errors.New(`this is not running inside an agent's session. Type it there after "!", or name the session with --self`)
	}
	return l.Entry(key)
}

// SelfOrHere returns the calling session if it is of dir's project and of source,
// and otherwise the newest that is. Either may be empty.
func (l *Library) SelfOrHere(dir string, source session.Source) (Entry, error) {
	key, err := l.Caller()
	if err != nil {
		return Entry{}, err
	}
	if key.ID != "" && (source == "" || source == key.Source) {
		if self, err := l.Entry(key); err != nil || dir == "" || l.Project(dir).Holds(self.Cwd) {
			return self, err
		}
	}
	e, err := l.Here(cmp.Or(dir, l.Env.Dir), source)
	if err == nil {
		why := "not inside a session"
		if key.ID != "" {
			why = "this session is of another CLI or project"
		}
		l.Warnf("%s: took the newest of the project, %s (%s)", why, e.Name(), termtext.Clip(e.Title, 60))
	}
	return e, err
}

// CallerSource returns the CLI that this process runs in, even where its
// session is not known, or "".
func (l *Library) CallerSource() session.Source {
	if key, _ := l.Caller(); key.Source != "" {
		return key.Source
	}
	for _, p := range l.providers {
		if _, inside := p.Caller(); inside {
			return p.CLI().Source
		}
	}
	return ""
}

func (l *Library) detectCaller() (session.Key, error) {
	if name := strings.TrimSpace(l.options.Self); name != "" {
		key, err := l.keyOf(name, "")
		if err != nil {
			return key, fmt.Errorf("--self: %s", err.Error()) // a wrong flag, not an empty result
		}
		return key, nil
	}
	if l.options.Caller.ID != "" {
		return l.options.Caller, nil
	}
	var claims []session.Key
	for _, p := range l.providers {
		id, inside := p.Caller()
		if inside && id == "" {
			var err error
			if id, err = l.activeSession(p); err != nil {
				return session.Key{}, err
			}
		}
		if id != "" {
			claims = append(claims, session.Key{Source: p.CLI().Source, ID: id})
		}
	}
	switch len(claims) {
	case 0:
		return session.Key{}, nil
	case 1:
		return claims[0], nil
	}
	// An agent inherits the variables of the one that started it, and is younger.
	inner := slices.MaxFunc(claims, func(a, b session.Key) int { return l.createdAt(a).Compare(l.createdAt(b)) })
	l.Warnf("this runs inside several agents: took %s session %s as the caller. Use --self ID for another", l.CLI(inner.Source).Name, inner.ID)
	return inner, nil
}

// createdAt counts a session that has no transcript yet as new.
func (l *Library) createdAt(key session.Key) time.Time {
	if p, err := l.Provider(key.Source); err == nil {
		if ref, found := p.Locate(key.ID); found {
			header, _ := p.Header(ref)
			return header.CreatedAt
		}
	}
	return l.Env.Now()
}

// activeSession guesses the id of the session that a CLI runs in this folder.
func (l *Library) activeSession(p provider.Provider) (string, error) {
	now := l.Env.Now()
	refs := slices.DeleteFunc(l.refs(p.CLI().Source), func(ref *provider.Ref) bool { return now.Sub(ref.ModTime) > lately })
	candidates := l.inProject(refs, l.Project(l.Env.Dir), 0, func(h *session.Header) bool { return !h.Subagent })
	for _, likelier := range []func(Entry) bool{
		func(e Entry) bool { return e.State == session.Working },
		func(e Entry) bool { return now.Sub(e.Ref.ModTime) < justNow },
	} {
		if slices.ContainsFunc(candidates, likelier) {
			candidates = slices.DeleteFunc(candidates, func(e Entry) bool { return !likelier(e) })
		}
	}
	switch len(candidates) {
	case 0:
		return "", nil
	case 1:
		l.Warnf("%s does not say which session is calling: took its active one in this folder, %s", p.CLI().Name, candidates[0].Name())
		return candidates[0].ID, nil
	}
	return "", fmt.Errorf("%s does not say which session is calling, and several are active in this folder. Add --self with this one:%s", p.CLI().Name, l.candidates(candidates))
}

// viewer identifies who is shown menus and digests: a session, or else a
// terminal's tab as far as the terminal tells.
func (l *Library) viewer() string {
	if key, _ := l.Caller(); key.ID != "" {
		return string(key.Source) + ":" + key.ID
	}
	viewer := "terminal:"
	for _, name := range []string{"TMUX_PANE", "ZELLIJ_PANE_ID", "WEZTERM_PANE", "KITTY_WINDOW_ID", "TERM_SESSION_ID", "WT_SESSION"} {
		viewer += l.Env.Get(name)
	}
	return viewer
}
