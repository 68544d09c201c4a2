package claude

import (
	"path/filepath"
	"strings"
	"time"

	"session-absorb/absorb/provider"
)

var _ interface {
	provider.Installable
	provider.Hookable
	provider.HookAuditor
	provider.HookCodec
	provider.Chooser
	provider.Forgetful
	provider.FailureMarker
} = (*Provider)(nil)

// ConfigDir implements provider.Installable.
func (p *Provider) ConfigDir() string { return p.Home }

// SkillFile implements provider.Installable. The skill has no placeholder, so
// that its arguments are appended as text, and allows no tool without approval.
func (p *Provider) SkillFile(skill provider.Skill) provider.File {
	return provider.File{
		Path: filepath.Join(p.Home, "skills", skill.Name, provider.SkillFileName),
		Text: provider.MarkdownSkill(skill.Body,
			[2]string{"name", skill.Name},
			[2]string{"description", skill.Description},
			[2]string{"argument-hint", skill.Hint}),
		ConflictingPaths: []string{filepath.Join(p.Home, "commands", skill.Name+".md")},
	}
}

// MCPEntry implements provider.Installable.
func (p *Provider) MCPEntry(server provider.Server) provider.Entry {
	path := filepath.Join(p.Home, ".config.json") // of early releases, and still preferred
	if !provider.Exists(path) {
		path = filepath.Join(p.Env.Folder(configVar), ".claude.json")
	}
	return provider.Entry{
		Path: path, Table: "mcpServers", Name: server.Name,
		Value: provider.StdioServer{Type: "stdio", Command: server.Argv[0], Args: server.Argv[1:]},
	}
}

// HookSettings implements provider.Hookable.
func (p *Provider) HookSettings() (string, []provider.Hook) {
	return filepath.Join(p.Home, "settings.json"), append(provider.StandardHooks(), provider.StandardEditHook(tools))
}

// Retention implements provider.Forgetful. Claude Code has no value for "never".
func (p *Provider) Retention() provider.Retention {
	const defaultDays, century = 30, 36500
	path, _ := p.HookSettings()
	var settings struct {
		Days *float64 `json:"cleanupPeriodDays"`
	}
	_ = provider.ReadSettings(path, &settings) // a file that cannot be parsed is reported apart
	days := float64(defaultDays)
	if settings.Days != nil {
		days = *settings.Days
	}
	retention := provider.Retention{
		IsChosen: settings.Days != nil,
		Path:     path, Pointer: "/cleanupPeriodDays", Keep: century,
	}
	if days < century {
		retention.MaxAge = time.Duration(max(days, 1)) * 24 * time.Hour
	}
	return retention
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
		Cause: "Claude Code runs no hook, because " + p.Env.Tilde(path) + " sets disableAllHooks",
		Fix:   "Remove that setting. Until then, a chat command asks to run sa",
	}}
}

// ParseHook implements provider.HookCodec.
func (p *Provider) ParseHook(payload []byte) (provider.HookCall, error) {
	call, err := provider.ParseStandardHook(payload)
	call.TakesTitle = true
	call.Tab = p.Env.Get("CLAUDE_PID")
	call.WakeUp = isWakeUp(call.Prompt)
	call.Edited = provider.EditedFiles(payload, tools)
	return call, err
}

// FailureMark implements provider.FailureMarker.
func (*Provider) FailureMark() string { return `"isApiErrorMessage"` }

// isWakeUp matches the prompts that Claude Code sends itself when a subscription's limit
// resets, or is lifted early. Only their words tell them from the user's.
func isWakeUp(prompt string) bool {
	reason, rest, _ := strings.Cut(prompt, ". ")
	return strings.HasPrefix(reason, "Your claude.ai usage ") && strings.HasPrefix(rest, "Continue ")
}

// EncodeReply implements provider.HookCodec.
func (*Provider) EncodeReply(event provider.Event, reply provider.HookReply) []byte {
	return provider.EncodeStandardReply(provider.StandardHookName(event), reply)
}
