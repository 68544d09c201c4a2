package opencode

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
)

// modelFor chooses the model of a new session, since a headless run fails on one
// that the user does not have: their default, or else the one they used last.
func (p *Provider) modelFor(where project) sessionModel {
	for _, text := range p.configsFor(where) {
		var config struct{ Model string }
		if provider.ParseSettings(text, &config) != nil {
			continue
		}
		vendor, id, found := strings.Cut(config.Model, "/")
		if found && !strings.Contains(config.Model, "{") { // {env:NAME}
			return sessionModel{id, vendor}
		}
	}
	return p.lastUsedModel()
}

// configsFor returns the texts of the settings that hold in a project, the strongest first.
func (p *Provider) configsFor(where project) [][]byte {
	configs := [][]byte{[]byte(p.Env.Get("OPENCODE_CONFIG_CONTENT"))}
	read := func(path string) {
		text, _ := jsonl.ReadFile(path) // most are absent
		configs = append(configs, text)
	}
	readFolder := func(folder string) {
		read(filepath.Join(folder, "opencode.jsonc"))
		read(filepath.Join(folder, "opencode.json"))
	}
	if folder := p.Env.Get("OPENCODE_CONFIG_DIR"); folder != "" {
		readFolder(p.Env.Abs(folder))
	}
	readFolder(filepath.Join(where.cwd, ".opencode"))
	readFolder(filepath.Join(where.root, ".opencode"))
	readFolder(where.cwd)
	readFolder(where.root)
	read(p.Env.Get("OPENCODE_CONFIG"))
	readFolder(p.configDir)
	read(filepath.Join(p.configDir, "config.json"))
	return configs
}

func (p *Provider) lastUsedModel() (model sessionModel) {
	for _, path := range databases(p.Base) {
		if db, err := p.OpenDatabase(path); err == nil && model.ID == "" {
			var stored []byte
			const query = `SELECT model FROM session WHERE model IS NOT NULL AND parent_id IS NULL
				ORDER BY time_updated DESC LIMIT 1`
			// Older tables lack the column.
			_ = db.Each(query, nil, []any{&stored}, func() { _ = json.Unmarshal(stored, &model) })
		}
	}
	return model
}
