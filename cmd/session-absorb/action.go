package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
)

const actionsUsage = "[digest|ask|diff|brief|launch|show] [QUESTION]"

// An action fills its options from the flags, and runs on a session. words are the
// arguments after the session.
type action func(c *cli.Context, e absorb.Entry, words []string) error

// onSubject makes a command of an action.
func (a *app) onSubject(act action) cli.ActionFunc {
	return func(c *cli.Context) error {
		e, words, err := a.subject(c)
		if err != nil {
			return err
		}
		return act(c, e, words)
	}
}

// A namedAction can follow "here", "last" or "pick N".
type namedAction struct {
	name  string
	act   action
	flags []cli.Flag
}

func (a *app) actions() []namedAction {
	return []namedAction{
		{"digest", a.digestAction, digestFlags()},
		{"ask", a.askAction, askFlags()},
		{"diff", a.diffAction, nil},
		{"brief", a.briefAction, briefFlags()},
		{"launch", a.launchAction, launchFlags()},
		{"show", a.showAction, showFlags()},
	}
}

// actionNamed refuses a flag of another action, which would be ignored.
func (a *app) actionNamed(c *cli.Context, name string) (action, error) {
	name = strings.ToLower(name)
	if name == "fork" {
		name = "launch"
	}
	actions := a.actions()
	at := slices.IndexFunc(actions, func(known namedAction) bool { return known.name == name })
	if at < 0 {
		return nil, fmt.Errorf("unknown action %q. Use digest, ask, diff, brief, launch or show", name)
	}
	for _, other := range actions {
		for _, flag := range other.flags {
			set := nameOf(flag)
			if c.IsSet(set) && set != "limit" && set != "dry-run" && !hasFlag(actions[at].flags, set) {
				return nil, fmt.Errorf("%s has no flag --%s. Name the action that has, such as %s",
					name, set, other.name)
			}
		}
	}
	return actions[at].act, nil
}

// actionFlags adds the flags of every action to a command's own.
func (a *app) actionFlags(own ...cli.Flag) []cli.Flag {
	flags := append(own, countFlag("limit", 0, "at most `N` excerpts, or sessions with --all; that of the action"))
	for _, known := range a.actions() {
		for _, flag := range known.flags {
			if !hasFlag(flags, nameOf(flag)) {
				flags = append(flags, flag)
			}
		}
	}
	return flags
}

func hasFlag(flags []cli.Flag, name string) bool {
	return slices.ContainsFunc(flags, func(flag cli.Flag) bool { return nameOf(flag) == name })
}
