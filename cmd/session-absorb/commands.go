package main

import "github.com/urfave/cli/v2"

// commands makes the commands, in the order of --help. It stops after the one with
// a name, since making them all would slow every start.
func (a *app) commands(last string) (commands []*cli.Command) {
	for _, command := range []func() *cli.Command{
		a.listCommand,
		a.pickCommand,
		a.hereCommand,
		a.lastCommand,
		a.digestCommand,
		a.askCommand,
		a.showCommand,

		a.searchCommand,
		a.blameCommand,

		a.briefCommand,
		a.handoffCommand,
		a.inboxCommand,
		a.ackCommand,
		a.launchCommand,
		a.forkMyselfCommand,
		a.resumeCommand,
		a.transferCommand,
		a.syncCommand,
		a.switchCommand,
		a.exportCommand,

		a.webCommand,

		a.initCommand,
		a.dbCommand,
		a.indexCommand,
		a.demoCommand,

		a.mcpCommand,

		a.retitleCommand,

		a.installCommand,
		a.uninstallCommand,
		a.doctorCommand,
		a.completionCommand,
		a.chatCommand,
		a.hookCommand,
		a.completeCommand, // last, since it needs all the others
	} {
		if commands = append(commands, command()); commands[len(commands)-1].Name == last {
			break
		}
	}
	return commands
}
