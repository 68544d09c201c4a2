package cline

import (
	"path/filepath"
	"strings"

	"session-absorb/absorb/provider"
)

var _ provider.Installable = (*Provider)(nil)

// Without a terminal, Cline saves a skill's text in place of its name. Ours end with
// these around the name, from which the command is read back as it was typed.
const (
	beforeName = "\nThat was session-absorb's "
	afterName  = ". The user's words are its args, or else follow here:"
)

// asTyped returns the chat command that a prompt was expanded from, or else the prompt.
func asTyped(prompt string) string {
	_, rest, _ := strings.Cut(prompt, beforeName)
	if name, words, found := strings.Cut(rest, afterName); found {
		return name + words
	}
	return prompt
}

// ConfigDir implements provider.Installable.
func (p *Provider) ConfigDir() string { return p.Home }

// SkillFile implements provider.Installable. It keeps out of ~/.agents/skills,
// which other CLIs load too.
func (p *Provider) SkillFile(skill provider.Skill) provider.File {
	return provider.File{
		Path: filepath.Join(p.Home, "skills", skill.Name, provider.SkillFileName),
		Text: provider.MarkdownSkill(skill.Body+beforeName+"/"+skill.Name+afterName+"\n",
			[2]string{"name", skill.Name}, [2]string{"description", skill.Description}),
		ConflictingPaths: []string{provider.SharedSkill(p.Env.Home, skill.Name)},
	}
}

// MCPEntry implements provider.Installable.
func (p *Provider) MCPEntry(server provider.Server) provider.Entry {
	return provider.Entry{
		Path:  location(p.Base, "CLINE_MCP_SETTINGS_PATH", dataDir(p.Base), "settings", "cline_mcp_settings.json"),
		Table: "mcpServers", Name: server.Name,
		Value: provider.StdioServer{Command: server.Argv[0], Args: server.Argv[1:]},
	}
}
