package skills

import (
	"errors"
	"os"
	"path/filepath"

	"session-absorb/absorb"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/store"
)

// Uninstall takes session-absorb out of the CLIs. Unless Sources name only some,
// it removes the program and its cache too. The user's data stays without Purge.
// With MCP, it removes only the server.
func Uninstall(lib *absorb.Library, options Options) (Report, error) {
	j := newJob(lib, options)
	clis, err := j.chosen()
	if err != nil {
		return Report{}, err
	}
	partly := len(j.Sources) > 0 || j.MCP
	if j.Purge && partly {
		return Report{}, errors.New("--purge deletes the aliases and handoffs of every CLI, so it cannot go with a CLI's name or --mcp")
	}
	for _, cli := range clis {
		j.uninstall(cli)
	}
	// After a failure a hook may be left, and the program is needed to try again.
	if j.cli = ""; !partly && j.report.Count(Failed) == 0 {
		j.removeProgram()
		j.removeData()
		j.ledger = ledger{TakenOver: j.ledger.TakenOver}
	}
	j.saveLedger()
	return j.report, nil
}

func (j *job) uninstall(cli provider.Configurable) {
	j.cli = cli.CLI().Name
	if j.removeEntry(j.mcpEntry(cli)); j.MCP {
		return
	}
	for _, file := range skillFiles(cli, j.program) {
		j.removeFile("skill", file)
	}
	if pluggable, ok := cli.(provider.Pluggable); ok {
		j.removeFile("plugin", pluggable.Plugin(j.program))
	}
	if hookable, ok := cli.(provider.Hookable); ok {
		j.removeHooks(hookable)
	}
}

func (j *job) removeFile(what string, file provider.File) {
	change := Change{Action: Removed, What: what, Path: file.Path}
	found, err := j.inspect(file)
	switch {
	case found == absent || found == foreign:
		return
	case found == edited && !j.Force:
		change.Action, change.Note = Kept, "you have edited it. Delete it yourself if you no longer want it"
	case found == edited:
		change.Note, err = j.backUp(file.Path)
	}
	if err == nil && change.Action == Removed {
		err = j.remove(file.Path)
	}
	j.record(change, err)
}

// removeData names its files one by one: Context Absorb keeps its own in the
// same folder, and backups are the user's.
func (j *job) removeData() {
	if cache := j.env.CacheDir(); exists(cache) {
		var err error
		if !j.lib.DryRun() {
			err = os.RemoveAll(cache)
		}
		j.record(Change{Action: Removed, What: "cache", Path: cache}, err)
	}
	change := Change{Action: Removed, What: "aliases and handoffs", Path: filepath.Join(j.env.DataDir(), store.FileName)}
	switch {
	case !exists(change.Path):
	case j.Purge:
		j.record(change, j.remove(change.Path))
		for _, path := range store.Files(j.env.DataDir()) {
			_ = j.remove(path) // it may be missing
		}
		_ = j.remove(j.env.DataDir()) // if it is empty
	default:
		change.Action, change.Note = Kept, "a later install picks them up. To be rid of them, delete this file"
		j.record(change, nil)
	}
}
