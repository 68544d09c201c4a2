package claude

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"session-absorb/absorb/session"
)

// registration is the file that a running CLI keeps. SIGKILL leaves it behind.
type registration struct {
	PID       int    `json:"pid"`
	SessionID string `json:"sessionId"`
	Status    string `json:"status"`
	ProcStart string `json:"procStart"`
}

// Annotate implements provider.Annotator.
func (p *Provider) Annotate(headers []*session.Header) error {
	folder := filepath.Join(p.root, "sessions")
	entries, err := os.ReadDir(folder)
	states := map[string]session.State{}
	for _, entry := range entries {
		var reg registration
		if filepath.Ext(entry.Name()) != ".json" || json.Unmarshal(readSideFile(filepath.Join(folder, entry.Name())), &reg) != nil || !reg.isRunning() {
			continue
		}
		if reg.Status == "busy" {
			states[reg.SessionID] = session.Working
		} else if states[reg.SessionID] == "" {
			states[reg.SessionID] = session.Active
		}
	}
	for _, h := range headers {
		if state := states[h.ID]; state != "" && h.Source == Source {
			h.State = state
		}
	}
	return unlessAbsent(err)
}

func (reg registration) isRunning() bool {
	if reg.PID <= 0 {
		return false
	}
	if runtime.GOOS == "linux" {
		// The start time tells the CLI from a later process with the same id.
		started := processStart(reg.PID)
		return started != "" && (reg.ProcStart == "" || reg.ProcStart == started)
	}
	process, err := os.FindProcess(reg.PID)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	if runtime.GOOS == "windows" {
		return true
	}
	err = process.Signal(syscall.Signal(0))
	return err == nil || errors.Is(err, os.ErrPermission)
}

// processStart returns field 22 of a live process's stat file on Linux.
func processStart(pid int) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	stat := string(data)
	// Field 2 is the program's name in brackets, and may hold anything. These count from field 3.
	const stateField, startField = 0, 19
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startField || fields[stateField] == "Z" {
		return ""
	}
	return fields[startField]
}
