package hooks

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/termtext"
)

// maxLog is the size at which the log starts again.
const maxLog = 256 << 10

// LogPath is the file in which hooks note their faults.
func LogPath(env host.Env) string { return filepath.Join(env.CacheDir(), "hooks.log") }

// Log notes a fault. If even that fails, there is nobody to tell.
func Log(env host.Env, fault error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(LogPath(env)); err == nil && info.Size() > maxLog {
		flags |= os.O_TRUNC
	}
	_ = os.MkdirAll(env.CacheDir(), 0o700)
	if file, err := os.OpenFile(LogPath(env), flags, 0o600); err == nil {
		fmt.Fprintln(file, env.Now().Format(time.RFC3339), termtext.Line(redact.New().Text(fault.Error()), 1000))
		_ = file.Close()
	}
}

// LastFault returns the newest line of the log, or "".
func LastFault(env host.Env) string {
	data, _ := os.ReadFile(LogPath(env))
	data = bytes.TrimSpace(data)
	return termtext.Clean(string(data[bytes.LastIndexByte(data, '\n')+1:]))
}
