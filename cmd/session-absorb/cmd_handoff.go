package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/store"
	"session-absorb/cmd/session-absorb/internal/term"
	"session-absorb/handoff"
)

func (a *app) handoffCommand() *cli.Command {
	return &cli.Command{
		Name: "handoff", Usage: "leave this session's work in the inbox for another to pick up",
		ArgsUsage: "[CLI:] [NOTE] | undo",
		Description: example(
			`sa handoff --done "API routes" --pending "frontend wiring" --blocked "Stripe key"`,
			"sa handoff codex: finish the retry test",
			"sa handoff undo"),
		Flags: subjectFlags(append(briefFlags(),
			repeatedFlag("done", "a `NOTE` of what is done; may be repeated"),
			repeatedFlag("pending", "a `NOTE` of what is left; with none, the session's open work"),
			repeatedFlag("blocked", "a `NOTE` of what is in the way"),
			textFlag("target-cli", "only for this `CLI`", "to"),
			textFlag("target-cwd", "for sessions in `DIR`, rather than in this project"),
			textFlag("target-session", "only for this `SESSION`"),
			switchFlag("launch", "open a new session on the brief, as is the default for another CLI"),
			switchFlag("no-launch", "open nothing"),
			switchFlag("require-ack", "stay in the inbox until acknowledged, rather than for 14 days"),
		)...),
		Action: func(c *cli.Context) error {
			e, err := a.sessionOrSelf(c)
			if err != nil {
				return err
			}
			words := strings.Join(c.Args().Slice(), " ")
			if handoff.IsUndo(words) {
				return a.undoHandoff(e)
			}
			if err := handoff.CheckUndo(words); err != nil {
				return err
			}
			request, err := a.handoffRequest(c, e)
			if err != nil {
				return err
			}
			request.AddWords(a.lib, words)
			return a.handOff(c.Context, request)
		},
	}
}

func (a *app) handoffRequest(c *cli.Context, e absorb.Entry) (handoff.Request, error) {
	source, err := a.sourceOf(c.String("target-cli"))
	brief, _ := a.briefOptions(c, nil) // only words can clash with --question
	pending := repeats(c, "pending")
	return handoff.Request{
		Session: e,
		Notes: handoff.Notes{
			Done:          repeats(c, "done"),
			Pending:       slices.DeleteFunc(slices.Clone(pending), func(note string) bool { return note == bare }),
			Blocked:       repeats(c, "blocked"),
			DerivePending: slices.Contains(pending, bare),
		},
		Target:       store.Target{CLI: source, Cwd: a.path(c, "target-cwd"), Session: c.String("target-session")},
		RequireAck:   c.Bool("require-ack"),
		Launch:       c.Bool("launch"),
		NoLaunch:     c.Bool("no-launch"),
		BriefOptions: brief,
	}, err
}

func (a *app) handOff(ctx context.Context, request handoff.Request) error {
	sent, err := handoff.Send(ctx, a.lib, request)
	if err != nil && sent.Launch == nil {
		return err
	}
	text := fmt.Sprintf("Handoff %d is saved, for %s.\nBrief: %s\nTo withdraw it: %s\n",
		sent.ID, a.receiver(sent.Target), term.Path(sent.BriefPath), a.asTyped("handoff undo"))
	if a.lib.DryRun() {
		text = sent.Brief.Text + "\nNothing was saved: this is a dry run.\n"
	}
	if sent.Launch != nil {
		text += sent.Launch.String()
	}
	return errors.Join(a.emit(sent, func() string { return text }), err)
}

func (a *app) undoHandoff(sender absorb.Entry) error {
	item, err := handoff.Undo(a.lib, sender)
	if err != nil {
		return err
	}
	return a.emit(item, func() string {
		if a.lib.DryRun() {
			return fmt.Sprintf("Handoff %d would be withdrawn: this is a dry run.\n", item.ID)
		}
		return fmt.Sprintf("Handoff %d is withdrawn. %q still lists it.\n", item.ID, a.asTyped("inbox --show-all"))
	})
}
