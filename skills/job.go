package skills

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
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
	ledger  ledger
	saved   []byte // the ledger as it was read
}

// ledger remembers what cannot be seen afterwards, so that Uninstall leaves no
// trace. Without it, Uninstall leaves at worst an empty object or folder.
type ledger struct {
	// Created are the settings files and folders that did not exist.
	Created []string `json:"created,omitempty"`
	// Blanks are those of settings.JSON, by path.
	Blanks map[string]map[string]string `json:"blanks,omitempty"`
	// TakenOver are the CLIs in which Context Absorb's skills were replaced.
	TakenOver []session.Source `json:"taken_over,omitempty"`
}

func newJob(lib *absorb.Library, options Options) *job {
	j := &job{Options: options, lib: lib, env: lib.Env, program: filepath.Join(binDir(lib.Env), executable(programName))}
	j.report.Changes = []Change{}
	if data, err := os.ReadFile(j.ledgerPath()); err == nil {
		_ = json.Unmarshal(data, &j.ledger)
	}
	if j.ledger.Blanks == nil {
		j.ledger.Blanks = map[string]map[string]string{}
	}
	j.saved, _ = json.MarshalIndent(j.ledger, "", "  ")
	return j
}

func (j *job) ledgerPath() string { return filepath.Join(j.env.DataDir(), "install.json") }

func (j *job) saveLedger() {
	data, _ := json.MarshalIndent(j.ledger, "", "  ")
	if j.lib.DryRun() || bytes.Equal(data, j.saved) {
		return
	}
	err := os.MkdirAll(j.env.DataDir(), 0o700)
	if string(data) == "{}" {
		err = os.Remove(j.ledgerPath())
		_ = os.Remove(j.env.DataDir()) // if it is empty
	} else if err == nil {
		err = j.write(j.ledgerPath(), data, 0o600)
	}
	if j.cli = ""; err != nil && !errors.Is(err, fs.ErrNotExist) {
		j.record(Change{What: "record of this install", Path: j.ledgerPath()}, err)
	}
}

// chosen returns the CLIs that Sources name, or all.
func (j *job) chosen() ([]provider.Configurable, error) {
	providers := j.lib.Providers()
	if len(j.Sources) > 0 {
		providers = nil
	}
	for _, source := range j.Sources {
		p, err := j.lib.Provider(source)
		if err != nil {
			return nil, err
		}
		providers = append(providers, p)
	}
	var clis []provider.Configurable
	for _, p := range providers {
		if cli, ok := p.(provider.Configurable); ok && !slices.Contains(clis, cli) {
			clis = append(clis, cli)
		}
	}
	return clis, nil
}

// present reports a CLI that has been run, or could be.
func (j *job) present(cli provider.Configurable) bool {
	_, err := j.env.LookPath(cli.CLI().Program)
	return err == nil || exists(cli.ConfigDir())
}

func (j *job) problem(fix, cause string, args ...any) provider.Problem {
	return provider.Problem{Cause: fmt.Sprintf(cause, args...), Fix: fix}
}
