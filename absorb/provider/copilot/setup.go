package copilot

import (
	"cmp"
	"path/filepath"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
)

var _ interface {
	provider.Importer
	provider.ForkCopier
	provider.Installable
	provider.Hookable
	provider.HookCodec
	provider.SilentCompactor
} = (*Provider)(nil)

// ConfigDir implements provider.Installable.
func (p *Provider) ConfigDir() string { return p.Home }

// SkillFile implements provider.Installable. It keeps out of ~/.agents/skills,
// which other CLIs load too.
func (p *Provider) SkillFile(skill provider.Skill) provider.File {
	return provider.File{
		Path: filepath.Join(p.Home, "skills", skill.Name, provider.SkillFileName),
		Text: provider.MarkdownSkill(skill.Body,
			[2]string{"name", skill.Name},
			[2]string{"description", skill.Description},
			[2]string{"argument-hint", skill.Hint}),
		ConflictingPaths: []string{provider.SharedSkill(p.Env.Home, skill.Name)},
	}
}

// MCPEntry implements provider.Installable.
func (p *Provider) MCPEntry(server provider.Server) provider.Entry {
	return provider.Entry{
		Path: filepath.Join(p.Home, "mcp-config.json"), Table: "mcpServers", Name: server.Name,
		Value: provider.StdioServer{Type: "stdio", Command: server.Argv[0], Args: server.Argv[1:]},
	}
}

// HookSettings implements provider.Hookable. Under Claude Code's names for the events, Copilot
// gives that CLI's payloads and names for tools.
func (p *Provider) HookSettings() (string, []provider.Hook) {
	edit := provider.StandardEditHook(nil)
	edit.Matcher = "Edit|Write"
	return filepath.Join(p.Home, "hooks", "session-absorb.json"), append(provider.StandardHooks(), edit)
}

// CompactionMarks implements provider.SilentCompactor.
func (*Provider) CompactionMarks() []string { return []string{`"session.compaction_complete"`} }

// ParseHook implements provider.HookCodec. One process holds several sessions, so there is no Tab.
func (p *Provider) ParseHook(payload []byte) (provider.HookCall, error) {
	call, err := provider.ParseStandardHook(payload)
	if err != nil {
		return call, err
	}
	fields := provider.ParseValue(string(payload))
	call.SessionID = cmp.Or(fields.Get("parent_agent_id").Text(), call.SessionID)
	call.Transcript = p.transcript(call.SessionID)
	call.Throwaway = strings.HasPrefix(call.Prompt, "<system_notification>")
	call.Prompt = asTyped(call.Prompt)

	input := fields.Get("tool_input")
	patch := cmp.Or(input.Text(), input.First("input patch").Text())
	call.Edited = provider.ChangedPaths(provider.PatchChanges(patch))
	if path := input.Get("path").Text(); path != "" {
		call.Edited = []string{path}
	}
	return call, nil
}

// asTyped returns the skill that a hook's prompt was expanded from, or else the prompt.
func asTyped(prompt string) string {
	rest, isSkill := strings.CutPrefix(prompt, `The user explicitly invoked the "`)
	if !isSkill {
		return prompt
	}
	name, _, _ := strings.Cut(rest, `"`)
	_, words, _ := strings.Cut(strings.TrimSuffix(rest, "\n</skill-context>"), "\n\nARGUMENTS: ")
	return strings.TrimSpace(name + " " + words)
}

// EncodeReply implements provider.HookCodec. The user is shown a line of progress.
func (*Provider) EncodeReply(_ provider.Event, reply provider.HookReply) []byte {
	var lines []byte
	if reply.Notice != "" {
		lines = append(lines, `{"type":"progress","message":`+jsonl.Encode(reply.Notice)+"}\n"...)
	}
	if reply.Context != "" {
		lines = append(lines, jsonl.ObjectOf("additionalContext", reply.Context)+"\n"...)
	}
	return lines
}
