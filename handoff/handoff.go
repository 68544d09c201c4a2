package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
)

// Request is a handoff to be made.
type Request struct {
	Session absorb.Entry
	Notes   Notes
	// Target's session may be named in any way. With no folder and no session,
	// the handoff is for the sender's project.
	Target     store.Target
	RequireAck bool
	// Launch and NoLaunch override the default, which is to open a session if the
	// handoff is for another CLI.
	Launch, NoLaunch bool
	BriefOptions

	// launchIsOptional saves the handoff even if its CLI cannot be started.
	launchIsOptional bool
}

// Sent is a handoff that was saved, or in a dry run would have been.
type Sent struct {
	Item
	Brief Brief `json:"-"`
	// Launch is nil unless a session was to be opened on the brief.
	Launch *absorb.Opening `json:"launch,omitempty"`
}

// Send is Create, and then opens the receiver if one is to be opened. If only that fails,
// it returns the error with Launch set.
func Send(ctx context.Context, lib *absorb.Library, r Request) (Sent, error) {
	cli, err := r.cliToLaunch(lib)
	if err != nil {
		return Sent{}, err
	}
	item, brief, err := Create(ctx, lib, r)
	if err != nil || cli == "" {
		return Sent{Item: item, Brief: brief}, err
	}
	prompt := fmt.Sprintf(`%s It is handoff %d: once you have read it, run "sa ack %[2]d".`, brief.Prompt(), item.ID)
	plan, err := lib.StartPlan(cli, r.folder(lib), prompt)
	if err != nil {
		return Sent{}, fmt.Errorf("handoff %d is saved, but cannot be opened: %w", item.ID, err)
	}
	SwitchIfLimited(lib, r.Session, store.Switch{To: session.Key{Source: cli}, Handoff: item.ID})
	opening, err := lib.OpenBeside(ctx, plan)
	return Sent{Item: item, Brief: brief, Launch: &opening}, err
}

// cliToLaunch returns "" if nothing is to be opened. It fails before anything is written.
func (r Request) cliToLaunch(lib *absorb.Library) (session.Source, error) {
	cli := cmp.Or(r.Target.CLI, r.Session.Source)
	switch {
	case r.Launch && r.NoLaunch:
		return "", errors.New("--launch and --no-launch contradict each other. Give one of them")
	case r.Launch && r.Target.Session != "":
		return "", errors.New("a handoff never launches into a target session, which may be open. " +
			"Leave out --launch: that session finds it in its inbox")
	case !r.Launch && (r.NoLaunch || cli == r.Session.Source || r.Target.Session != ""):
		return "", nil
	}
	_, err := lib.StartPlan(cli, r.folder(lib), "")
	switch {
	case err == nil:
		return cli, nil
	case r.launchIsOptional && !r.Launch:
		lib.Warnf("nothing was opened: %v", err)
		return "", nil
	}
	return "", fmt.Errorf("%w. With --no-launch the handoff is only saved", err)
}

// folder is where the receiver will work.
func (r Request) folder(lib *absorb.Library) string {
	if r.Target.Cwd == "" && host.RequireFolder(r.Session.Cwd) != nil {
		return lib.Env.Dir
	}
	return cmp.Or(r.Target.Cwd, r.Session.Cwd)
}

// Create saves a handoff, whole or not at all.
func Create(ctx context.Context, lib *absorb.Library, r Request) (Item, Brief, error) {
	if err := r.Notes.check(); err != nil {
		return Item{}, Brief{}, err
	}
	target, err := r.resolveTarget(lib)
	if err != nil {
		return Item{}, Brief{}, err
	}
	data, err := lib.Catalog.Store()
	if err != nil {
		return Item{}, Brief{}, err
	}
	text, notes, err := compose(ctx, lib, r.Session, r.BriefOptions, &r.Notes)
	if err != nil {
		return Item{}, Brief{}, err
	}
	// The file comes first, so that no row ever names a brief that is not there.
	brief, err := save(lib, r.Session, cmp.Or(r.Workspace, r.folder(lib)), text)
	if err != nil {
		return Item{}, Brief{}, err
	}
	h := store.Handoff{
		CreatedAt: lib.Env.Now().UTC(),
		Source:    r.Session.Source, SessionID: r.Session.ID, Cwd: r.Session.Cwd, Title: r.Session.Title,
		Target: target, Notes: notes, RequireAck: r.RequireAck, BriefPath: brief.Path,
	}
	if !lib.DryRun() {
		h.ID, err = data.AddHandoff(h, text, lib.Catalog.Thread(r.Session.Key)...)
		if err != nil {
			_ = os.Remove(brief.Path) // it is harmless if it stays
			return Item{}, Brief{}, err
		}
		rememberProject(lib, target)
	}
	return itemOf(lib, h), brief, nil
}

// rememberProject keeps a handoff in its inbox when its folder is removed or renamed.
func rememberProject(lib *absorb.Library, target store.Target) {
	if target.Cwd == "" {
		return
	}
	if err := lib.Catalog.RememberProject(target.Cwd); err != nil {
		lib.Warnf("the handoff will not follow its folder if that moves: %v", err)
	}
}

func (r Request) resolveTarget(lib *absorb.Library) (store.Target, error) {
	target := r.Target
	if target.Cwd != "" {
		if err := host.RequireFolder(target.Cwd); err != nil {
			return target, fmt.Errorf("%w. Check --target-cwd", err)
		}
		target.Cwd = host.Real(target.Cwd)
		target.CwdGiven = true
	}
	if target.Session != "" {
		key, err := lib.Catalog.Resolve(target.Session, target.CLI)
		if err != nil {
			return target, fmt.Errorf("--target-session: %s", err.Error()) // a wrong flag, not an empty result
		}
		target.CLI = key.Source
		target.Session = key.ID
	} else if target.Cwd == "" {
		target.Cwd = lib.Catalog.Project(r.folder(lib)).Root
	}
	return target, nil
}

// Undo withdraws a session's last handoff, unless it has been acknowledged.
func Undo(lib *absorb.Library, sender absorb.Entry) (Item, error) {
	data, err := lib.Catalog.Store()
	if err != nil {
		return Item{}, err
	}
	last, found, err := data.LastHandoff(sender.Key)
	if err != nil {
		return Item{}, err
	}
	if !found {
		return Item{}, absorb.NotFound("%s has no handoff to withdraw", sender.Name())
	}
	if !lib.DryRun() {
		if err := data.Withdraw(last.ID, lib.Env.Now()); err != nil {
			return Item{}, err
		}
	}
	item, err := Find(lib, last.ID)
	if item.Status == Acknowledged {
		return item, fmt.Errorf("handoff %d has been acknowledged by %s, so it stays. Send another to correct it",
			item.ID, item.AckBy)
	}
	return item, err
}
