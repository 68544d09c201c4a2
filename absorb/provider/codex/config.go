package codex

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"

	"github.com/pelletier/go-toml/v2"

	"session-absorb/absorb/host"
	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
)

// settings are those of Codex's that decide what a transfer writes.
type settings struct {
	ModelProvider string `toml:"model_provider"`
	ContextWindow int    `toml:"model_context_window"`
	CompactAt     int    `toml:"model_auto_compact_token_limit"`
}

// over returns s, with what it leaves unset taken from below.
func (s settings) over(below settings) settings {
	return settings{
		ModelProvider: cmp.Or(s.ModelProvider, below.ModelProvider),
		ContextWindow: cmp.Or(s.ContextWindow, below.ContextWindow),
		CompactAt:     cmp.Or(s.CompactAt, below.CompactAt),
	}
}

// configFile is one layer of settings. Only Codex before 0.134 has profiles in it. Later
// ones take a profile from the command line alone, and we resume without one.
type configFile struct {
	settings
	StateDir string              `toml:"sqlite_home"`
	Profile  string              `toml:"profile"`
	Profiles map[string]settings `toml:"profiles"`
}

func systemDir(env host.Env) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(cmp.Or(env.Get("ProgramData"), `C:\ProgramData`), "OpenAI", "Codex")
	}
	return "/etc/codex"
}

// readConfig takes a missing file for an empty one.
func readConfig(path string) (config configFile, err error) {
	data, err := jsonl.ReadFile(path)
	if err == nil {
		err = toml.Unmarshal(data, &config)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return config, fmt.Errorf("cannot read Codex's settings from %s: %w. Repair the file and try again", path, err)
	}
	return config, nil
}

// settings merges the system's, the user's and the administrator's file. The later wins.
func (p *Provider) settings() (settings, error) {
	merged := settings{ModelProvider: "openai"}
	profiles := map[string]settings{}
	var profile string
	for _, path := range []string{
		filepath.Join(p.SystemDir, "config.toml"),
		p.configPath(),
		filepath.Join(p.SystemDir, "managed_config.toml"),
	} {
		config, err := readConfig(path)
		if err != nil {
			return settings{}, err
		}
		merged = config.over(merged)
		profile = cmp.Or(config.Profile, profile)
		for name, values := range config.Profiles {
			profiles[name] = values.over(profiles[name])
		}
	}
	return profiles[profile].over(merged), nil
}

// contextTokens is how many tokens a thread in cwd may hold before Codex compacts it,
// or limit if that is less. A project's own files can only lower it: they count once the
// user trusts the project, which may happen after the transfer.
func (p *Provider) contextTokens(cwd string, limit int) int {
	lower := func(s settings) {
		for _, tokens := range []int{s.ContextWindow, s.CompactAt} {
			if tokens > 0 {
				limit = min(limit, tokens)
			}
		}
	}
	merged, _ := p.settings() // Import reports a broken file
	lower(merged)
	for dir := cwd; dir != filepath.Dir(dir) && dir != p.Env.Home; dir = filepath.Dir(dir) {
		project, _ := readConfig(filepath.Join(dir, ".codex", "config.toml")) // Codex reports a broken one
		lower(project.settings)
		if provider.Exists(filepath.Join(dir, ".git")) {
			break
		}
	}
	return limit
}
