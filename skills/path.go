package skills

import (
	"context"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
)

// loginTimeout outlasts a slow profile.
const loginTimeout = 10 * time.Second

// pathProblems says why typing "sa" would not run the installed program.
func (j *job) pathProblems() []provider.Problem {
	dir := j.env.Tilde(binDir(j.env))
	fix := j.pathFix()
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
		if err != nil || j.isInstalledPath(found) {
			continue
		}
		problems = append(problems, j.problem(fix, "%q is shadowed: it runs %s, which comes before %s on PATH",
			name, j.env.Tilde(found), dir))
	}
	return problems
}

// loginShellProblems asks a login shell which "sa" it finds. Codex runs "!" in one, and
// on macOS that puts /usr/sbin, which has another sa, first on PATH.
func (j *job) loginShellProblems() []provider.Problem {
	const marker = "sa is "
	shell := j.env.Get("SHELL")
	if shell == "" || runtime.GOOS == "windows" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), loginTimeout)
	defer cancel()
	// The inner shell reads this alike under any outer one. A profile may print lines of its own.
	cmd, err := j.env.Command(ctx, shell, "-l", "-c", `/bin/sh -c 'echo "`+marker+`$(command -v sa)"'`)
	if err != nil {
		return nil
	}
	output, _ := cmd.Output()
	at := strings.LastIndex(string(output), marker)
	if at < 0 { // the shell did not get that far, which says nothing about PATH
		return nil
	}
	found, _, _ := strings.Cut(string(output[at+len(marker):]), "\n")
	const cause = `a login shell, which Codex uses for "!sa", finds `
	switch {
	case found == "":
		return []provider.Problem{j.problem(j.pathFix(), cause+`no "sa"`)}
	case !j.isInstalledPath(found):
		return []provider.Problem{j.problem(j.pathFix(), cause+"%s first", j.env.Tilde(found))}
	}
	return nil
}

func (j *job) isInstalledPath(path string) bool {
	return host.Real(filepath.Dir(path)) == host.Real(binDir(j.env)) || host.Real(path) == host.Real(j.program)
}

func (j *job) pathFix() string {
	switch {
	case runtime.GOOS == "windows":
		return "Put " + binDir(j.env) + " first in your Path variable, then open a new terminal"
	case strings.HasSuffix(j.env.Get("SHELL"), "fish"):
		return "Run: fish_add_path --move " + j.env.Tilde(binDir(j.env))
	}
	return "Add this line to the end of " + j.profile() +
		`, then open a new terminal: export PATH="$HOME/.local/bin:$PATH"`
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
