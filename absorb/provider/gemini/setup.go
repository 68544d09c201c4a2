package gemini

import (
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"session-absorb/absorb/generated"
	"session-absorb/absorb/provider"
)

var _ interface {
	provider.Configurable
	provider.Hookable
	provider.HookAuditor
	provider.HookSpeaker
} = (*Provider)(nil)

// ConfigDir implements provider.Configurable.
func (p *Provider) ConfigDir() string { return p.root }

// SkillFile implements provider.Configurable, with a custom command that is only
// text: a shell block would need approval each time, and fail in a headless run.
func (p *Provider) SkillFile(skill provider.Skill) provider.File {
	text, _ := toml.Marshal(struct {
		Description string `toml:"description"`
		Prompt      string `toml:"prompt,multiline"`
	}{skill.Description, skill.Body + "\nThe user's words: {{args}}\n"})
	return provider.File{
		Path:   filepath.Join(p.root, "commands", skill.Name+".toml"),
		Text:   "# " + generated.Mark + "\n" + string(text),
		Rivals: []string{filepath.Join(p.root, "skills", skill.Name, provider.SkillFileName), provider.SharedSkill(filepath.Dir(p.root), skill.Name)},
	}
}

// MCPEntry implements provider.Configurable.
func (p *Provider) MCPEntry(name string, argv []string) provider.Entry {
	path, _ := p.HookSettings()
	return provider.Entry{Path: path, Table: "mcpServers", Name: name, Value: provider.StdioServer{Command: argv[0], Args: argv[1:]}}
}

// HookSettings implements provider.Hookable. No hook sees a command as typed.
func (p *Provider) HookSettings() (string, []provider.Hook) {
	const event = provider.SessionStart
	hook := provider.Hook{Event: event, Name: "SessionStart", Timeout: int(event.Timeout().Milliseconds()), Label: "session-absorb"}
	return filepath.Join(p.root, "settings.json"), []provider.Hook{hook}
}

// AuditHooks implements provider.HookAuditor.
func (p *Provider) AuditHooks(func(string) bool) []provider.Problem {
	path, hooks := p.HookSettings()
	var settings struct {
		HooksConfig struct {
			Enabled  *bool
			Disabled []string
		}
	}
	_ = provider.ReadSettings(path, &settings) // a file that cannot be parsed is reported apart
	cause := "Gemini CLI skips the hook that announces aliases and handoffs, because " + p.env.Tilde(path)
	switch config := settings.HooksConfig; {
	case config.Enabled != nil && !*config.Enabled:
		return []provider.Problem{{Cause: cause + " turns hooks off", Fix: "Remove hooksConfig.enabled"}}
	case slices.Contains(config.Disabled, hooks[0].Label):
		return []provider.Problem{{Cause: cause + " disables it", Fix: "Remove " + hooks[0].Label + " from hooksConfig.disabled"}}
	}
	return nil
}

// ParseHook implements provider.HookSpeaker.
func (*Provider) ParseHook(payload []byte) (provider.HookCall, error) {
	return provider.ParseStandardHook(payload)
}

// EncodeReply implements provider.HookSpeaker. Context would be put in front of
// a headless prompt, which then is neither expanded nor kept on resume.
func (*Provider) EncodeReply(_ provider.Event, reply provider.HookReply) []byte {
	return provider.EncodeStandardReply("", provider.HookReply{Notice: reply.Notice})
}
