package opencode

import (
	_ "embed"
	"path/filepath"

	"session-absorb/absorb/provider"
)

var _ interface {
	provider.Installable
	provider.Pluggable
	provider.HookCodec
} = (*Provider)(nil)

//go:embed setup_plugin.js
var pluginSource string

// ConfigDir implements provider.Installable.
func (p *Provider) ConfigDir() string { return p.configDir }

// SkillFile implements provider.Installable. The command has no shell block:
// its arguments would reach one unescaped, with no approval.
func (p *Provider) SkillFile(skill provider.Skill) provider.File {
	dir := p.ConfigDir()
	return provider.File{
		Path: filepath.Join(dir, "commands", skill.Name+".md"),
		Text: provider.MarkdownSkill(provider.CommandTemplate(skill)+"\n", [2]string{"description", skill.Description}),
		ConflictingPaths: []string{
			filepath.Join(dir, "command", skill.Name+".md"),
			filepath.Join(dir, "skills", skill.Name, provider.SkillFileName),
			filepath.Join(p.Env.Home, ".claude", "skills", skill.Name, provider.SkillFileName),
			provider.SharedSkill(p.Env.Home, skill.Name),
		},
	}
}

// MCPEntry implements provider.Installable.
func (p *Provider) MCPEntry(server provider.Server) provider.Entry {
	path := filepath.Join(p.ConfigDir(), "opencode.json")
	if !provider.Exists(path) && provider.Exists(path+"c") {
		path += "c"
	}
	return provider.Entry{Path: path, Format: provider.JSONC, Table: "mcp", Name: server.Name, Value: struct {
		Type    string   `json:"type"`
		Command []string `json:"command"`
	}{"local", server.Argv}}
}

// Plugin implements provider.Pluggable.
func (p *Provider) Plugin(program string) provider.File {
	return p.PluginFile(filepath.Join(p.ConfigDir(), "plugins"), program, pluginSource)
}

// ParseHook implements provider.HookCodec, for the calls of our plugin.
func (*Provider) ParseHook(payload []byte) (provider.HookCall, error) {
	call, err := provider.ParseStandardHook(payload)
	call.Edited = provider.EditedFiles(payload, tools)
	return call, err
}

// EncodeReply implements provider.HookCodec.
func (*Provider) EncodeReply(event provider.Event, reply provider.HookReply) []byte {
	return provider.EncodeStandardReply(provider.StandardHookName(event), reply)
}
