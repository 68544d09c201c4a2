// Package picker lets a person choose a session and an action, with the keyboard.
// It only chooses: its caller carries the choice out.
package picker

import (
	"context"
	"errors"
	"io"
	"os"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	tty "github.com/charmbracelet/x/term"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/session"
	"session-absorb/cmd/session-absorb/internal/term"
)

// ErrCancelled reports that the picker was left with no choice.
var ErrCancelled = absorb.NotFound("no session was chosen")

// Options adjust the picker.
type Options struct {
	// Filter's Query is the text that is typed at first.
	Filter catalog.Filter
	// SelectOnly ends at the session, and offers no actions.
	SelectOnly bool
	In         io.Reader
	Out        io.Writer
}

// Action is what to do with the chosen session.
type Action int

// The actions. Choice has what each needs.
const (
	ShowDetails Action = iota
	ShowTurn           // Turn
	Digest
	Ask // Text is the question
	Brief
	Fork
	Resume
	HandOff  // Text is what is pending, or empty
	Transfer // To
)

// Choice is a session, and what to do with it.
type Choice struct {
	Session absorb.Entry
	Action  Action
	Text    string
	Turn    int
	To      session.Source
}

// Run shows the picker, and restores the terminal however it ends.
func Run(ctx context.Context, lib *absorb.Library, options Options) (Choice, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m := newModel(ctx, lib, options, term.StyleFor(options.Out, lib.Env))
	if file, ok := options.Out.(*os.File); ok { // so that the very first frame is a whole one
		m.width, m.height, _ = tty.GetSize(file.Fd())
	}
	// At the default 60 frames a second, a key could wait 16 ms to be drawn. The style
	// has chosen the colours, and detecting them again would start tmux.
	_, err := tea.NewProgram(m, tea.WithContext(ctx), tea.WithInput(options.In), tea.WithOutput(options.Out),
		tea.WithEnvironment(lib.Env.Vars), tea.WithColorProfile(colorprofile.ANSI256), tea.WithFPS(120)).Run()
	switch {
	case err != nil && !errors.Is(err, tea.ErrInterrupted):
		return Choice{}, err
	case m.choice == nil:
		return Choice{}, ErrCancelled
	}
	return *m.choice, nil
}
