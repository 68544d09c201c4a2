package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider/all"
)

// A bench is the programs to time, and the home folders to run them in.
type bench struct {
	options
	scratch string
	bin     string
	// main has the large store. crowded has the same sessions, and gets the pending handoffs.
	main, crowded *home
	// probes are the sessions of each CLI and size, in whichever home.
	probes []probe
}

func prepare(ctx context.Context, o options, scratch string) (*bench, error) {
	scratch = host.Real(scratch)
	b := &bench{options: o, scratch: scratch, bin: filepath.Join(scratch, "bin")}
	if err := b.makeHomes(); err != nil {
		return nil, err
	}
	return b, b.fillBin(ctx)
}

const product = "session-absorb"

// fillBin gathers every program that a job may run.
func (b *bench) fillBin(ctx context.Context) error {
	args := []string{
		"build", "-buildvcs=false", "-tags=urfave_cli_no_docs", "-ldflags=-s -w",
		"-o", b.bin + string(filepath.Separator),
		"session-absorb/cmd/bench/meter", "session-absorb/cmd/bench/empty",
	}
	links := map[string]string{"jq": "jq", "rg": "rg", "git": "git", "sa": cmp.Or(b.binary, b.program(product))}
	if b.binary == "" {
		args = append(args, "session-absorb/cmd/session-absorb")
	} else {
		links[product] = b.binary
	}
	build := exec.CommandContext(ctx, "go", args...)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build: %w. Run this from the repository\n%s", err, output)
	}
	// The CLIs are only ever looked for, so the empty program stands in for them.
	for _, p := range all.Providers(b.main.env) {
		if program := p.CLI().Program; program != "" {
			links[program] = b.program("empty")
		}
	}
	for name, program := range links {
		path, err := exec.LookPath(program)
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err != nil {
			return fmt.Errorf("%w. Install it and try again", err)
		}
		if err := os.Symlink(path, b.program(name)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) program(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(b.bin, name)
}
