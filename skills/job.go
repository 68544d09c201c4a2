package skills

import (
	"fmt"
	"path/filepath"
	"slices"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/session"
)

// Options say what to install or uninstall. A dry run is set on the Library.
type Options struct {
	// Sources are the CLIs to work on. With none, all are.
	Sources []session.Source
	// Force also replaces or removes edited skills, after backing them up.
	Force bool
	// MCP registers the server, and Plugin adds a plugin where a CLI has no hooks.
	MCP, Plugin bool
	// KeepHistory stops the CLIs from deleting old sessions.
	KeepHistory bool
	// Purge deletes the aliases and handoffs too.
	Purge bool
}

// job is one run of Install, Uninstall or Diagnose.
type job struct {
	Options
	lib     *absorb.Library
	env     host.Env
	program string   // where the installed executable is
	cli     string   // the name of the CLI being worked on
	retired []string // Context Absorb's skills, which a dry run still finds on disk
	report  Report

	record      installRecord
	savedRecord []byte // as it was read
}

func newJob(lib *absorb.Library, options Options) *job {
	j := &job{Options: options, lib: lib, env: lib.Env}
	j.program = filepath.Join(binDir(lib.Env), executable(programName))
	j.report.Changes = []Change{}
	j.loadRecord()
	return j
}

// chosen returns the CLIs that Sources name, or all.
func (j *job) chosen() ([]provider.Provider, error) {
	registry := provider.Registry(all.Providers(j.env))
	if len(j.Sources) == 0 {
		return registry, nil
	}
	var providers []provider.Provider
	for _, source := range j.Sources {
		p, err := registry.Named(source)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(providers, p) {
			providers = append(providers, p)
		}
	}
	return providers, nil
}

// installable returns those of the chosen CLIs that take skills.
func (j *job) installable() ([]provider.Installable, error) {
	providers, err := j.chosen()
	var clis []provider.Installable
	for _, p := range providers {
		if cli, ok := p.(provider.Installable); ok {
			clis = append(clis, cli)
		} else if len(j.Sources) > 0 {
			return nil, fmt.Errorf("%s has nothing to set up: its sessions are read as they are", p.CLI().Name)
		}
	}
	return clis, err
}

// present reports a CLI that has been run, or could be.
func (j *job) present(cli provider.Installable) bool {
	_, err := j.env.LookPath(cli.CLI().Program)
	return err == nil || exists(cli.ConfigDir())
}

// wanted returns those of clis to set up: the named ones, or else those that are present.
func (j *job) wanted(clis []provider.Installable) []provider.Installable {
	if len(j.Sources) > 0 {
		return clis
	}
	return slices.DeleteFunc(slices.Clone(clis), func(cli provider.Installable) bool { return !j.present(cli) })
}

func (j *job) problem(fix, cause string, args ...any) provider.Problem {
	return provider.Problem{Cause: fmt.Sprintf(cause, args...), Fix: fix}
}
