package main

import (
	"context"
	"errors"

	"session-absorb/absorb/launch"
)

// openBeside runs a plan in a new terminal, and says what became of it.
func (a *app) openBeside(ctx context.Context, plan launch.Plan) error {
	opening, err := a.lib.OpenBeside(ctx, plan)
	return errors.Join(a.emit(opening, opening.String), err)
}

// takesOver reports whether a CLI may be run in this very terminal.
func (a *app) takesOver() bool { return a.interactive() && !a.json && !a.lib.DryRun() }

// openHere runs a plan in this terminal or, where there is none, beside it.
func (a *app) openHere(ctx context.Context, plan launch.Plan) error {
	if !a.takesOver() {
		return a.openBeside(ctx, plan)
	}
	a.lib.Close() // the CLI may run for hours
	return plan.Here(ctx, a.env)
}
