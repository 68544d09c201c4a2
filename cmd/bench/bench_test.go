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
	"time"
)

// tiny keeps a run short. Its figures mean nothing, so no test reads them.
var tiny = []string{"-sessions", "8", "-megabytes", "1", "-sizes", "100KB", "-runs", "1"}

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
	if err = run(t.Context(), slices.Concat(tiny, args), &out, io.Discard); errors.Is(err, errMissed) {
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
	for _, row := range []string{"empty Go", "`rg -c`", "`jq -c .type` on 1 MB", "`digest`, opencode, 1 MB", "Session-start hook, codex", "Index from nothing", "MCP", "Picker", "`web`"} {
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
	if err := os.Remove(filepath.Join(store, "corpus.json")); err != nil { // so it is surveyed like any other
		t.Fatal(err)
	}
	survey := func() (files []string) {
		if err := filepath.Walk(store, func(path string, info fs.FileInfo, err error) error {
			if err == nil {
				files = append(files, fmt.Sprint(path, info.Size(), info.ModTime()))
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
		return files
	}
	before := survey()
	table, err := runTiny(t, "-store", store, "-only", "transfer|handoff|grew|hook|brief|switch")
	if err != nil || strings.Contains(table, "`list`") || !strings.Contains(table, "grew") {
		t.Errorf("%v:\n%s", err, table)
	}
	if after := survey(); !slices.Equal(before, after) {
		t.Errorf("the store was\n%q\nand is\n%q", before, after)
	}
}

func TestAWrongResultIsNotTimed(t *testing.T) {
	for script, want := range map[string]string{"echo nonsense": "without", "echo '1. sa digest'; exit 2": "exit status 2"} {
		binary := filepath.Join(t.TempDir(), "broken")
		if err := os.WriteFile(binary, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		table, err := runTiny(t, "-binary", binary, "-only", "^`list`$")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(table, "| `list` | | | | | | **failed** |") {
			t.Errorf("%v:\n%s", err, table)
		}
	}
}

func TestBadFlags(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, c := range [][]string{
		{"home folder", "-store", home + "/"}, {"home folder", "-write", home}, {"no sessions", "-store", t.TempDir()},
		{"-sizes", "-sizes", "big"}, {"from 1", "-runs", "0"}, {"regexp", "-only", "("}, {"not a flag", "list"},
	} {
		if err := run(t.Context(), c[1:], io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), c[0]) {
			t.Errorf("%q: %v", c[1:], err)
		}
	}
}

func TestEachLimitCanBeMissed(t *testing.T) {
	limits := timesEmpty(4)
	limits.memory, limits.cache, limits.wait = 40e6, 220e6, time.Second
	measured := map[string]sample{limits.baseline.name: {cpu: 2}}
	if v := judge(sample{ratio: 4, memory: 40e6, cache: 220e6, wait: time.Second}, limits, measured); v.missed || v.figures[0] != "4.0 × empty" {
		t.Errorf("at its limits: %+v", v)
	}
	for _, s := range []sample{{ratio: 4.1}, {memory: 41e6}, {cache: 221e6}, {wait: 2 * time.Second}} {
		if !judge(s, limits, measured).missed {
			t.Errorf("%+v holds", s)
		}
	}
	idling := target{idle: 1, baseline: limits.baseline}
	if judge(sample{cpu: 11, wall: 1000}, idling, measured).missed || !judge(sample{cpu: 13, wall: 1000}, idling, measured).missed {
		t.Error("the idle share is not what the extra time added to the baseline")
	}
}
