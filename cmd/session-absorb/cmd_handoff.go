package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/store"
	"session-absorb/cmd/session-absorb/internal/term"
	"session-absorb/handoff"
)

func (a *app) handoffCommand() *cli.Command {
	return &cli.Command{
		Name: "handoff", Usage: "leave this session's work in the inbox for another to pick up",
		Description: example(`sa handoff --done "API routes" --pending "frontend wiring" --blocked "Stripe key"`, "sa handoff --target-cli codex"),
		Flags: subjectFlags(append(briefFlags(),
			repeatedFlag("done", "a `NOTE` of what is done; may be repeated"),
			repeatedFlag("pending", "a `NOTE` of what is left; with none, the session's open work"),
			repeatedFlag("blocked", "a `NOTE` of what is in the way"),
			textFlag("target-cli", "only for this `CLI`"),
			textFlag("target-cwd", "for sessions in `DIR`, rather than in this project"),
			textFlag("target-session", "only for this `SESSION`"),
			switchFlag("launch", "open a new session on the brief, as is the default for another CLI"),
			switchFlag("no-launch", "open nothing"),
			switchFlag("require-ack", "stay in the inbox until acknowledged, rather than for 14 days"),
		)...),
		Action: func(c *cli.Context) error {
			// A stray word is part of an unquoted note, and must not choose a session.
			if err := noMore(c, c.Args().Slice()); err != nil {
				return err
			}
			e, err := a.sessionOrSelf(c)
			if err != nil {
				return err
			}
			return a.handOff(c, e)
		},
	}
}

func (a *app) handOff(c *cli.Context, e absorb.Entry) error {
	request, err := a.handoffRequest(c, e)
	if err != nil {
		return err
	}
	target := request.Target.CLI
	launching := c.Bool("launch") || !c.Bool("no-launch") && target != "" && target != e.Source && request.Target.Session == ""
	if target == "" {
		target = e.Source
	}
	switch {
	case launching && c.Bool("no-launch"):
		return errors.New("--launch and --no-launch contradict each other. Give one of them")
	case launching && request.Target.Session != "":
		return errors.New("a handoff never launches into a target session, which may be open. Leave out --launch: that session finds it in its inbox")
	case launching:
		if _, err := a.lib.StartPlan(target, request.Folder(a.lib), ""); err != nil { // before anything is written
			return fmt.Errorf("%w. With --no-launch the handoff is only saved", err)
		}
	}
	item, brief, err := handoff.Create(c.Context, a.lib, request)
	if err != nil {
		return err
	}
	result := struct {
		handoff.Item
		Launch *opening `json:"launch,omitempty"`
	}{Item: item}
	text := fmt.Sprintf("Handoff %d is saved, for %s.\nBrief: %s\n", item.ID, a.receiver(item.Target), term.Path(item.BriefPath))
	if a.lib.DryRun() {
		text = brief.Text + "\nNothing was saved: this is a dry run.\n"
	}
	if launching {
		plan, planErr := a.lib.StartPlan(target, request.Folder(a.lib), fmt.Sprintf(`%s It is handoff %d: once you have read it, run "sa ack %[2]d".`, brief.Prompt(), item.ID))
		if err = planErr; err == nil {
			result.Launch = new(opening)
			*result.Launch, err = a.tryBeside(c, plan)
			text += result.Launch.String()
		}
	}
	return errors.Join(a.emit(result, func() string { return text }), err)
}

func (a *app) handoffRequest(c *cli.Context, e absorb.Entry) (handoff.Request, error) {
	options, _ := a.briefOptions(c, nil) // only words can clash with --question
	source, err := a.sourceOf(c.String("target-cli"))
	pending := slices.DeleteFunc(slices.Clone(repeats(c, "pending")), func(note string) bool { return note == bare })
	return handoff.Request{
		Session: e, RequireAck: c.Bool("require-ack"), BriefOptions: options,
		Notes:  handoff.Notes{Done: repeats(c, "done"), Pending: pending, Blocked: repeats(c, "blocked"), DerivePending: len(pending) < len(repeats(c, "pending"))},
		Target: store.Target{CLI: source, Cwd: a.path(c, "target-cwd"), Session: c.String("target-session")},
	}, err
}
