package codex

import (
	"path/filepath"

	"session-absorb/absorb/provider"
)

var _ interface {
	provider.Configurable
	provider.Hookable
	provider.HookAuditor
	provider.HookSpeaker
} = (*Provider)(nil)

// ConfigDir implements provider.Configurable.
func (p *Provider) ConfigDir() string { return p.home }

// SkillFile implements provider.Configurable. It keeps out of ~/.agents/skills,
// which other CLIs load too.
func (p *Provider) SkillFile(skill provider.Skill) provider.File {
	return provider.File{
		Path:   filepath.Join(p.home, "skills", skill.Name, provider.SkillFileName),
		Text:   provider.MarkdownSkill(skill.Body, [2]string{"name", skill.Name}, [2]string{"description", skill.Description}),
		Rivals: []string{provider.SharedSkill(p.env.Home, skill.Name)},
	}
}

// MCPEntry implements provider.Configurable.
func (p *Provider) MCPEntry(name string, argv []string) provider.Entry {
	return provider.Entry{
		Path: p.configPath(), Format: provider.TOML, Table: "mcp_servers", Name: name,
		Value: struct {
			Command string   `toml:"command"`
			Args    []string `toml:"args"`
			// Codex gives a server few variables but those that are named.
			Vars []string `toml:"env_vars"`
		}{argv[0], argv[1:], []string{
			homeVar, "CODEX_SQLITE_HOME", "CLAUDE_CONFIG_DIR", "GEMINI_CLI_HOME", "OPENCODE_DB", "OPENCODE_CONFIG_DIR",
			"XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME",
		}},
	}
}

// HookSettings implements provider.Hookable.
func (p *Provider) HookSettings() (string, []provider.Hook) {
	return filepath.Join(p.home, "hooks.json"), provider.StandardHooks()
}

// ParseHook implements provider.HookSpeaker.
func (*Provider) ParseHook(payload []byte) (provider.HookCall, error) {
	return provider.ParseStandardHook(payload)
}

// EncodeReply implements provider.HookSpeaker.
func (*Provider) EncodeReply(event provider.Event, reply provider.HookReply) []byte {
	reply.Title = ""
	return provider.EncodeStandardReply(provider.StandardHookName(event), reply)
}
