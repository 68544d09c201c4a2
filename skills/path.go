package skills

import (
	"path/filepath"
	"runtime"
	"strings"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
)

// pathProblems says why typing "sa" would not run the installed program.
func (j *job) pathProblems() []provider.Problem {
	dir := j.env.Tilde(binDir(j.env))
	fix := "Add this line to the end of " + j.profile() +
		`, then open a new terminal: export PATH="$HOME/.local/bin:$PATH"`
	if runtime.GOOS == "windows" {
		fix = "Put " + binDir(j.env) + " first in your Path variable, then open a new terminal"
	} else if strings.HasSuffix(j.env.Get("SHELL"), "fish") {
		fix = "Run: fish_add_path --move " + dir
	}
	onPath := false
	for _, folder := range filepath.SplitList(j.env.Get("PATH")) {
		onPath = onPath || host.Real(folder) == host.Real(binDir(j.env))
	}
	if !onPath {
		return []provider.Problem{j.problem(fix, `%s is not on PATH, so "sa" and "!sa" are not found`, dir)}
	}
	var problems []provider.Problem
	for _, name := range []string{shortName, programName} {
		found, err := j.env.LookPath(name)
		inBinDir := host.Real(filepath.Dir(found)) == host.Real(binDir(j.env))
		if err != nil || inBinDir || host.Real(found) == host.Real(j.program) {
			continue
		}
		problems = append(problems, j.problem(fix, "%q is shadowed: it runs %s, which comes before %s on PATH",
			name, j.env.Tilde(found), dir))
	}
	return problems
}

// profile is the file that a login shell reads, as it does for "!" in Codex.
func (j *job) profile() string {
	switch {
	case strings.HasSuffix(j.env.Get("SHELL"), "zsh"):
		return "~/.zprofile"
	case exists(filepath.Join(j.env.Home, ".bash_profile")):
		return "~/.bash_profile"
	}
	return "~/.profile"
}
