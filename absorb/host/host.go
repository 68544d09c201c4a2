// Package host describes the process's surroundings: its variables, folders
// and clock. Only main reads them from the operating system; everything else is
// handed an Env, so a test cannot reach the real home folder by accident.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
)

// Env is one process's view of the machine.
type Env struct {
	Home       string
	Dir        string   // the working folder
	Vars       []string // KEY=value
	Executable string   // this program, for work that runs detached; may be empty
	ParentPID  int      // the process that started this one, or 0
	Now        func() time.Time
}

// Current returns the running process's Env.
func Current() (Env, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Env{}, fmt.Errorf("cannot find your home folder: %w. Set HOME and try again", err)
	}
	// A deleted working folder must not stop commands that do not need one.
	dir, _ := os.Getwd()
	if runtime.GOOS == "darwin" {
		// PWD has the letter case that was typed, and the CLIs record the disk's.
		dir, _ = syscall.Getwd()
	}
	executable, _ := os.Executable()
	return Env{
		Home:       filepath.Clean(home),
		Dir:        dir,
		Vars:       os.Environ(),
		Executable: executable,
		ParentPID:  os.Getppid(),
		Now:        time.Now,
	}, nil
}

// At returns an Env confined to home, with only the given variables.
func At(home string, vars ...string) Env {
	return Env{Home: home, Dir: home, Vars: append([]string{"HOME=" + home}, vars...), Now: time.Now}
}

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	for _, pair := range slices.Backward(e.Vars) {
		if key, value, _ := strings.Cut(pair, "="); sameName(key, name) {
			return value
		}
	}
	return ""
}

// With returns e with the KEY=value pairs set.
func (e Env) With(pairs ...string) Env {
	e.Vars = slices.Concat(e.Vars, pairs)
	return e
}

// Without returns e with the named variables removed.
func (e Env) Without(names ...string) Env {
	e.Vars = slices.DeleteFunc(slices.Clone(e.Vars), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(names, func(name string) bool { return sameName(key, name) })
	})
	return e
}

func sameName(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}

// Folder returns the folder that a variable names, or else fallback below Home.
func (e Env) Folder(variable string, fallback ...string) string {
	if value := e.Get(variable); value != "" {
		return e.Abs(value)
	}
	return filepath.Join(e.Home, filepath.Join(fallback...))
}

// DataDir holds what the user cannot rebuild.
func (e Env) DataDir() string {
	return filepath.Join(e.Folder("XDG_DATA_HOME", ".local", "share"), "session-absorb")
}

// CacheDir holds what can be deleted at any time.
func (e Env) CacheDir() string {
	return filepath.Join(e.Folder("XDG_CACHE_HOME", ".cache"), "session-absorb")
}

// TempDir is the folder for temporary files.
func (e Env) TempDir() string { return cmp.Or(e.Get("TMPDIR"), os.TempDir()) }

// MakeTempDir makes a new private folder in TempDir.
func (e Env) MakeTempDir() (string, error) { return os.MkdirTemp(e.TempDir(), "session-absorb-") }

// Abs resolves a path as the user typed it, against Dir and with a leading ~.
func (e Env) Abs(path string) string {
	switch {
	case path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/"):
		return filepath.Join(e.Home, path[1:])
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(e.Dir, path)
}

// Tilde shortens a path below Home for display.
func (e Env) Tilde(path string) string {
	if e.Home == "" || !Within(path, e.Home) {
		return path
	}
	return filepath.Join("~", path[len(e.Home):])
}

// ErrNotInstalled reports a program that is not on the Env's PATH.
var ErrNotInstalled = errors.New("is not installed, or not on PATH")

// LookPath finds a program on the Env's PATH rather than the process's.
func (e Env) LookPath(program string) (string, error) {
	path, err := interp.LookPathDir(e.Home, expand.ListEnviron(e.Vars...), program)
	if err != nil {
		return "", fmt.Errorf("%s %w", program, ErrNotInstalled)
	}
	return path, nil
}

// Command prepares argv to run in Dir with the Env's variables.
func (e Env) Command(ctx context.Context, argv ...string) (*exec.Cmd, error) {
	argv, err := e.Program(argv...)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = e.Dir
	cmd.Env = e.With("PWD=" + e.Dir).Vars
	// Killed outright, a CLI leaves its locks behind, and an npm launcher its child.
	cmd.Cancel = func() error {
		if cmd.Process.Signal(syscall.SIGTERM) != nil { // Windows has no such signal
			return cmd.Process.Kill()
		}
		return nil
	}
	cmd.WaitDelay = time.Second // then it is killed, even if a grandchild holds its pipes
	return cmd, nil
}

// Detach starts argv so that it outlives this process and its terminal.
func (e Env) Detach(argv ...string) error {
	cmd, err := e.Command(context.Background(), argv...)
	if err != nil {
		return err
	}
	cmd.SysProcAttr = Detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // reaps it if this process lives long
	return nil
}
