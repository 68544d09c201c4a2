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
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	if len(args) == 1 && slices.Contains([]string{"version", "-v", "--version"}, args[0]) {
		return []string{"--version"}, nil
	}
	if len(args) == 1 && isHelp(args[0]) {
		return args, nil
	}
	name := defaultCommand
	if at := firstArgument(commands, args); at >= 0 {
		name = args[at]
		args = slices.Delete(slices.Clone(args), at, at+1)
	}
	command := commandNamed(commands, name)
	switch {
	case command == nil:
		return nil, fmt.Errorf(`unknown command %q%s Run "sa --help" to see the commands`,
			name, suggestCommand(commands, name))
	case !command.SkipFlagParsing:
		return flagsFirst(command, joinNotes(command, args))
	case len(args) == 1 && isHelp(args[0]):
		return []string{"--help", command.Name}, nil
	}
	return append([]string{command.Name}, args...), nil
}

func flagsFirst(command *cli.Command, args []string) ([]string, error) {
	flags := []string{command.Name}
	rest := []string{"--"}
	for len(args) > 0 {
		word := args[0]
		args = args[1:]
		flag, takesValue := flagNamed(command, word)
		switch {
		case word == "--":
			return slices.Concat(flags, rest, args), nil
		case isHelp(word):
			return []string{command.Name, "--help"}, nil
		case flag == nil && looksLikeFlag(word):
			name, _, _ := strings.Cut(word, "=")
			return nil, fmt.Errorf(`%s has no flag %s. Run "sa %[1]s --help", or put "--" before words that `+
				`start with a dash`, command.Name, name)
		case flag == nil:
			rest = append(rest, word)
		case !takesValue:
			flags = append(flags, word)
		case len(args) > 0 && canBeValue(command, flag, args[0]):
			flags = append(flags, word, args[0])
			args = args[1:]
		case mayBeBare(flag):
			flags = append(flags, word, bare)
		default:
			return nil, fmt.Errorf(`%s needs a value. Run "sa %s --help"`, word, command.Name)
		}
	}
	return append(flags, rest...), nil
}

func canBeValue(command *cli.Command, flag cli.Flag, word string) bool {
	return !isFlagOf(command, word) && (!mayBeBare(flag) || !looksLikeFlag(word))
}

func isHelp(word string) bool { return word == "-h" || word == "--help" }

// commandNamed returns the command with a name in any letter case, or nil.
func commandNamed(commands []*cli.Command, name string) *cli.Command {
	for _, command := range commands {
		if command.HasName(strings.ToLower(name)) {
			return command
		}
	}
	return nil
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
	looksLikeSession := strings.ContainsFunc(typed, unicode.IsDigit) && !strings.ContainsFunc(typed, unicode.IsSpace)
	if looksLikeSession {
		return `: did you mean "sa digest ` + typed + `"?`
	}
	return "."
}
