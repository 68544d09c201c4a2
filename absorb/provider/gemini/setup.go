package gemini

import (
	"path/filepath"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2"

	"session-absorb/absorb/generated"
	"session-absorb/absorb/provider"
)

var _ interface {
	provider.Installable
	provider.Hookable
	provider.HookAuditor
	provider.HookCodec
	provider.SilentCompactor
	provider.Forgetful
} = (*Provider)(nil)

// ConfigDir implements provider.Installable. Antigravity keeps its files in Home too, which
// then does not show that Gemini CLI has been run.
func (p *Provider) ConfigDir() string {
	shared := provider.Exists(filepath.Join(p.Home, "antigravity-cli"))
	if sessions := filepath.Join(p.Home, "tmp"); shared && !provider.Exists(sessions) {
		return sessions
	}
	return p.Home
}

// SkillFile implements provider.Installable, with a custom command that is only
// text: a shell block would need approval each time, and fail in a headless run.
func (p *Provider) SkillFile(skill provider.Skill) provider.File {
	text, _ := toml.Marshal(struct {
		Description string `toml:"description"`
		Prompt      string `toml:"prompt,multiline"`
	}{skill.Description, provider.CommandTemplate(skill) + " {{args}}\n"})
	return provider.File{
		Path: filepath.Join(p.Home, "commands", skill.Name+".toml"),
		Text: "# " + generated.Mark + "\n" + string(text),
		ConflictingPaths: []string{
			filepath.Join(p.Home, "skills", skill.Name, provider.SkillFileName),
			provider.SharedSkill(filepath.Dir(p.Home), skill.Name),
		},
	}
}

// MCPEntry implements provider.Installable.
func (p *Provider) MCPEntry(server provider.Server) provider.Entry {
	path, _ := p.HookSettings()
	value := provider.StdioServer{Command: server.Argv[0], Args: server.Argv[1:]}
	return provider.Entry{Path: path, Table: "mcpServers", Name: server.Name, Value: value}
}

// HookSettings implements provider.Hookable.
func (p *Provider) HookSettings() (string, []provider.Hook) {
	hooks := []provider.Hook{
		{Event: provider.SessionStart, Name: "SessionStart"},
		{Event: provider.Prompt, Name: "BeforeAgent"},
		{Event: provider.Edit, Name: "AfterTool", Matcher: provider.StandardEditHook(tools).Matcher},
	}
	for i := range hooks {
		hooks[i].Timeout = int(hooks[i].Event.Timeout().Milliseconds())
		hooks[i].Label = "session-absorb"
	}
	return filepath.Join(p.Home, "settings.json"), hooks
}

// CompactionMarks implements provider.SilentCompactor.
func (*Provider) CompactionMarks() []string { return []string{snapshotStart, snapshotThanks} }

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
	cause := "Gemini CLI skips our hooks, because " + p.Env.Tilde(path)
	switch config := settings.HooksConfig; {
	case config.Enabled != nil && !*config.Enabled:
		return []provider.Problem{{Cause: cause + " turns hooks off", Fix: "Remove hooksConfig.enabled"}}
	case slices.Contains(config.Disabled, hooks[0].Label):
		fix := "Remove " + hooks[0].Label + " from hooksConfig.disabled"
		return []provider.Problem{{Cause: cause + " disables them", Fix: fix}}
	}
	return nil
}

// ParseHook implements provider.HookCodec.
func (p *Provider) ParseHook(payload []byte) (provider.HookCall, error) {
	call, err := provider.ParseStandardHook(payload)
	call.Tab = strconv.Itoa(p.Env.ParentPID) // the hook's shell replaces itself with the command
	call.StartIsMute = true
	call.Edited = provider.EditedFiles(payload, tools)
	if typed, isOurs := provider.CommandAsTyped(call.Prompt); isOurs {
		call.Prompt = typed
	}
	return call, err
}

// EncodeReply implements provider.HookCodec. Context from the start would be put in front
// of a headless prompt, which then is neither expanded nor kept on resume.
func (p *Provider) EncodeReply(event provider.Event, reply provider.HookReply) []byte {
	if event == provider.SessionStart {
		reply.Context = ""
	}
	_, hooks := p.HookSettings()
	taken := provider.HookReply{Notice: reply.Notice, Context: reply.Context}
	return provider.EncodeStandardReply(provider.HookName(hooks, event), taken)
}
