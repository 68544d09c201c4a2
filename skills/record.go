package skills

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"session-absorb/absorb/session"
)

// installRecord remembers what cannot be seen afterwards, so that Uninstall leaves no
// trace. Without it, Uninstall leaves at worst an empty object or folder.
type installRecord struct {
	// Created are the settings files and folders that did not exist.
	Created []string `json:"created,omitempty"`
	// Blanks are those of settings.JSON, by path.
	Blanks map[string]map[string]string `json:"blanks,omitempty"`
	// TakenOver are the CLIs in which Context Absorb's skills were replaced.
	TakenOver []session.Source `json:"taken_over,omitempty"`
}

func (r installRecord) encode() []byte {
	data, _ := json.MarshalIndent(r, "", "  ") // it holds only strings
	return data
}

func (j *job) recordPath() string { return filepath.Join(j.env.DataDir(), "install.json") }

func (j *job) loadRecord() {
	if data, err := os.ReadFile(j.recordPath()); err == nil {
		_ = json.Unmarshal(data, &j.record)
	}
	if j.record.Blanks == nil {
		j.record.Blanks = map[string]map[string]string{}
	}
	j.savedRecord = j.record.encode()
}

func (j *job) saveRecord() {
	data := j.record.encode()
	if j.lib.DryRun() || bytes.Equal(data, j.savedRecord) {
		return
	}
	err := os.MkdirAll(j.env.DataDir(), 0o700)
	if string(data) == "{}" {
		err = os.Remove(j.recordPath())
		_ = os.Remove(j.env.DataDir()) // if it is empty
	} else if err == nil {
		err = j.write(j.recordPath(), data, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		j.cli = ""
		j.addChange(Change{What: "record of this install", Path: j.recordPath()}, err)
	}
}
