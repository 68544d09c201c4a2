package main

import "github.com/urfave/cli/v2"

// commands lists every command, in the order of --help.
func (a *app) commands() []*cli.Command {
	return []*cli.Command{
		a.listCommand(),
		a.pickCommand(),
		a.hereCommand(),
		a.lastCommand(),
		a.digestCommand(),
		a.askCommand(),
		a.showCommand(),

		a.searchCommand(),
		a.blameCommand(),

		a.briefCommand(),
		a.handoffCommand(),
		a.inboxCommand(),
		a.ackCommand(),
		a.launchCommand(),
		a.forkMyselfCommand(),
		a.resumeCommand(),
		a.transferCommand(),
		a.syncCommand(),
		a.switchCommand(),
		a.exportCommand(),

		a.webCommand(),

		a.initCommand(),
		a.dbCommand(),
		a.indexCommand(),
		a.demoCommand(),

		a.mcpCommand(),

		a.retitleCommand(),

		a.installCommand(),
		a.uninstallCommand(),
		a.doctorCommand(),
		a.completionCommand(),
		a.completeCommand(),
		a.chatCommand(),
		a.hookCommand(),
	}
}
