package claude

import (
	"path/filepath"

	"session-absorb/absorb/provider"
)

var _ interface {
	provider.Configurable
	provider.Hookable
	provider.HookAuditor
	provider.HookSpeaker
	provider.Chooser
} = (*Provider)(nil)

// ConfigDir implements provider.Configurable.
func (p *Provider) ConfigDir() string { return p.root }

// SkillFile implements provider.Configurable. The skill has no placeholder, so
// that its arguments are appended as text, and allows no tool without approval.
func (p *Provider) SkillFile(skill provider.Skill) provider.File {
	return provider.File{
		Path: filepath.Join(p.root, "skills", skill.Name, provider.SkillFileName),
		Text: provider.MarkdownSkill(skill.Body,
			[2]string{"name", skill.Name}, [2]string{"description", skill.Description}, [2]string{"argument-hint", skill.Hint}),
		Rivals: []string{filepath.Join(p.root, "commands", skill.Name+".md")},
	}
}

// MCPEntry implements provider.Configurable.
func (p *Provider) MCPEntry(name string, argv []string) provider.Entry {
	path := filepath.Join(p.root, ".config.json") // of early releases, and still preferred
	if !provider.Exists(path) {
		path = filepath.Join(p.env.Folder(configVar), ".claude.json")
	}
	return provider.Entry{
		Path: path, Table: "mcpServers", Name: name,
		Value: provider.StdioServer{Type: "stdio", Command: argv[0], Args: argv[1:]},
	}
}

// HookSettings implements provider.Hookable.
func (p *Provider) HookSettings() (string, []provider.Hook) {
	return filepath.Join(p.root, "settings.json"), provider.StandardHooks()
}

// AuditHooks implements provider.HookAuditor.
func (p *Provider) AuditHooks(func(string) bool) []provider.Problem {
	path, _ := p.HookSettings()
	var settings struct {
		Off bool `json:"disableAllHooks"`
	}
	if provider.ReadSettings(path, &settings) != nil || !settings.Off {
		return nil
	}
	return []provider.Problem{{
		Cause: "Claude Code runs no hook, because " + p.env.Tilde(path) + " sets disableAllHooks",
		Fix:   "Remove that setting. Until then, a chat command asks to run sa",
	}}
}

// ParseHook implements provider.HookSpeaker.
func (*Provider) ParseHook(payload []byte) (provider.HookCall, error) {
	call, err := provider.ParseStandardHook(payload)
	call.TakesTitle = true
	return call, err
}

// EncodeReply implements provider.HookSpeaker.
func (*Provider) EncodeReply(event provider.Event, reply provider.HookReply) []byte {
	return provider.EncodeStandardReply(provider.StandardHookName(event), reply)
}
