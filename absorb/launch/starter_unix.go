//go:build !windows

package launch

import (
	"os"
	"path/filepath"
	"syscall"

	"session-absorb/absorb/host"
)

func commandLine(p Plan) string { return posixLine(p) }

// newStarter serves the script through a named pipe: the variables in it never
// reach the disk or the process list, and writing ends only once a shell reads.
func newStarter(folder string, env host.Env, p Plan) (starter, error) {
	pipe := filepath.Join(folder, "start")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		return starter{}, &os.PathError{Op: "mkfifo", Path: pipe, Err: err}
	}
	started := make(chan error, 1)
	go func() { started <- serve(pipe, posixScript(env, p)) }()
	withdraw := func() {
		// Opening the other end releases a writer that is still waiting.
		reader, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		_ = os.Remove(pipe)
		if err == nil {
			_ = reader.Close()
		}
	}
	return starter{[]string{"/bin/sh", pipe}, started, withdraw}, nil
}

// serve is os.WriteFile, except that it never creates a file.
func serve(pipe, script string) error {
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = writer.Close() }()
	_, err = writer.WriteString(script)
	return err
}
