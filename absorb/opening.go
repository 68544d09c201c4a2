package absorb

import (
	"context"
	"errors"
	"fmt"

	"session-absorb/absorb/launch"
	"session-absorb/absorb/termtext"
)

// Opening is what became of a plan.
type Opening struct {
	Opened  bool     `json:"opened"`
	Where   string   `json:"where,omitempty"`
	Command string   `json:"command"`
	Argv    []string `json:"argv"`
	Dir     string   `json:"dir"`

	whyNot string
}

// String says so in whole lines.
func (o Opening) String() string {
	if o.Opened {
		return "Opened in " + o.Where + ".\n"
	}
	return fmt.Sprintf("Nothing was opened: %s. To open it yourself, run:\n%s\n", o.whyNot, o.Command)
}

// OpenBeside runs a plan in a new terminal. Having no terminal is not an error. With
// an error too, the Opening has the command to run by hand.
func (l *Library) OpenBeside(ctx context.Context, plan launch.Plan) (Opening, error) {
	// Mask before quoting, which can make a secret unrecognisable.
	shown := launch.Plan{Dir: plan.Dir}
	for _, word := range plan.Argv {
		shown.Argv = append(shown.Argv, l.Clean(word))
	}
	opening := Opening{Command: termtext.Clean(shown.CommandLine()), Argv: shown.Argv, Dir: plan.Dir}
	if l.DryRun() {
		opening.whyNot = "this is a dry run"
		return opening, nil
	}
	where, err := plan.InNewTerminal(ctx, l.Env)
	if err == nil {
		opening.Opened = true
		opening.Where = where
		return opening, nil
	}
	opening.whyNot = l.Clean(err.Error())
	if errors.Is(err, launch.ErrNoTerminal) {
		return opening, nil
	}
	return opening, errors.New("the launch failed. Run the command above yourself, or set " + launch.Variable)
}
