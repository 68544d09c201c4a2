package handoff

import (
	"cmp"
	"context"
	"fmt"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
	"session-absorb/absorb/launch"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
)

// ForkMode is how a session's context gets to a new terminal.
type ForkMode string

// The modes of a fork. The zero value is AutoFork.
const (
	AutoFork   ForkMode = "auto"   // NativeFork where that can be done
	NativeFork ForkMode = "native" // the CLI's own fork
	BriefFork  ForkMode = "brief"  // a new session, started on a brief
)

// ForkOptions adjust PrepareFork.
type ForkOptions struct {
	// To is the CLI to open. By default it is the session's own.
	To   session.Source
	Mode ForkMode
	BriefOptions
}

// Fork is a new session that is ready to be opened.
type Fork struct {
	Plan launch.Plan
	// BriefPath is empty for the CLI's own fork.
	BriefPath string
}

// PrepareFork says how to open a new session with another's context. It saves a brief
// if one is needed, but only once it is sure that the CLI can be opened.
func PrepareFork(ctx context.Context, lib *absorb.Library, e absorb.Entry, options ForkOptions) (Fork, error) {
	to := cmp.Or(options.To, e.Source)
	if options.Mode == NativeFork && to != e.Source {
		return Fork{}, fmt.Errorf(`only %s can fork its own session. Use --mode brief, or "sa transfer" for `+
			`the whole history`, lib.CLI(e.Source).Name)
	}
	if options.Mode == NativeFork || options.Mode != BriefFork && to == e.Source && lib.CanFork(e) {
		plan, err := lib.ForkPlan(ctx, e, options.Question)
		return Fork{Plan: plan}, err
	}

	options.Workspace = cmp.Or(options.Workspace, e.Cwd)
	dir := e.Cwd
	if host.RequireFolder(dir) != nil {
		dir = options.Workspace
	}
	if _, err := lib.StartPlan(to, dir, Brief{}.Prompt()); err != nil {
		return Fork{}, err
	}
	brief, err := WriteBrief(ctx, lib, e, options.BriefOptions)
	if err != nil {
		return Fork{}, err
	}
	plan, err := lib.StartPlan(to, dir, brief.Prompt())
	if err == nil && to != e.Source {
		SwitchIfLimited(lib, e, store.Switch{To: session.Key{Source: to}})
	}
	return Fork{Plan: plan, BriefPath: brief.Path}, err
}
