package qwen

import (
	"path/filepath"
	"strconv"

	"session-absorb/absorb/provider"
)

var _ interface {
	provider.Importer
	provider.Installable
	provider.Hookable
	provider.HookAuditor
	provider.HookCodec
} = (*Provider)(nil)

// ConfigDir implements provider.Installable.
func (p *Provider) ConfigDir() string { return p.Home }

// SkillFile implements provider.Installable with a custom command. For a skill, Qwen Code
// would also save the user's words in a file in the project.
func (p *Provider) SkillFile(skill provider.Skill) provider.File {
	return provider.File{
		Path: filepath.Join(p.Home, "commands", skill.Name+".md"),
		Text: provider.MarkdownSkill(provider.CommandTemplate(skill)+" {{args}}\n",
			[2]string{"description", skill.Description}, [2]string{"argument-hint", skill.Hint}),
		ConflictingPaths: []string{
			filepath.Join(p.Home, "commands", skill.Name+".toml"),
			filepath.Join(p.Home, "skills", skill.Name, provider.SkillFileName),
			provider.SharedSkill(p.Env.Home, skill.Name),
		},
	}
}

// MCPEntry implements provider.Installable.
func (p *Provider) MCPEntry(server provider.Server) provider.Entry {
	value := provider.StdioServer{Command: server.Argv[0], Args: server.Argv[1:]}
	return provider.Entry{Path: settingsPath(p.Base), Table: "mcpServers", Name: server.Name, Value: value}
}

// HookSettings implements provider.Hookable. Older releases take every timeout for
// milliseconds, and newer ones do from 1,000 up.
func (p *Provider) HookSettings() (string, []provider.Hook) {
	hooks := append(provider.StandardHooks(), provider.StandardEditHook(cli.Tools))
	for i := range hooks {
		hooks[i].Timeout = int(hooks[i].Event.Timeout().Milliseconds())
		hooks[i].Label = "session-absorb"
	}
	return settingsPath(p.Base), hooks
}

// AuditHooks implements provider.HookAuditor.
func (p *Provider) AuditHooks(func(string) bool) []provider.Problem {
	if !readSettings(p.Base).DisableAllHooks {
		return nil
	}
	return []provider.Problem{{
		Cause: "Qwen Code runs no hook, because " + p.Env.Tilde(settingsPath(p.Base)) + " sets disableAllHooks",
		Fix:   "Remove that setting. Until then, a chat command asks to run sa",
	}}
}

// ParseHook implements provider.HookCodec.
func (p *Provider) ParseHook(payload []byte) (provider.HookCall, error) {
	call, err := provider.ParseStandardHook(payload)
	call.Tab = strconv.Itoa(p.Env.ParentPID) // the hook's shell replaces itself with the command
	call.Edited = provider.EditedFiles(payload, cli.Tools)
	if typed, isOurs := provider.CommandAsTyped(call.Prompt); isOurs {
		call.Prompt = typed
	}
	// The prompt hook also runs after each round of tool calls, with no text.
	event := provider.ParseValue(string(payload)).Get("hook_event_name").Text()
	if event == provider.StandardHookName(provider.Prompt) && call.Prompt == "" {
		call.Throwaway = true
	}
	return call, err
}

// EncodeReply implements provider.HookCodec.
func (*Provider) EncodeReply(event provider.Event, reply provider.HookReply) []byte {
	taken := provider.HookReply{Notice: reply.Notice, Context: reply.Context}
	return provider.EncodeStandardReply(provider.StandardHookName(event), taken)
}
