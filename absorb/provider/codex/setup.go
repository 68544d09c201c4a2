package codex

import (
	"path/filepath"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/provider"
)

var _ interface {
	provider.Installable
	provider.Hookable
	provider.HookAuditor
	provider.HookCodec
	provider.UsageRecorder
	provider.FailureMarker
} = (*Provider)(nil)

// ConfigDir implements provider.Installable.
func (p *Provider) ConfigDir() string { return p.Home }

// SkillFile implements provider.Installable. It keeps out of ~/.agents/skills,
// which other CLIs load too.
func (p *Provider) SkillFile(skill provider.Skill) provider.File {
	return provider.File{
		Path: filepath.Join(p.Home, "skills", skill.Name, provider.SkillFileName),
		Text: provider.MarkdownSkill(skill.Body,
			[2]string{"name", skill.Name}, [2]string{"description", skill.Description}),
		ConflictingPaths: []string{provider.SharedSkill(p.Env.Home, skill.Name)},
	}
}

// MCPEntry implements provider.Installable.
func (p *Provider) MCPEntry(server provider.Server) provider.Entry {
	return provider.Entry{
		Path: p.configPath(), Format: provider.TOML, Table: "mcp_servers", Name: server.Name,
		Value: struct {
			Command string   `toml:"command"`
			Args    []string `toml:"args"`
			// Codex gives a server few variables but those that are named.
			Vars []string `toml:"env_vars"`
		}{server.Argv[0], server.Argv[1:], server.Vars},
	}
}

// HookSettings implements provider.Hookable.
func (p *Provider) HookSettings() (string, []provider.Hook) {
	return filepath.Join(p.Home, "hooks.json"), append(provider.StandardHooks(), provider.StandardEditHook(cli.Tools))
}

// ParseHook implements provider.HookCodec.
func (*Provider) ParseHook(payload []byte) (provider.HookCall, error) {
	call, err := provider.ParseStandardHook(payload)
	if gjson.GetBytes(payload, "tool_name").Str == patchTool {
		patch := gjson.GetBytes(payload, "tool_input.command").Str
		call.Edited = provider.ChangedPaths(provider.PatchChanges(patch))
	}
	return call, err
}

// FailureMark implements provider.FailureMarker. It is a member of a task's end, and in older
// releases the type of an event.
func (*Provider) FailureMark() string { return `"error"` }

// EncodeReply implements provider.HookCodec.
func (*Provider) EncodeReply(event provider.Event, reply provider.HookReply) []byte {
	reply.Title = ""
	return provider.EncodeStandardReply(provider.StandardHookName(event), reply)
}
