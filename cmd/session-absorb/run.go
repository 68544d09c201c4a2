package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

const (
	exitNotFound = 1
	exitFailure  = 2
)

// invocation is all that one run sees of the world.
type invocation struct {
	env            host.Env
	stdin          io.Reader
	stdout, stderr io.Writer
	// caller is the session that typed the command, where a hook has said.
	caller session.Key
	// inChat is set if it was typed as a chat command.
	inChat bool
	// outside is the user's own environment, where env is the demo's.
	outside *host.Env
}

// run carries out one command line, and returns the exit status.
func run(ctx context.Context, in invocation, args []string) int {
	return report(in.stderr, execute(ctx, in, args))
}

// report prints a command's error, and returns the exit status for it.
func report(stderr io.Writer, err error) int {
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, "sa:", redact.New().Text(termtext.Clean(err.Error())))
	if errors.Is(err, absorb.ErrNotFound) {
		return exitNotFound
	}
	return exitFailure
}

func execute(ctx context.Context, in invocation, args []string) error {
	if isHookCall(args) {
		runHook(ctx, in, args[1:])
		return nil
	}
	a := &app{invocation: in}
	defer a.close()
	program := a.program()
	args, err := arrange(program.Commands, args)
	if err != nil {
		return err
	}
	return program.RunContext(ctx, append([]string{"sa"}, args...))
}

func (a *app) program() *cli.App {
	groups := a.commandGroups()
	program := &cli.App{
		Name:                      "sa",
		HelpName:                  "sa",
		Version:                   buildVersion(),
		Commands:                  commandsIn(groups),
		CustomAppHelpTemplate:     overview(groups),
		Reader:                    a.stdin,
		Writer:                    a.stdout,
		ErrWriter:                 a.stderr,
		HideHelpCommand:           true,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {}, // only main exits
	}
	for _, command := range program.Commands {
		command.Flags = append(command.Flags, commonFlags()...)
		command.HideHelpCommand = true
		command.Before = a.open
		command.OnUsageError = explainUsageError
	}
	return program
}

func explainUsageError(c *cli.Context, err error, _ bool) error {
	reword := strings.NewReplacer(
		"flag -", "flag --",
		"parse error", "give a whole number, or for a time one such as 30s",
	)
	return fmt.Errorf(`%s. Run "sa %s --help"`, reword.Replace(err.Error()), c.Command.Name)
}

func buildVersion() string {
	if version != "" {
		return version
	}
	built := "development"
	if info, ok := debug.ReadBuildInfo(); ok {
		built = cmp.Or(strings.TrimPrefix(info.Main.Version, "(devel)"), built)
	}
	return built
}
