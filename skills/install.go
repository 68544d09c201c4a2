package skills

import (
	"slices"

	"session-absorb/absorb"
	"session-absorb/absorb/generated"
	"session-absorb/absorb/provider"
)

// Install copies the running program to ~/.local/bin and sets up the CLIs that
// are on this machine, or those that Sources name. A step that fails is in
// the Report, and does not stop the rest.
func Install(lib *absorb.Library, options Options) (Report, error) {
	j := newJob(lib, options)
	clis, err := j.installable()
	if err != nil {
		return Report{}, err
	}
	j.removeLeftovers(clis)
	if err := j.installProgram(); err != nil {
		return Report{}, err
	}
	if j.report.Changes[0].Action == Failed { // hooks would call a program that is not there
		return j.report, nil
	}
	j.importLegacyData()
	j.report.ToDo = j.pathProblems()
	wanted := j.wanted(clis)
	if len(wanted) == 0 {
		const fix = `Run "sa install" again once you have one, or name it, as in "sa install claude"`
		j.report.ToDo = append(j.report.ToDo, j.problem(fix, "No agent that takes chat commands was found"))
	}
	for _, cli := range clis {
		if slices.Contains(wanted, cli) {
			j.install(cli)
		} else {
			j.report.Skipped = append(j.report.Skipped, cli.CLI().Name)
		}
	}
	j.saveRecord()
	return j.report, nil
}

func (j *job) install(cli provider.Installable) {
	j.cli = cli.CLI().Name
	files := j.skillFiles(cli)
	j.retireLegacySkills(cli, files)
	for _, file := range files {
		j.installFile("skill", file)
	}
	if hookable, ok := cli.(provider.Hookable); ok {
		j.installHooks(cli.CLI().Source, hookable)
	}
	if pluggable, ok := cli.(provider.Pluggable); ok {
		if plugin := pluggable.Plugin(j.program); j.Plugin || cli.CLI().PluginByDefault || exists(plugin.Path) {
			j.installFile("plugin", plugin)
		}
	}
	if j.MCP {
		j.addEntry(j.mcpEntry(cli))
	}
	if forgetful, ok := cli.(provider.Forgetful); ok && j.KeepHistory {
		j.keepHistory(forgetful.Retention())
	}
	if auditor, ok := cli.(provider.HookAuditor); ok {
		j.report.ToDo = append(j.report.ToDo, auditor.AuditHooks(isOurHook)...)
	}
}

func (j *job) installFile(what string, file provider.File) {
	change := Change{Action: Updated, What: what, Path: file.Path}
	found, err := j.inspect(file)
	switch {
	case err != nil:
	case found == current:
		change.Action = Unchanged
	case found == foreign:
		change.keep("session-absorb did not write it. To get ours, move it away and run this again")
	case found == edited && !j.Force:
		change.keep("you have edited it. To replace it, run this again with --force")
	case found == edited:
		change.Note, err = j.backUp(file.Path)
	case found == absent && j.conflictingCommand(file) != "":
		change.Path = j.conflictingCommand(file)
		change.keep("it has the name of one of ours, which was left out so as not to hide it")
	case found == absent:
		change.Action = Added
	}
	if err == nil && (change.Action == Added || change.Action == Updated) {
		err = j.write(file.Path, []byte(generated.WithChecksum(file.Text)), 0o644)
	}
	j.addChange(change, err)
}
