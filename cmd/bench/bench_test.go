//go:build !windows

package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// tiny keeps a run short. Its figures mean nothing, so no test reads them.
var tiny = []string{"-sessions", "8", "-megabytes", "1", "-sizes", "100KB", "-handoffs", "3", "-runs", "1"}

func runTiny(t *testing.T, args ...string) (table string, err error) {
	t.Helper()
	for _, program := range []string{"go", "git", "jq", "rg"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	var out strings.Builder
	err = run(t.Context(), slices.Concat(tiny, args), &out, io.Discard)
	if errors.Is(err, errMissed) {
		err = nil
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
	return out.String(), err
}

func TestEveryJobRuns(t *testing.T) {
	table, err := runTiny(t, "-sizes", "100KB,1MB")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range []string{"3 pending handoffs", "| opencode, 1 MB |", "Index from nothing", "× jq"} {
		if !strings.Contains(table, row) {
			t.Errorf("no row has %s:\n%s", row, table)
		}
	}
}

func TestAStoreIsLeftAsItWas(t *testing.T) {
	store := t.TempDir()
	if _, err := runTiny(t, "-write", store); err != nil {
		t.Fatal(err)
	}
	survey := func() (files []string) {
		if err := filepath.Walk(store, func(path string, info fs.FileInfo, err error) error {
			// SQLite makes these two beside a database that is only read.
			if err == nil && !info.IsDir() && !strings.HasSuffix(path, "-shm") && !strings.HasSuffix(path, "-wal") {
				files = append(files, fmt.Sprint(path, info.Size(), info.ModTime()))
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
		return files
	}
	before := survey()
	table, err := runTiny(t, "-store", store, "-only", "transfer|handoff|hook")
	if err != nil || strings.Contains(table, "`list`") || !strings.Contains(table, "| codex, 100 kB |") {
		t.Errorf("%v:\n%s", err, table)
	}
	if after := survey(); !slices.Equal(before, after) {
		t.Errorf("the store was\n%q\nand is\n%q", before, after)
	}
}

func TestAWrongResultIsNotTimed(t *testing.T) {
	for script, want := range map[string]string{"echo nonsense": "without", "echo '1. '; exit 2": "exit status 2"} {
		binary := filepath.Join(t.TempDir(), "broken")
		if err := os.WriteFile(binary, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		table, err := runTiny(t, "-binary", binary, "-only", "^`list`$")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(table, "**failed**") {
			t.Errorf("%v:\n%s", err, table)
		}
	}
}

func TestBadFlags(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, c := range [][]string{
		{"home folder", "-store", home + "/"}, {"home folder", "-write", home},
		{"no sessions", "-store", t.TempDir()},
		{"-sizes", "-sizes", "big"}, {"from 1", "-runs", "0"}, {"regexp", "-only", "("}, {"not a flag", "list"},
	} {
		if err := run(t.Context(), c[1:], io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), c[0]) {
			t.Errorf("%q: %v", c[1:], err)
		}
	}
}

func TestEachLimitCanBeMissed(t *testing.T) {
	limit := budget{times: 4}.inMemory(40e6)
	for s, want := range map[sample]bool{{ratio: 4, memory: 40e6}: true, {ratio: 4.1}: false, {memory: 41e6}: false} {
		if limit.holds(s) != want {
			t.Errorf("%+v holds: %v", s, !want)
		}
	}
}

func TestAMissFailsTheRun(t *testing.T) {
	for ratio, want := range map[float64]error{4: nil, 5: errMissed} {
		timed := result{job: job{budget: budget{times: 4}}, sample: sample{ratio: ratio}}
		if err := summarize(io.Discard, []result{timed}); !errors.Is(err, want) {
			t.Errorf("a ratio of %v gives %v, want %v", ratio, err, want)
		}
	}
}
