package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestProgramLooksBehindShimsOfNpm(t *testing.T) {
	const (
		head    = "@ECHO off\r\nCALL :find_dp0\r\n"
		forNode = "SET \"_prog=node\"\r\ntitle %COMSPEC% & \"%_prog%\" --quiet \"%dp0%\\node_modules\\a b\\cli.js\" " +
			"%*\r\n"
		words = "say \"hi\" & go\non"
	)
	dir := t.TempDir()
	env, node := At(dir, "PATH="+dir), filepath.Join(dir, "node.exe")
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	write(node, "")
	for text, want := range map[string][]string{
		head + forNode: {node, "--quiet", filepath.Join(dir, "node_modules", "a b", "cli.js"), words},
		head + "\"%dp0%\\bin\\cli.exe\"   %*\r\n": {filepath.Join(dir, "bin", "cli.exe"), words},
		// Each of these does something more, which running its target would lose.
		head + "@SET MODE=1\r\n" + forNode:                  nil,
		head + "\"%dp0%\\cli.exe\" --safe %*":               nil,
		head + strings.Replace(forNode, "=node", "=bun", 1): nil,
		"set KEY=1\r\n\"%dp0%\\cli.exe\" %*":                nil,
	} {
		write(filepath.Join(dir, "cli.cmd"), text)
		got, err := env.Program("cli.cmd", words)
		if !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
		if _, err := env.Program("cli.cmd", "plain words"); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}
