package main

import (
	"embed"
	"fmt"
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/termtext"
)

//go:embed completions
var completionScripts embed.FS

// completedSessions is how many of the newest sessions are offered.
const completedSessions = 40

func (a *app) completionCommand() *cli.Command {
	return &cli.Command{
		Name:        "completion",
		Usage:       "print a shell's script for completing commands, flags and aliases",
		ArgsUsage:   "bash|zsh|fish",
		Description: example("source <(sa completion bash)"),
		Action: func(c *cli.Context) error {
			script, err := completionScripts.ReadFile("completions/sa." + strings.ToLower(c.Args().First()))
			if err != nil {
				return fmt.Errorf("there is no completion for %q. Name bash, zsh or fish", c.Args().First())
			}
			_, err = a.stdout.Write(script)
			return err
		},
	}
}

// completeCommand is what the scripts call, with the words up to the cursor. It
// prints each candidate, a tab and a description; with none, shells offer files.
func (a *app) completeCommand() *cli.Command {
	return &cli.Command{
		Name:            "complete",
		SkipFlagParsing: true,
		Usage:           "complete the last of some words",
		Action: func(c *cli.Context) error {
			words := splitAtEquals(c.Args().Slice())
			before := words[:len(words)-1]
			typed := words[len(words)-1]
			for _, candidate := range a.candidates(c.App.VisibleCommands(), before, typed) {
				if len(candidate.word) >= len(typed) && strings.EqualFold(candidate.word[:len(typed)], typed) {
					about := strings.ReplaceAll(termtext.Line(candidate.about, 70), "`", "")
					fmt.Fprintf(a.stdout, "%s\t%s\n", candidate.word, about)
				}
			}
			return nil
		},
	}
}

// splitAtEquals reads "--flag=value" as two words, also where bash made it three.
func splitAtEquals(typed []string) (words []string) {
	for i, word := range typed {
		switch flag, value, attached := strings.Cut(word, "="); {
		case word == "=" && i < len(typed)-1:
		case word == "=":
			words = append(words, "")
		case attached && strings.HasPrefix(flag, "--"):
			words = append(words, flag, value)
		default:
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		return []string{""}
	}
	return words
}

type candidate struct{ word, about string }

// candidates follows the commands' own usage lines, so a new flag needs no work here.
func (a *app) candidates(commands []*cli.Command, before []string, typed string) (found []candidate) {
	if len(before) == 0 && !strings.HasPrefix(typed, "-") {
		for _, command := range commands {
			found = append(found, candidate{command.Name, command.Usage})
		}
		return found
	}
	name := defaultCommand
	if len(before) > 0 && !strings.HasPrefix(before[0], "-") {
		name = before[0]
		before = before[1:]
	}
	command := commandNamed(commands, name)
	if command == nil {
		return nil
	}
	position := 0
	for i := 0; i < len(before); i++ {
		switch flag, valued := flagNamed(command, before[i]); {
		case valued && i == len(before)-1:
			_, usage, _ := strings.Cut(flag.(cli.DocGenerationFlag).GetUsage(), "`")
			placeholder, _, _ := strings.Cut(usage, "`")
			return a.values(placeholder, typed)
		case valued:
			i++
		case flag == nil:
			position++
		}
	}
	if strings.HasPrefix(typed, "-") {
		for _, flag := range command.VisibleFlags() {
			found = append(found, candidate{"--" + nameOf(flag), flag.(cli.DocGenerationFlag).GetUsage()})
		}
		return found
	}
	placeholders := strings.Fields(command.ArgsUsage)
	if strings.Contains(command.ArgsUsage, "...") {
		position = min(position, len(placeholders)-1)
	}
	if position >= len(placeholders) {
		return nil
	}
	return a.values(placeholders[position], typed)
}

// values completes a placeholder such as "[SESSION]", "CLI" or "never|auto|always".
func (a *app) values(placeholder, typed string) (found []candidate) {
	for _, choice := range regexp.MustCompile(`[\w-]+`).FindAllString(placeholder, -1) {
		switch {
		case choice == "SESSION":
			entries := a.lib.Catalog.List(catalog.Filter{Query: typed, Limit: completedSessions})
			for _, e := range a.lib.Catalog.AssignAliases(entries) {
				found = append(found, candidate{e.Name(), e.Title})
			}
			found = append(found,
				candidate{"here", "the newest other session of this project"},
				candidate{"latest", "the newest session"},
				candidate{"self", "this session"},
			)
		case choice == "CLI" || choice == "FROM" || choice == "TO":
			for _, cli := range a.lib.CLIs() {
				found = append(found, candidate{string(cli.Source), cli.Name})
			}
		case choice == strings.ToLower(choice):
			found = append(found, candidate{word: choice})
		}
	}
	return found
}
