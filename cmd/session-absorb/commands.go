package main

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/urfave/cli/v2"
)

// commandGroup is the commands for one thing that a user wants to do.
type commandGroup struct {
	// heading is empty for the commands that only programs call, which help leaves out.
	heading  string
	commands []*cli.Command
}

// commandGroups returns every command, in the order of --help.
func (a *app) commandGroups() []commandGroup {
	group := func(heading string, commands ...*cli.Command) commandGroup {
		for _, command := range commands {
			command.Hidden = heading == ""
		}
		return commandGroup{heading, commands}
	}
	return []commandGroup{
		group("Every day",
			a.hereCommand(), a.statusCommand(), a.listCommand(), a.switchCommand(), a.searchCommand()),
		group("Read a session",
			a.digestCommand(), a.askCommand(), a.diffCommand(), a.showCommand(), a.lastCommand(), a.pickCommand(),
			a.blameCommand(), a.webCommand()),
		group("Leave work for later",
			a.handoffCommand(), a.inboxCommand(), a.ackCommand(), a.briefCommand()),
		group("Carry on elsewhere",
			a.resumeCommand(), a.launchCommand(), a.forkMyselfCommand(), a.transferCommand(), a.syncCommand(),
			a.exportCommand()),
		group("Set up",
			a.installCommand(), a.doctorCommand(), a.demoCommand(), a.initCommand(), a.completionCommand(),
			a.mcpCommand(), a.dbCommand(), a.indexCommand(), a.uninstallCommand()),
		group("",
			a.chatCommand(), a.hookCommand(), a.retitleCommand(), a.completeCommand()),
	}
}

func commandsIn(groups []commandGroup) []*cli.Command {
	var commands []*cli.Command
	for _, group := range groups {
		commands = append(commands, group.commands...)
	}
	return commands
}

// overview is the text of "sa --help".
func overview(groups []commandGroup) string {
	var text strings.Builder
	text.WriteString("sa moves context between coding-agent sessions.\n\nUsage: sa [COMMAND] [ARGUMENTS] [FLAGS]\n")
	for _, group := range groups {
		if group.heading == "" {
			continue
		}
		fmt.Fprintf(&text, "\n%s:\n", group.heading)
		for _, command := range group.commands {
			fmt.Fprintf(&text, "  %-12s %s\n", command.Name, command.Usage)
		}
	}
	fmt.Fprintf(&text, "\n%s\n", ansi.Wordwrap("It reads the sessions of "+cliNames()+".", 90, ""))
	text.WriteString(`With no command, sa lists the sessions. "sa COMMAND --help" has its flags and an example.` + "\n")
	text.WriteString("Exit status: 0 for success, 1 if nothing was found, 2 for any other failure.\n")
	return text.String()
}

// cliNames lists the CLIs as their makers name them.
func cliNames() string {
	var names []string
	for _, cli := range registry().CLIs() {
		names = append(names, cli.Name)
	}
	return strings.Join(names, ", ")
}
