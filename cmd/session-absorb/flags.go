package main

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/termtext"
)

func commonFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("json", "print JSON"),
		switchFlag("no-redact", "do not mask secrets"),
		textFlag("self", "take `SESSION` as the calling session"),
	}
}

func nameOf(flag cli.Flag) string { return flag.Names()[0] }

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

// textFlag takes a string. aliases are its other spellings.
func textFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.StringFlag{Name: name, Aliases: aliases, Usage: usage}
}

func presetFlag(name, value, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Value: value, Usage: usage}
}

// countFlag takes a number from 1. Where value is 0, the usage gives the default after "; ".
func countFlag(name string, value int, usage string) cli.Flag {
	flag := &cli.IntFlag{Name: name, Value: value, Usage: usage}
	flag.Action = func(_ *cli.Context, n int) error {
		if n < 1 {
			return fmt.Errorf("--%s is %d. Give a number from 1", name, n)
		}
		return nil
	}
	if value == 0 {
		flag.Usage, flag.DefaultText, _ = strings.Cut(usage, "; ")
	}
	return flag
}

// registry describes the CLIs for help texts. It is tied to no home folder.
var registry = sync.OnceValue(func() provider.Registry { return all.Providers(host.Env{}) })

// sourceChoices lists what --source takes.
func sourceChoices() string { return termtext.Alternatives(registry().Sources()) }

// targetChoices lists what a transfer's --to takes.
func targetChoices() string {
	return termtext.Alternatives(append(registry().Importers().Sources(), string(absorb.Markdown)))
}

func sourceFlag() cli.Flag {
	return textFlag("source", "only sessions of this `CLI`: "+sourceChoices(), "from")
}

func sessionFlag() cli.Flag {
	return textFlag("session", "the `SESSION`: its alias, id, title, menu number, latest, here or self")
}

func dryRunFlag() cli.Flag {
	return switchFlag("dry-run", "show what would happen, and change nothing")
}

func workspaceFlag() cli.Flag { return textFlag("workspace", "save the brief below `DIR`") }

// subjectFlags are those of a command that acts on one session.
func subjectFlags(own ...cli.Flag) []cli.Flag {
	return append([]cli.Flag{sessionFlag(), sourceFlag()}, own...)
}

// oneOf returns a flag's value in lower case, which must be unset or among choices.
func oneOf[T ~string](c *cli.Context, flag string, choices ...T) (T, error) {
	value := T(strings.ToLower(strings.TrimSpace(c.String(flag))))
	if value == "" || slices.Contains(choices, value) {
		return value, nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return "", fmt.Errorf("--%s is %q. Use one of: %s", flag, c.String(flag), strings.Join(names, ", "))
}

// repeated collects a flag's values exactly as they were typed.
type repeated []string

func (r *repeated) Set(value string) error {
	*r = append(*r, value)
	return nil
}

func (r *repeated) String() string { return "" }

func repeatedFlag(name, usage string) cli.Flag {
	return &cli.GenericFlag{Name: name, Usage: usage, Value: new(repeated)}
}

func repeats(c *cli.Context, name string) []string { return *c.Generic(name).(*repeated) }

// example is a command's description in --help.
func example(lines ...string) string { return "Example:\n  " + strings.Join(lines, "\n  ") }
