package main

import (
	"context"
	"errors"
	"io"
	"strconv"
	"sync"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/cmd/session-absorb/internal/picker"
	"session-absorb/cmd/session-absorb/internal/term"
	"session-absorb/handoff"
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

// choose has the user pick a session.
func (a *app) choose(ctx context.Context, filter catalog.Filter) (absorb.Entry, error) {
	choice, err := a.runPicker(ctx, picker.Options{Filter: filter, SelectOnly: true})
	return choice.Session, err
}

// browse has the user pick a session and an action, and runs that.
func (a *app) browse(ctx context.Context, filter catalog.Filter) error {
	choice, err := a.runPicker(ctx, picker.Options{Filter: filter})
	if errors.Is(err, picker.ErrCancelled) {
		return nil // looking was all that was wanted
	}
	if err != nil {
		return err
	}
	e := choice.Session
	switch choice.Action {
	case picker.Digest:
		return a.digest(ctx, []absorb.Entry{e}, digestOptions{})
	case picker.Ask:
		return a.ask(ctx, e, absorb.Question{Text: choice.Text})
	case picker.Brief:
		return a.brief(ctx, e, handoff.BriefOptions{})
	case picker.Fork:
		return a.launch(ctx, e, handoff.ForkOptions{})
	case picker.Resume:
		return a.resume(ctx, e)
	case picker.HandOff:
		request := handoff.Request{Session: e}
		if choice.Text != "" {
			request.Notes.Pending = []string{choice.Text}
		}
		return a.handOff(ctx, request)
	case picker.Transfer:
		return a.transfer(ctx, e, transferOptions{TransferOptions: absorb.TransferOptions{To: choice.To}, Resume: true})
	case picker.ShowTurn:
		return a.show(e, strconv.Itoa(choice.Turn))
	}
	return a.show(e, "")
}

// runPicker holds warnings back until the picker has given up the screen.
func (a *app) runPicker(ctx context.Context, options picker.Options) (picker.Choice, error) {
	options.In = a.stdin
	options.Out = a.screen()
	if options.Out == nil {
		return picker.Choice{}, errors.New("the picker needs a terminal. " +
			"Use --open-terminal to open one, or --plain for a table")
	}
	var mu sync.Mutex
	var warnings []string
	settings := a.settings
	settings.Warn = func(message string) {
		mu.Lock()
		defer mu.Unlock()
		warnings = append(warnings, message)
	}
	lib := absorb.Open(a.env, settings)
	defer lib.Close()
	choice, err := picker.Run(ctx, lib, options)

	mu.Lock()
	defer mu.Unlock()
	for _, warning := range warnings {
		a.lib.Warnf("%s", warning)
	}
	if err != nil {
		return choice, err
	}
	choice.Session, err = a.lib.Catalog.Entry(choice.Session.Key) // it may have gone on since it was listed
	return choice, err
}
