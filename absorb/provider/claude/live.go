package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/provider/running"
	"session-absorb/absorb/session"
)

// registration is the file that a running CLI keeps. SIGKILL leaves it behind.
type registration struct {
	PID       int    `json:"pid"`
	Status    string `json:"status"`
	ProcStart string `json:"procStart"`
	StartedAt int64  `json:"startedAt"`
}

// Annotate implements provider.Annotator.
func (p *Provider) Annotate(headers []*session.Header) error {
	folder := filepath.Join(p.root, "sessions")
	entries, err := os.ReadDir(folder)
	states := map[string]session.State{}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		data := readSideFile(filepath.Join(folder, entry.Name()))
		id := gjson.GetBytes(data, "sessionId").Str
		var reg registration
		if !slices.ContainsFunc(headers, func(h *session.Header) bool { return h.ID == id }) || json.Unmarshal(data, &reg) != nil || !reg.isRunning() {
			continue
		}
		if reg.Status == "busy" {
			states[id] = session.Working
		} else if states[id] == "" {
			states[id] = session.Active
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
	return running.Claim{PID: reg.PID, Ticks: reg.ProcStart, Made: reg.StartedAt}.Holds()
}
