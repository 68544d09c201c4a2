package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/hooks/chat"
)

func (a *app) chatCommand() *cli.Command {
	return &cli.Command{
		Name: "chat", Usage: "for the skills to call: do what a chat command does",
		ArgsUsage:       "absorb|handoff|inbox|ack [WORDS]",
		Description:     example("sa chat absorb 2 fork", "sa chat absorb digest the UI session"),
		SkipFlagParsing: true,
		Action: func(c *cli.Context) error {
			skill := strings.TrimLeft(c.Args().First(), "/$")
			words := c.Args().Tail()
			if skill == "" || isHelp(skill) {
				return cli.ShowSubcommandHelp(c)
			}
			talk := chat.New(a.lib, runForChat, 0)
			// A model may quote all the words as one, but "--done=a b" is one word.
			if len(words) == 1 && !strings.Contains(strings.Split(words[0], " ")[0], "=") {
				return a.printChat(talk.Type(c.Context, skill, words[0]))
			}
			return a.printChat(talk.Say(c.Context, skill, words))
		},
	}
}

func (a *app) printChat(answer chat.Answer) error {
	switch complaint := strings.TrimPrefix(answer.Output, "sa: "); {
	case answer.Code == exitNotFound:
		return absorb.NotFound("%s", complaint)
	case answer.Code != 0:
		return errors.New(complaint)
	case answer.LeadMatters:
		answer.Output = answer.Quoted(answer.Output)
	}
	_, err := fmt.Fprintln(a.stdout, answer.Output)
	return err
}

// runForChat is a chat.Runner.
func runForChat(ctx context.Context, env host.Env, caller session.Key, args []string) chat.Result {
	var stdout, stderr strings.Builder
	code := run(ctx, invocation{
		env:   env.Without("FORCE_COLOR"),
		stdin: strings.NewReader(""), stdout: &stdout, stderr: &stderr,
		caller: caller, inChat: true,
	}, args)
	return chat.Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: code}
}

// asTyped spells a command as the user would type it: "sa inbox", or in a chat "/inbox".
func (a *app) asTyped(command string) string {
	if a.inChat {
		return chat.Spell(a.lib, command)
	}
	return "sa " + command
}
