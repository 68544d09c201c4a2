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
	change, err := j.installExecutable(j.program, build, func() error { return j.replace(j.program, build, 0o755) })
	j.addChange(change, err)
	if err != nil {
		return nil
	}

	short := j.shortPath()
	old, _ := os.ReadFile(short)
	if exists(short) && !isOurProgram(short) && !isWrapper(old) && !j.Force {
		const note = `it is another program. Type "session-absorb" in full, or replace it with --force`
		j.addChange(Change{Action: Kept, What: "program", Path: short, Note: note}, nil)
		return nil
	}
	j.addChange(j.installExecutable(short, build, func() error {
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

// installExecutable calls put unless path holds build already. It first sets aside
// anything there that is not an earlier release.
func (j *job) installExecutable(path string, build []byte, put func() error) (change Change, err error) {
	change = Change{Action: Added, What: "program", Path: path}
	if old, _ := os.ReadFile(path); bytes.Equal(old, build) {
		change.Action = Unchanged
		return change, nil
	}
	if exists(path) {
		change.Action = Updated
		if !isOurProgram(path) {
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
			j.addChange(Change{Action: Removed, What: "program", Path: path}, j.remove(path))
		}
	}
}
