package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers run from the top down. A package imports only from its own and below.
var layers = [][]string{
	{"cmd/..."},
	{"skills/...", "hooks/..."},
	{"handoff"},
	{"absorb"},
	{"absorb/digest", "absorb/transfer", "absorb/index", "absorb/launch"},
	{"absorb/catalog"},
	{"absorb/store"},
	{"absorb/provider/...", "absorb/atomicfile"},
	{"absorb/progress"},
	{"absorb/changes", "absorb/internal/...", "rank/..."},
	{
		"absorb/session", "absorb/host", "absorb/redact/...", "absorb/termtext",
		"absorb/generated", "absorb/shell", "absorb/sqlite",
	},
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer []string) bool {
		return slices.ContainsFunc(layer, func(pattern string) bool {
			tree, isTree := strings.CutSuffix(pattern, "...")
			return pkg == pattern || isTree && strings.HasPrefix(pkg+"/", tree)
		})
	})
}

// isVendor reports the package of one CLI.
func isVendor(pkg string) bool {
	name, isProvider := strings.CutPrefix(pkg, "absorb/provider/")
	return isProvider && name != "all" && name != "providertest"
}

func TestImportsRunOneWay(t *testing.T) {
	const root = "../.."
	imports := 0
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		isSource := strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go")
		isHidden := strings.Contains(filepath.ToSlash(path[len(root):]), "/.")
		if err != nil || !isSource || isHidden {
			return err
		}
		pkg := filepath.ToSlash(filepath.Dir(path[len(root)+1:]))
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "session-absorb/")
			if !ours {
				continue
			}
			imports++
			if layerOf(imported) < layerOf(pkg) || isVendor(imported) && pkg != "absorb/provider/all" {
				t.Errorf("%s must not import %s", path, imported)
			}
		}
		return nil
	})
	if err != nil || imports == 0 {
		t.Fatalf("checked %d imports: %v", imports, err)
	}
}
