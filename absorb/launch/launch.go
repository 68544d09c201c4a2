// Package launch runs a CLI in this terminal or in a new one.
//
// A new terminal is never handed the command itself, only a starter: a shell
// that fetches it from this process. So no terminal gets to interpret the user's
// words, the child's variables do not depend on the terminal's server, and a
// launch succeeds only once the starter has really run.
//
// [Variable] overrides the choice of terminal.
package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"session-absorb/absorb/host"
)

// A Plan is a program to run for the user.
type Plan struct {
	Argv  []string
	Dir   string   // empty for the working folder
	Title string   // for the window or tab
	Unset []string // variables that the program must not inherit
}

// ErrNoTerminal reports that there is no terminal to open.
var ErrNoTerminal = errors.New("found no terminal to open")

// CommandLine returns the plan as a line to paste into a shell: sh, bash, zsh or
// fish, or PowerShell on Windows.
func (p Plan) CommandLine() string { return commandLine(p) }

// Here runs the plan in this process's own terminal, and waits for it to end.
// From then on Ctrl-C is the program's business and no longer cancels ctx.
func (p Plan) Here(ctx context.Context, env host.Env) error {
	p, env, err := p.resolve(env)
	if err != nil {
		return err
	}
	cmd, err := env.Command(ctx, p.Argv...)
	if err != nil {
		return err
	}
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr

	// The child would inherit signal.Ignore, so the signals are caught instead.
	keys := make(chan os.Signal, 1)
	signal.Reset(os.Interrupt)
	signal.Notify(keys, os.Interrupt, syscall.SIGQUIT)
	defer signal.Stop(keys)

	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s failed: %w", filepath.Base(p.Argv[0]), err)
	}
	return nil
}

// InNewTerminal starts the plan beside the terminal that the user is in, and
// says where, in words that follow "Opened in".
func (p Plan) InNewTerminal(ctx context.Context, env host.Env) (where string, err error) {
	p, env, err = p.resolve(env)
	if err != nil {
		return "", err
	}
	candidates, err := choose(env, runtime.GOOS)
	if err != nil {
		return "", err
	}
	// Variables can name a terminal that has since closed: Codex's daemon keeps
	// those of the one that started it. The next candidate may still work.
	var failures []error
	for _, t := range candidates {
		if where, err = t.open(ctx, env, p); err == nil {
			return where, nil
		}
		failures = append(failures, fmt.Errorf("cannot open %s: %w", t.place, err))
		if errors.Is(err, errNotStarted) || ctx.Err() != nil {
			break
		}
	}
	return "", errors.Join(failures...)
}

// longestArgument is Linux's limit.
const longestArgument = 128<<10 - 1

// resolve checks all that could stop the program from starting. It returns the
// plan with absolute paths, and the program's Env.
func (p Plan) resolve(env host.Env) (Plan, host.Env, error) {
	if len(p.Argv) == 0 {
		return p, env, errors.New("there is no command to launch")
	}
	p.Dir = env.Abs(p.Dir)
	if info, err := os.Stat(p.Dir); err != nil || !info.IsDir() {
		return p, env, fmt.Errorf("the folder %q does not exist. Restore it and try again", p.Dir)
	}
	var err error
	if p.Argv, err = env.Program(p.Argv...); err != nil {
		return p, env, err
	}
	for _, argument := range p.Argv[1:] {
		switch {
		case len(argument) > longestArgument:
			return p, env, fmt.Errorf("an argument of %d bytes is over the limit of 128 KiB. "+
				"Put the text in a file and name that", len(argument))
		case strings.ContainsRune(argument, 0):
			return p, env, errors.New("an argument holds a NUL character, which no program can be given. Remove it")
		}
	}
	env = env.Without(p.Unset...)
	env.Dir = p.Dir
	return p, env, nil
}
