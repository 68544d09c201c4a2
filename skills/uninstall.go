package skills

import (
	"errors"
	"os"
	"path/filepath"

	"session-absorb/absorb"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/store"
)

// Uninstall takes session-absorb out of the CLIs. Unless Sources name only some,
// it removes the program and its cache too. The user's data stays without Purge.
// With MCP, it removes only the server.
func Uninstall(lib *absorb.Library, options Options) (Report, error) {
	j := newJob(lib, options)
	clis, err := j.installable()
	if err != nil {
		return Report{}, err
	}
	partly := len(j.Sources) > 0 || j.MCP
	if j.Purge && partly {
		return Report{}, errors.New("--purge deletes the aliases and handoffs of every CLI, " +
			"so it cannot go with a CLI's name or --mcp")
	}
	j.removeLeftovers(clis)
	for _, cli := range clis {
		j.uninstall(cli)
	}
	j.cli = ""
	// After a failure a hook may be left, and the program is needed to try again.
	if !partly && j.report.Count(Failed) == 0 {
		j.removeProgram()
		j.removeData()
		j.record = installRecord{TakenOver: j.record.TakenOver}
	}
	j.saveRecord()
	return j.report, nil
}

func (j *job) uninstall(cli provider.Installable) {
	j.cli = cli.CLI().Name
	j.removeEntry(j.mcpEntry(cli))
	if j.MCP {
		return
	}
	for _, file := range j.skillFiles(cli) {
		j.removeFile("skill", file)
	}
	if pluggable, ok := cli.(provider.Pluggable); ok {
		j.removeFile("plugin", pluggable.Plugin(j.program))
	}
	if hookable, ok := cli.(provider.Hookable); ok {
		j.removeHooks(hookable)
	}
	if forgetful, ok := cli.(provider.Forgetful); ok {
		j.leaveHistory(forgetful.Retention())
	}
}

func (j *job) removeFile(what string, file provider.File) {
	change := Change{Action: Removed, What: what, Path: file.Path}
	found, err := j.inspect(file)
	switch {
	case found == absent || found == foreign:
		return
	case found == edited && !j.Force:
		change.keep("you have edited it. Delete it yourself if you no longer want it")
	case found == edited:
		change.Note, err = j.backUp(file.Path)
	}
	if err == nil && change.Action == Removed {
		err = j.remove(file.Path)
	}
	j.addChange(change, err)
}

// removeData names its files one by one: Context Absorb keeps its own in the
// same folder, and backups are the user's.
func (j *job) removeData() {
	if cache := j.env.CacheDir(); exists(cache) {
		var err error
		if !j.lib.DryRun() {
			err = os.RemoveAll(cache)
		}
		j.addChange(Change{Action: Removed, What: "cache", Path: cache}, err)
	}
	storePath := filepath.Join(j.env.DataDir(), store.FileName)
	if exists(storePath) {
		change := Change{Action: Removed, What: "aliases and handoffs", Path: storePath}
		if j.Purge {
			j.addChange(change, j.remove(storePath))
		} else {
			change.keep("a later install picks them up. To be rid of them, delete this file")
			j.addChange(change, nil)
		}
	}
	if j.Purge && j.report.Count(Failed) == 0 {
		maskKey := filepath.Join(j.env.DataDir(), redact.KeyFile)
		for _, path := range append(store.Files(j.env.DataDir()), maskKey) {
			_ = j.remove(path) // it may be missing
		}
		_ = j.remove(j.env.DataDir()) // if it is empty
	}
}
