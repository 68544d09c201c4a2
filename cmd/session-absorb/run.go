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
	// exits is set if the process ends with the run, which closes its files.
	exits bool
}

// run carries out one command line, and returns the exit status.
func run(ctx context.Context, in invocation, args []string) int {
	err := execute(ctx, in, args)
	if err == nil {
		return 0
	}
	fmt.Fprintln(in.stderr, "sa:", redact.New().Text(termtext.Clean(err.Error())))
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
	program := a.program(args)
	args, err := arrange(program.Commands, args)
	if err == nil {
		err = program.RunContext(ctx, append([]string{"sa"}, args...))
	}
	if a.lib != nil && !in.exits {
		a.lib.Close()
	}
	return err
}

func (a *app) program(args []string) *cli.App {
	var name string
	if len(args) > 0 {
		name = args[0]
	}
	program := &cli.App{
		Name: "sa", HelpName: "sa", Usage: "move context between Claude Code, Codex, Gemini CLI and OpenCode sessions",
		UsageText: "sa [COMMAND] [ARGUMENTS] [FLAGS]",
		Description: `With no command, sa lists the sessions. "sa COMMAND --help" has its flags and an example.` + "\n" +
			"Exit status: 0 for success, 1 if nothing was found, 2 for any other failure.",
		Version: buildVersion(), Commands: a.commands(name),
		Reader: a.stdin, Writer: a.stdout, ErrWriter: a.stderr,
		HideHelpCommand: true, DisableSliceFlagSeparator: true,
		ExitErrHandler: func(*cli.Context, error) {}, // only main exits
	}
	for _, command := range program.Commands {
		command.Flags = append(command.Flags, commonFlags()...)
		command.HideHelpCommand = true
		command.Before = a.open
		command.OnUsageError = func(c *cli.Context, err error, _ bool) error {
			cause := strings.NewReplacer("flag -", "flag --", "parse error", "give a whole number, or for a time one such as 30s").Replace(err.Error())
			return fmt.Errorf(`%s. Run "sa %s --help"`, cause, c.Command.Name)
		}
	}
	return program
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
