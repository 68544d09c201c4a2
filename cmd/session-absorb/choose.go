package main

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
	"session-absorb/cmd/session-absorb/internal/picker"
	"session-absorb/cmd/session-absorb/internal/term"
)

// screen returns where the picker can be drawn, or nil. That is standard error
// if need be, so that a command's output can still be piped.
func (a *app) screen() io.Writer {
	for _, stream := range []io.Writer{a.stdout, a.stderr} {
		if term.IsTerminal(stream) && term.IsTerminal(a.stdin) && a.env.Get("TERM") != "dumb" {
			return stream
		}
	}
	return nil
}

// choose is called where a command needs a session and was given none.
func (a *app) choose(c *cli.Context, source session.Source) (absorb.Entry, error) {
	if a.screen() == nil {
		return absorb.Entry{}, fmt.Errorf(`name a session, as in "sa %s latest". Run "sa list" to see them`, c.Command.Name)
	}
	choice, err := a.runPicker(c, absorb.Filter{Source: source}, true)
	if err != nil {
		return absorb.Entry{}, err
	}
	return a.lib.Entry(choice.Session.Key)
}

// browse runs the picker, and then the action that was chosen in it.
func (a *app) browse(c *cli.Context, filter absorb.Filter) error {
	if a.screen() == nil {
		return errors.New("the picker needs a terminal. Use --open-terminal to open one, or --plain for a table")
	}
	if !c.IsSet("limit") {
		filter.Limit = 0
	}
	choice, err := a.runPicker(c, filter, c.Bool("select-only"))
	switch {
	case c.Bool("select-only") && err == nil:
		return a.emit(choice.Session, func() string { return choice.Session.Name() + "\n" })
	case !c.Bool("select-only") && errors.Is(err, picker.ErrCancelled):
		return nil // looking was all that was wanted
	case err != nil:
		return err
	}
	for _, flag := range []string{"json", "no-redact", "self", "dry-run"} {
		if taken, _ := flagNamed(a.program(choice.Args).Command(choice.Args[0]), "--"+flag); taken != nil && c.IsSet(flag) {
			choice.Args = append(choice.Args, "--"+flag+"="+c.String(flag))
		}
	}
	return execute(c.Context, a.invocation, choice.Args)
}

// runPicker holds warnings back until the picker has given up the screen.
func (a *app) runPicker(c *cli.Context, filter absorb.Filter, selectOnly bool) (picker.Choice, error) {
	var mu sync.Mutex
	var warnings []string
	options := a.options(c)
	options.Warn = func(message string) {
		mu.Lock()
		defer mu.Unlock()
		warnings = append(warnings, message)
	}
	lib := absorb.Open(a.env, options)
	defer lib.Close()
	choice, err := picker.Run(c.Context, lib, picker.Options{Filter: filter, SelectOnly: selectOnly, In: a.stdin, Out: a.screen()})
	mu.Lock()
	defer mu.Unlock()
	for _, warning := range warnings {
		a.lib.Warnf("%s", warning)
	}
	return choice, err
}
