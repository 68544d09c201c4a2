package skills

import (
	"bytes"
	"errors"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/kballard/go-shellquote"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
)

const (
	programName = "session-absorb"
	shortName   = "sa" // an executable, since shell aliases are not found under "!"
)

func binDir(env host.Env) string { return filepath.Join(env.Home, ".local", "bin") }

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// commandLine quotes a program and its arguments for the shell of a hook.
func commandLine(program string, args ...string) string {
	return shellquote.Join(append([]string{commandName(filepath.ToSlash(program), runtime.GOOS)}, args...)...)
}

// commandName falls back on PATH where Windows would need quotes. The shell there
// may be Git Bash or PowerShell, which takes a quoted path for text and not a command.
func commandName(program, system string) string {
	if system == "windows" && (shellquote.Join(program) != program || strings.ContainsAny(program, ",‘’“”")) {
		return path.Base(program)
	}
	return program
}

func (j *job) shortPath() string { return filepath.Join(binDir(j.env), executable(shortName)) }

// isOurBuild recognises any release of this program by the build information
// that Go puts in it.
func isOurBuild(data []byte) bool {
	return bytes.Contains(data, []byte("\nmod\t"+programName+"\t"))
}

// isOurProgram also counts a link whose target has been deleted.
func isOurProgram(path string) bool {
	if target, err := os.Readlink(path); err == nil && target == programName {
		return true
	}
	data, _ := os.ReadFile(path)
	return isOurBuild(data)
}

func (j *job) installProgram() error {
	if j.env.Executable == "" {
		return errors.New("cannot find this program's own file. Run it by its full path")
	}
	build, err := os.ReadFile(j.env.Executable)
	if err != nil {
		return err
	}
	change, err := j.place(j.program, build, func() error { return j.replace(j.program, build, 0o755) })
	if j.record(change, err); err != nil {
		return nil
	}

	short := j.shortPath()
	old, _ := os.ReadFile(short)
	if exists(short) && !isOurProgram(short) && !isWrapper(old) && !j.Force {
		j.record(Change{Action: Kept, What: "program", Path: short, Note: `it is another program. Type "session-absorb" in full, or replace it with --force`}, nil)
		return nil
	}
	j.record(j.place(short, build, func() error {
		if runtime.GOOS == "windows" { // where a symlink needs a privilege
			return j.replace(short, build, 0o755)
		}
		_ = os.Remove(short)
		return os.Symlink(programName, short)
	}))
	return nil
}

// isWrapper reports a script that only stands for this program's name.
func isWrapper(data []byte) bool {
	return bytes.HasPrefix(data, []byte("#!")) && bytes.Contains(data, []byte(programName))
}

// place calls put unless path holds build already. It first sets aside anything
// there that is not an earlier release.
func (j *job) place(path string, build []byte, put func() error) (change Change, err error) {
	change = Change{Action: Added, What: "program", Path: path}
	if old, _ := os.ReadFile(path); bytes.Equal(old, build) {
		change.Action = Unchanged
		return change, nil
	}
	if exists(path) {
		if change.Action = Updated; !isOurProgram(path) {
			change.Note, err = j.setAside(path)
		}
	}
	if err != nil || j.lib.DryRun() {
		return change, err
	}
	if runtime.GOOS == "windows" { // where a running program can be renamed, but not replaced
		_ = os.Rename(path, path+".old")
		defer os.Remove(path + ".old")
	}
	return change, put()
}

func (j *job) removeProgram() {
	for _, path := range []string{j.shortPath(), j.program} {
		if isOurProgram(path) {
			j.record(Change{Action: Removed, What: "program", Path: path}, j.remove(path))
		}
	}
}

// pathProblems says why typing "sa" would not run the installed program.
func (j *job) pathProblems() []provider.Problem {
	dir := j.env.Tilde(binDir(j.env))
	fix := `Add this line to the end of ` + j.profile() + `, then open a new terminal: export PATH="$HOME/.local/bin:$PATH"`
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
		if found, err := j.env.LookPath(name); err == nil && host.Real(filepath.Dir(found)) != host.Real(binDir(j.env)) && host.Real(found) != host.Real(j.program) {
			problems = append(problems, j.problem(fix, "%q is shadowed: it runs %s, which comes before %s on PATH", name, j.env.Tilde(found), dir))
		}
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
