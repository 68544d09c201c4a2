package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/store"
	"session-absorb/handoff"
)

func (a *app) switchCommand() *cli.Command {
	return &cli.Command{
		Name: "switch", Usage: "hand this session's work to another CLI for good, and open it there",
		ArgsUsage:   "[CLI]",
		Description: example("!sa switch", "!sa switch codex"),
		Flags:       subjectFlags(transferFlags(textFlag("to", "the target `CLI`, in place of the argument"))...),
		Action: func(c *cli.Context) error {
			target := c.String("to")
			extra := c.Args().Slice()
			if target == "" {
				target = c.Args().First()
				extra = c.Args().Tail()
			}
			if err := noMore(c, extra); err != nil {
				return err
			}
			return a.switchTo(c, target)
		},
	}
}

// switchTo chooses a target if none is named.
func (a *app) switchTo(c *cli.Context, target string) error {
	e, err := a.sessionOrSelf(c)
	if err != nil {
		return err
	}
	if target == "" {
		chosen, err := handoff.ChooseTarget(a.lib, e)
		if err != nil {
			return err
		}
		target = string(chosen)
	}
	options, err := a.transferOptions(c, target)
	if err != nil {
		return err
	}
	done, err := a.lib.Transfer(c.Context, e, options.TransferOptions)
	if err != nil {
		return err
	}
	a.recordSwitch(e, done)
	handoff.CarryOn(a.lib, e, &done)
	options.Resume = true
	return a.reportTransfer(c.Context, done, e.Path, options)
}

// recordSwitch says where the work went. After "!", the session's model reads that too.
func (a *app) recordSwitch(from absorb.Entry, done absorb.Transferred) {
	if done.DryRun || done.Source == absorb.Markdown {
		return
	}
	if err := handoff.Switch(a.lib, from.Key, store.Switch{To: done.Key}); err != nil {
		a.lib.Warnf("%s may still carry on by itself, so close it: %v", from.Name(), err)
	} else if !a.json {
		a.say("The work continues in %s session %s. %s is to do no more of it unless you ask.",
			a.lib.CLI(done.Source).Name, cmp.Or(done.Alias, done.ID), from.Name())
	}
}
