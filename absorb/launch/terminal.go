package launch

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"session-absorb/absorb/host"
)

// Variable overrides the choice of terminal. It holds a terminal's name, "none",
// or a command such as "foot --app-id agent" that runs the arguments added to it.
const Variable = "SESSION_ABSORB_TERMINAL"

// A terminal is one way to open a window.
type terminal struct {
	name  string // as Variable gives it
	place string // what it opens, for the user

	// inside reports that the user is in this terminal; nil if nothing shows it.
	inside func(env host.Env) bool
	// standby reports that it can serve a user who is in some other; nil for never.
	standby func(env host.Env, system string) bool
	// argv returns the command that opens it.
	argv func(w window) []string
	// printsPlace is set where that command prints which window it opened.
	printsPlace bool
	// asksConsent is set where the system may first ask the user to allow it.
	asksConsent bool
}

// A window is what a terminal is asked for.
type window struct {
	env     host.Env
	title   string // letters, digits and harmless marks only
	starter []string
}

// running returns a terminal's argv with the starter added.
func (w window) running(argv ...string) []string { return slices.Concat(argv, w.starter) }

// terminals lists multiplexers first, since they run inside the others.
func terminals() []terminal {
	return slices.Concat(
		[]terminal{tmux(), zellij(), wezTerm(), kittyTab(), kitty(), iTerm(), appleTerminal(), windowsTerminal()},
		ghosttyApp(),
		desktopTerminals(),
	)
}

// choose returns the terminals to try: those that the user is in, or else the
// first that is at hand.
func choose(env host.Env, system string) ([]terminal, error) {
	if setting := strings.TrimSpace(env.Get(Variable)); setting != "" {
		return chosenBy(setting, env)
	}
	var inside, standby []terminal
	for _, t := range terminals() {
		switch {
		case t.inside != nil && t.inside(env) && t.isInstalled(env):
			inside = append(inside, t)
		case t.standby != nil && standby == nil && t.standby(env, system) && t.isInstalled(env):
			standby = []terminal{t}
		}
	}
	switch {
	case inside != nil:
		return inside, nil
	case standby != nil:
		return standby, nil
	}
	return nil, ErrNoTerminal
}

func chosenBy(setting string, env host.Env) ([]terminal, error) {
	if strings.EqualFold(setting, "none") {
		return nil, ErrNoTerminal
	}
	named := slices.DeleteFunc(terminals(), func(t terminal) bool { return !strings.EqualFold(t.name, setting) })
	if len(named) > 0 {
		return named, nil
	}
	words, err := shell.Fields(setting, env.Get)
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf(`%s=%q is not a command. Set it to a terminal's name, to "none", `+
			`or to a command such as "xterm -e"`, Variable, setting)
	}
	return []terminal{{
		place: fmt.Sprintf("a new terminal (%s, from %s)", words[0], Variable),
		argv:  func(w window) []string { return w.running(words...) },
	}}, nil
}

func (t terminal) isInstalled(env host.Env) bool {
	_, err := env.LookPath(t.argv(window{env: env})[0])
	return err == nil
}

// hasAny makes a test for variables that a terminal sets.
func hasAny(names ...string) func(host.Env) bool {
	return func(env host.Env) bool {
		return slices.ContainsFunc(names, func(name string) bool { return env.Get(name) != "" })
	}
}

// holds makes a test for a variable's value.
func holds(name, value string) func(host.Env) bool {
	return func(env host.Env) bool { return env.Get(name) == value }
}
