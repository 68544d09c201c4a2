package host

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Program returns argv as it can be run: with the path of its program, or of
// the one that npm's batch file stands for on Windows. cmd.exe reads a batch
// file's arguments as code, so any other is refused those that it would act on.
func (e Env) Program(argv ...string) ([]string, error) {
	path, err := e.LookPath(argv[0])
	if err != nil {
		return nil, err
	}
	if ext := filepath.Ext(path); strings.EqualFold(ext, ".cmd") || strings.EqualFold(ext, ".bat") {
		if start := e.behindShim(path); start != nil {
			return append(start, argv[1:]...), nil
		}
		if strings.ContainsAny(strings.Join(argv[1:], ""), "\"%^&|<>!\r\n") {
			return nil, fmt.Errorf(`%s is a batch file, which would run " %% ^ & | < > ! and line breaks as code. `+
				`Leave them out, or install its .exe`, path)
		}
	}
	return append([]string{path}, argv[1:]...), nil
}

// behindShim returns what a batch file of npm's runs, or nil for any other. Its
// last line ends in one of:
//
//	"%dp0%\PROGRAM.exe" %*
//	"%_prog%" OPTIONS "%dp0%\SCRIPT" %*
func (e Env) behindShim(path string) []string {
	data, _ := os.ReadFile(path)
	text := string(data)
	dir := filepath.Dir(path)
	line, passesAll := strings.CutSuffix(strings.TrimSpace(text), "%*")
	before, target, found := strings.Cut(line[strings.LastIndexByte(line, '\n')+1:], `"%dp0%\`)
	target, after, _ := strings.Cut(target, `"`)
	isNpms := strings.Contains(text, "CALL :find_dp0") && !strings.Contains(text, "@SET ")
	if !isNpms || !passesAll || !found || strings.TrimSpace(after) != "" {
		return nil
	}
	target = filepath.Join(dir, strings.ReplaceAll(target, `\`, "/"))
	if before == "" && strings.EqualFold(filepath.Ext(target), ".exe") {
		return []string{target}
	}
	if _, options, ok := strings.Cut(before, `"%_prog%"`); ok && strings.Contains(text, `SET "_prog=node"`) {
		for _, name := range []string{filepath.Join(dir, "node.exe"), "node"} {
			if node, err := e.LookPath(name); err == nil {
				return slices.Concat([]string{node}, strings.Fields(options), []string{target})
			}
		}
	}
	return nil
}
