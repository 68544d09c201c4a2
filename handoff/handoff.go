package handoff

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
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
	BriefOptions
}

// Folder is where the receiver will work.
func (r Request) Folder(lib *absorb.Library) string {
	if r.Target.Cwd == "" && absorb.RequireFolder(r.Session.Cwd) != nil {
		return lib.Env.Dir
	}
	return cmp.Or(r.Target.Cwd, r.Session.Cwd)
}

// Create saves a handoff, whole or not at all.
func Create(ctx context.Context, lib *absorb.Library, r Request) (Item, Brief, error) {
	if err := r.Notes.check(); err != nil {
		return Item{}, Brief{}, err
	}
	target, err := r.target(lib)
	if err != nil {
		return Item{}, Brief{}, err
	}
	data, err := lib.Store()
	if err != nil {
		return Item{}, Brief{}, err
	}
	text, notes, err := compose(ctx, lib, r.Session, r.BriefOptions, &r.Notes)
	if err != nil {
		return Item{}, Brief{}, err
	}
	// The file comes first, so that no row ever names a brief that is not there.
	brief, err := save(lib, r.Session, cmp.Or(r.Workspace, r.Folder(lib)), text)
	if err != nil {
		return Item{}, Brief{}, err
	}
	h := store.Handoff{
		CreatedAt: lib.Env.Now().UTC(), Source: r.Session.Source, SessionID: r.Session.ID, Cwd: r.Session.Cwd, Title: r.Session.Title,
		Target: target, Notes: notes, RequireAck: r.RequireAck, BriefPath: brief.Path,
	}
	if !lib.DryRun() {
		if h.ID, err = data.AddHandoff(h, text); err != nil {
			_ = os.Remove(brief.Path) // it is harmless if it stays
			return Item{}, Brief{}, err
		}
	}
	return itemOf(lib, h, r.Session.Alias), brief, nil
}

func (r Request) target(lib *absorb.Library) (store.Target, error) {
	target := r.Target
	if target.Cwd != "" {
		if err := absorb.RequireFolder(target.Cwd); err != nil {
			return target, fmt.Errorf("%w. Check --target-cwd", err)
		}
		target.Cwd = host.Real(target.Cwd)
	}
	if target.Session != "" {
		key, err := lib.Resolve(target.Session, target.CLI)
		if err != nil {
			return target, fmt.Errorf("--target-session: %s", err.Error()) // a wrong flag, not an empty result
		}
		target.CLI, target.Session = key.Source, key.ID
	} else if target.Cwd == "" {
		target.Cwd = lib.Project(r.Folder(lib)).Root
	}
	return target, nil
}
