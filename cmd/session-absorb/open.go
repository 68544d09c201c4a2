package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb/launch"
	"session-absorb/absorb/termtext"
)

// opening is what became of a plan.
type opening struct {
	Opened  bool     `json:"opened"`
	Where   string   `json:"where,omitempty"`
	Command string   `json:"command"`
	Argv    []string `json:"argv"`
	Dir     string   `json:"dir"`

	whyNot string
}

func (o opening) String() string {
	if o.Opened {
		return "Opened in " + o.Where + ".\n"
	}
	return fmt.Sprintf("Nothing was opened: %s. To open it yourself, run:\n%s\n", o.whyNot, o.Command)
}

// tryBeside runs a plan in a new terminal. Having no terminal is not an error.
func (a *app) tryBeside(c *cli.Context, plan launch.Plan) (opening, error) {
	// Mask before quoting, which can make a secret unrecognisable.
	shown := launch.Plan{Dir: plan.Dir}
	for _, word := range plan.Argv {
		shown.Argv = append(shown.Argv, a.lib.Clean(word))
	}
	o := opening{Command: termtext.Clean(shown.CommandLine()), Argv: shown.Argv, Dir: plan.Dir, whyNot: "this is a dry run"}
	if a.lib.DryRun() {
		return o, nil
	}
	var err error
	if o.Where, err = plan.InNewTerminal(c.Context, a.env); err != nil {
		o.whyNot = a.lib.Clean(err.Error())
	}
	if o.Opened = err == nil; o.Opened || errors.Is(err, launch.ErrNoTerminal) {
		return o, nil
	}
	return o, errors.New("the launch failed. Run the command above yourself, or set " + launch.Variable)
}

// openBeside is tryBeside for a command that has nothing else to print.
func (a *app) openBeside(c *cli.Context, plan launch.Plan) error {
	o, err := a.tryBeside(c, plan)
	return errors.Join(a.emit(o, o.String), err)
}

// takesOver reports whether a CLI may be run in this very terminal.
func (a *app) takesOver() bool { return a.interactive() && !a.json && !a.lib.DryRun() }

// openHere runs a plan in this terminal or, where there is none, beside it.
func (a *app) openHere(c *cli.Context, plan launch.Plan) error {
	if !a.takesOver() {
		return a.openBeside(c, plan)
	}
	a.lib.Close() // the CLI may run for hours
	return plan.Here(c.Context, a.env)
}
