package claude

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"session-absorb/absorb/internal/running"
	"session-absorb/absorb/session"
)

// registration is the file that a running CLI keeps. SIGKILL leaves it behind.
type registration struct {
	sessionID string
	isBusy    bool
	process   running.Claim
}

func (p *Provider) readRegistration(name string) registration {
	file := readSmallFile(filepath.Join(p.Home, "sessions", name))
	return registration{
		sessionID: file.Get("sessionId").Text(),
		isBusy:    file.Get("status").Text() == "busy",
		process: running.Claim{
			PID:   file.Get("pid").Int(),
			Ticks: file.Get("procStart").Text(),
			Made:  int64(file.Get("startedAt").Int()),
		},
	}
}

// Annotate implements provider.Annotator.
func (p *Provider) Annotate(headers []*session.Header) error {
	entries, err := os.ReadDir(filepath.Join(p.Home, "sessions"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	registrations := map[string][]registration{}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			reg := p.readRegistration(entry.Name())
			registrations[reg.sessionID] = append(registrations[reg.sessionID], reg)
		}
	}
	for _, h := range headers {
		for _, reg := range registrations[h.ID] {
			switch {
			case h.Source != Source || !reg.process.Holds():
			case reg.isBusy:
				h.State = session.Working
			case h.State != session.Working:
				h.State = session.Active
			}
		}
	}
	return err
}

// Caller implements provider.Provider. An MCP server outlives /clear, and its variables
// then name the old session, so the running CLI's registration comes first.
func (p *Provider) Caller() (id string, inside bool) {
	id, inside = p.Base.Caller()
	if !inside {
		return "", false
	}
	named, _ := strconv.Atoi(p.Env.Get("CLAUDE_PID"))
	for _, pid := range []int{p.Env.ParentPID, named} {
		reg := p.readRegistration(strconv.Itoa(pid) + ".json")
		if reg.sessionID != "" && reg.process.Holds() {
			return reg.sessionID, true
		}
	}
	return id, true
}
