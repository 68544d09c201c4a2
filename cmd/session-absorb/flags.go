package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
)

func commonFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("json", "print JSON"),
		switchFlag("no-redact", "do not mask secrets"),
		textFlag("self", "take `SESSION` as the calling session"),
	}
}

// A namedFlag has its names at hand. The library's own flags find theirs with a regexp,
// and it asks each flag again for every other.
type namedFlag struct {
	libraryFlag
	names []string
}

type libraryFlag interface {
	cli.DocGenerationFlag
	cli.ActionableFlag
	cli.VisibleFlag
}

func named(flag libraryFlag, names ...string) cli.Flag { return &namedFlag{flag, names} }

func (f *namedFlag) Names() []string { return f.names }

func nameOf(flag cli.Flag) string { return flag.Names()[0] }

func switchFlag(name, usage string) cli.Flag {
	return named(&cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}, name)
}

func textFlag(name, usage string) cli.Flag { return presetFlag(name, "", usage) }

func presetFlag(name, value, usage string) cli.Flag {
	return named(&cli.StringFlag{Name: name, Value: value, Usage: usage}, name)
}

func durationFlag(name string, value time.Duration, usage string) cli.Flag {
	return named(&cli.DurationFlag{Name: name, Value: value, Usage: usage}, name)
}

// countFlag takes a number from 1. Where value is 0, the usage gives the default.
func countFlag(name string, value int, usage string) cli.Flag {
	flag := &cli.IntFlag{Name: name, Value: value, Usage: usage, Action: func(_ *cli.Context, n int) error {
		if n < 1 {
			return fmt.Errorf("--%s is %d. Give a number from 1", name, n)
		}
		return nil
	}}
	if value == 0 {
		flag.Usage, flag.DefaultText, _ = strings.Cut(usage, "; ")
	}
	return named(flag, name)
}

func sourceFlag() cli.Flag {
	return named(&cli.StringFlag{Name: "source", Aliases: []string{"from"}, Usage: "only sessions of this `CLI`: claude, codex, gemini or opencode"}, "source", "from")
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
func oneOf(c *cli.Context, flag string, choices ...string) (string, error) {
	value := strings.ToLower(strings.TrimSpace(c.String(flag)))
	for _, choice := range choices {
		if value == choice || value == "" {
			return value, nil
		}
	}
	return "", fmt.Errorf("--%s is %q. Use one of: %s", flag, c.String(flag), strings.Join(choices, ", "))
}

// repeated collects a flag's values exactly as they were typed.
type repeated []string

func (r *repeated) Set(value string) error {
	*r = append(*r, value)
	return nil
}

func (r *repeated) String() string { return "" }

func repeatedFlag(name, usage string) cli.Flag {
	return named(&cli.GenericFlag{Name: name, Usage: usage, Value: new(repeated)}, name)
}

func repeats(c *cli.Context, name string) []string { return *c.Generic(name).(*repeated) }

// example is a command's description in --help.
func example(lines ...string) string { return "Example:\n  " + strings.Join(lines, "\n  ") }
