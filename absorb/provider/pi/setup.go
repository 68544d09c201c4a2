package pi

import (
	_ "embed"
	"path/filepath"
	"strconv"

	"session-absorb/absorb/provider"
)

var _ interface {
	provider.Importer
	provider.Installable
	provider.Pluggable
	provider.HookCodec
} = (*Provider)(nil)

//go:embed setup_extension.js
var extensionSource string

// ConfigDir implements provider.Installable.
func (p *Provider) ConfigDir() string { return p.Home }

// SkillFile implements provider.Installable with a prompt template, since a skill is typed as /skill:NAME.
func (p *Provider) SkillFile(skill provider.Skill) provider.File {
	return provider.File{
		Path: filepath.Join(p.Home, "prompts", skill.Name+".md"),
		Text: provider.MarkdownSkill(provider.CommandTemplate(skill)+" $ARGUMENTS\n",
			[2]string{"description", skill.Description}, [2]string{"argument-hint", skill.Hint}),
	}
}

// MCPEntry implements provider.Installable. By default Pi would offer the tools only to scripts.
func (p *Provider) MCPEntry(server provider.Server) provider.Entry {
	value := struct {
		provider.StdioServer
		Exposure string `json:"exposure"`
	}{provider.StdioServer{Command: server.Argv[0], Args: server.Argv[1:]}, "direct"}
	return provider.Entry{Path: filepath.Join(p.Home, "mcp.json"), Table: "mcpServers", Name: server.Name, Value: value}
}

// Plugin implements provider.Pluggable.
func (p *Provider) Plugin(program string) provider.File {
	return p.PluginFile(filepath.Join(p.Home, "extensions"), program, extensionSource)
}

// ParseHook implements provider.HookCodec, for the calls of our extension.
func (p *Provider) ParseHook(payload []byte) (provider.HookCall, error) {
	call, err := provider.ParseStandardHook(payload)
	call.Tab = strconv.Itoa(p.Env.ParentPID)
	call.Edited = provider.EditedFiles(payload, cli.Tools)
	return call, err
}

// EncodeReply implements provider.HookCodec.
func (*Provider) EncodeReply(event provider.Event, reply provider.HookReply) []byte {
	return provider.EncodeStandardReply(provider.StandardHookName(event), reply)
}
