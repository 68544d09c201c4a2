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
	"session-absorb/cmd/bench/corpus"
)

// A bench is a home folder full of sessions, and the programs to time there.
type bench struct {
	options
	env       host.Env
	bin       string
	workspace string // where briefs are written
	sessions  int
	bytes     int64
	probes    []corpus.Session // the smallest first
	isIndexed bool
}

func prepare(ctx context.Context, o options, scratch string) (*bench, error) {
	scratch = host.Real(scratch)
	home := filepath.Join(scratch, "home")
	b := &bench{options: o, bin: filepath.Join(scratch, "bin"), workspace: filepath.Join(home, "workspace")}
	b.env = host.At(home, "USERPROFILE="+home, "PATH="+b.bin, "TMPDIR="+scratch, "LANG=C.UTF-8", "TERM=xterm-256color", "SESSION_ABSORB_TERMINAL=none")
	if runtime.GOOS != "linux" {
		b.env.Vars = append(b.env.Vars, "SESSION_ABSORB_NO_BACKGROUND=1") // the meter could not end it
	}
	if err := os.MkdirAll(b.workspace, 0o700); err != nil {
		return nil, err
	}
	if err := b.fillHome(); err != nil {
		return nil, err
	}
	return b, b.fillBin(ctx)
}

const product = "session-absorb"

// fillBin gathers every program that a job may run.
func (b *bench) fillBin(ctx context.Context) error {
	packages := []string{"session-absorb/cmd/bench/meter", "session-absorb/cmd/bench/empty"}
	links := map[string]string{"jq": "jq", "rg": "rg", "git": "git"}
	if b.binary == "" {
		packages = append(packages, "session-absorb/cmd/session-absorb")
	} else {
		links[product] = b.binary
	}
	build := exec.CommandContext(ctx, "go", append([]string{"build", "-buildvcs=false", "-tags=urfave_cli_no_docs", "-ldflags=-s -w", "-o", b.bin + string(filepath.Separator)}, packages...)...)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build: %w. Run this from the repository\n%s", err, output)
	}
	// The CLIs are only ever looked for, so the empty program stands in for them.
	for _, p := range b.providers() {
		links[p.CLI().Program] = b.program("empty")
	}
	links["sa"] = cmp.Or(b.binary, b.program(product))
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
