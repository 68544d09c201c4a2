package catalog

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
func (c *Catalog) Caller() (session.Key, error) { return c.caller() }

// Self returns the calling session.
func (c *Catalog) Self() (Entry, error) {
	key, err := c.Caller()
	if err != nil {
		return Entry{}, err
	}
	if key.ID == "" {
		return Entry{}, errors.New(`this is not running inside an agent's session. ` +
			`Type it there after "!", or name the session with --self`)
	}
	return c.Entry(key)
}

// SelfOrHere returns the calling session if it is of dir's project and of source,
// and otherwise the one that Here takes. Either may be empty.
func (c *Catalog) SelfOrHere(dir string, source session.Source) (Entry, error) {
	key, err := c.Caller()
	if err != nil {
		return Entry{}, err
	}
	if key.ID != "" && (source == "" || source == key.Source) {
		self, err := c.Entry(key)
		if err != nil || dir == "" || c.Project(dir).Holds(self.Cwd) {
			return self, err
		}
	}
	e, err := c.Here(cmp.Or(dir, c.env.Dir), source)
	if err != nil {
		return Entry{}, err
	}
	why := "not inside a session"
	if key.ID != "" {
		why = "this session is of another CLI or project"
	}
	c.warn(fmt.Errorf("%s: took the newest of the project, %s (%s)", why, e.Name(), termtext.Clip(e.Title, 60)))
	return e, nil
}

// CallerSource returns the CLI that this process runs in, even where its
// session is not known, or "".
func (c *Catalog) CallerSource() session.Source {
	if key, _ := c.Caller(); key.Source != "" {
		return key.Source
	}
	for _, p := range c.providers {
		if _, inside := p.Caller(); inside {
			return p.CLI().Source
		}
	}
	return ""
}

func (c *Catalog) detectCaller(named string, fromHook session.Key) (session.Key, error) {
	if name := strings.TrimSpace(named); name != "" {
		key, err := c.keyOf(name, "")
		if err != nil {
			return key, fmt.Errorf("--self: %s", err.Error()) // a wrong flag, not an empty result
		}
		return key, nil
	}
	if fromHook.ID != "" {
		return fromHook, nil
	}
	claims, err := c.claimedCallers()
	if err != nil || len(claims) == 0 {
		return session.Key{}, err
	}
	if len(claims) == 1 {
		return claims[0], nil
	}
	// An agent inherits the variables of the one that started it, and is younger.
	inner := slices.MaxFunc(claims, func(a, b session.Key) int { return c.createdAt(a).Compare(c.createdAt(b)) })
	c.warn(fmt.Errorf("this runs inside several agents: took %s session %s as the caller. Use --self ID for another",
		c.providers.CLI(inner.Source).Name, inner.ID))
	return inner, nil
}

// claimedCallers returns a session for each CLI that this process runs inside.
func (c *Catalog) claimedCallers() ([]session.Key, error) {
	var claims []session.Key
	for _, p := range c.providers {
		id, inside := p.Caller()
		if inside && id == "" {
			guess, err := c.activeSession(p.CLI())
			if err != nil {
				return nil, err
			}
			id = guess
		}
		if id != "" {
			claims = append(claims, session.Key{Source: p.CLI().Source, ID: id})
		}
	}
	return claims, nil
}

// createdAt counts a session that has no transcript yet as new.
func (c *Catalog) createdAt(key session.Key) time.Time {
	h, err := c.locate(key)
	if err != nil {
		return c.env.Now()
	}
	return h.Header.CreatedAt
}

// activeSession guesses the id of the session that a CLI runs in this folder.
func (c *Catalog) activeSession(cli provider.CLI) (string, error) {
	s := c.load(cli.Source)
	recent := slices.DeleteFunc(slices.Clone(s.headers), func(h *Cached) bool {
		return h.Header.Subagent || s.now.Sub(h.Ref.ModTime) > lately
	})
	project := s.folders().project(c.env.Dir)
	candidates := s.describe(project.sessionsOrParents(recent))
	candidates = prefer(candidates, func(e Entry) bool { return project.InOwnTree(e.Cwd) })
	candidates = prefer(candidates, func(e Entry) bool { return e.State == session.Working })
	candidates = prefer(candidates, func(e Entry) bool { return s.now.Sub(e.Ref.ModTime) < justNow })
	switch len(candidates) {
	case 0:
		return "", nil
	case 1:
		c.warn(fmt.Errorf("%s does not say which session is calling: took its active one in this folder, %s",
			cli.Name, candidates[0].Name()))
		return candidates[0].ID, nil
	}
	return "", fmt.Errorf("%s does not say which session is calling, and several are active in this folder. "+
		"Add --self with this one:%s", cli.Name, c.listCandidates(candidates))
}

// prefer keeps only the entries that isBetter accepts, if there are any.
func prefer(entries []Entry, isBetter func(Entry) bool) []Entry {
	if !slices.ContainsFunc(entries, isBetter) {
		return entries
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return !isBetter(e) })
}

// Viewer identifies who is shown menus and digests: a session, or else a
// terminal's tab as far as the terminal tells.
func (c *Catalog) Viewer() string {
	if key, _ := c.Caller(); key.ID != "" {
		return string(key.Source) + ":" + key.ID
	}
	tabVars := []string{
		"TMUX_PANE", "ZELLIJ_PANE_ID", "WEZTERM_PANE", "KITTY_WINDOW_ID", "TERM_SESSION_ID", "WT_SESSION",
	}
	viewer := "terminal:"
	for _, name := range tabVars {
		viewer += c.env.Get(name)
	}
	return viewer
}
