package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"
)

const defaultCommand = "list"

// bare is the value of a flag that may be given without one.
const bare = "\x00"

// arrange puts the command first and its flags before its arguments, since the
// flag parser stops at the first argument.
func arrange(commands []*cli.Command, args []string) ([]string, error) {
	commandNamed := func(name string) *cli.Command {
		at := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(strings.ToLower(name)) })
		if at < 0 {
			return nil
		}
		return commands[at]
	}
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	if len(args) == 1 && args[0] == "version" {
		args = []string{"--version"}
	}
	command := commandNamed(defaultCommand)
	at := firstArgument(commands, args)
	switch {
	case at >= 0:
		if command = commandNamed(args[at]); command == nil {
			return nil, fmt.Errorf(`unknown command %q%s Run "sa --help" to see the commands`, args[at], suggestCommand(commands, args[at]))
		}
		args = slices.Delete(slices.Clone(args), at, at+1)
	case len(args) == 1 && slices.Contains([]string{"-h", "--help", "-v", "--version"}, args[0]):
		return args, nil
	}
	if command.SkipFlagParsing {
		if len(args) == 1 && (args[0] == "-h" || args[0] == "--help") {
			return []string{"--help", command.Name}, nil
		}
		return append([]string{command.Name}, args...), nil
	}
	args = joinNotes(command, args)
	flags, rest := []string{command.Name}, []string{"--"}
	for i := 0; i < len(args); i++ {
		flag, valued := flagNamed(command, args[i])
		switch {
		case args[i] == "--":
			rest, i = append(rest, args[i+1:]...), len(args)
		case args[i] == "-h" || args[i] == "--help":
			return []string{command.Name, "--help"}, nil
		case flag == nil && looksLikeFlag(args[i]):
			name, _, _ := strings.Cut(args[i], "=")
			return nil, fmt.Errorf(`%s has no flag %s. Run "sa %[1]s --help", or put "--" before words that start with a dash`, command.Name, name)
		case flag == nil:
			rest = append(rest, args[i])
		case !valued:
			flags = append(flags, args[i])
		case i+1 < len(args) && !isFlagOf(command, args[i+1]) && (!mayBeBare(flag) || !looksLikeFlag(args[i+1])):
			flags, i = append(flags, args[i], args[i+1]), i+1
		case mayBeBare(flag):
			flags = append(flags, args[i], bare)
		default:
			return nil, fmt.Errorf(`%s needs a value. Run "sa %s --help"`, args[i], command.Name)
		}
	}
	return append(flags, rest...), nil
}

// firstArgument finds the command's name, after flags that may be of any command.
func firstArgument(commands []*cli.Command, args []string) int {
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			return i
		}
		for _, command := range commands {
			if flag, valued := flagNamed(command, args[i]); flag != nil {
				if valued {
					i++
				}
				break
			}
		}
	}
	return -1
}

// flagNamed returns the flag that word sets, and whether its value is the next word.
func flagNamed(command *cli.Command, word string) (flag cli.Flag, valued bool) {
	name, _, attached := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(word, "-"), "-"), "=")
	if !strings.HasPrefix(word, "-") {
		return nil, false
	}
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag, !attached && flag.(cli.DocGenerationFlag).TakesValue()
		}
	}
	return nil, false
}

func isFlagOf(command *cli.Command, word string) bool {
	flag, _ := flagNamed(command, word)
	return flag != nil && strings.HasPrefix(word, "--")
}

// looksLikeFlag is true of "--note" and "--note=a b", but not of "-1", "-rf" or "-- a".
func looksLikeFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return len(name) > 2 && strings.HasPrefix(name, "--") && !strings.ContainsAny(name, " \t\n") && name[2] != '-'
}

func mayBeBare(flag cli.Flag) bool { return nameOf(flag) == "pending" }

func suggestCommand(commands []*cli.Command, typed string) string {
	for _, command := range commands {
		if !command.Hidden && smetrics.JaroWinkler(strings.ToLower(typed), command.Name, 0.7, 4) > 0.85 {
			return ": did you mean " + command.Name + "?"
		}
	}
	if strings.ContainsFunc(typed, unicode.IsDigit) && !strings.ContainsFunc(typed, unicode.IsSpace) { // an alias, id or menu number
		return `: did you mean "sa digest ` + typed + `"?`
	}
	return "."
}
