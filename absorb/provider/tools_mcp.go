package provider

import (
	"slices"
	"strings"

	"session-absorb/absorb/session"
)

// Each MCP server names its tools as it likes, so one that edits or runs is known by a
// verb in its name together with the shape of its input.
const (
	mcpPaths = "path file_path filePath filepath relative_path pathInProject target_file filename file"
	mcpOld   = "old_string old_str old_text oldText oldString"
	mcpNew   = "new_string new_str new_text newText newString content contents file_text text body repl"
	// mcpElsewhere are the fields of a call that acts on something other than this disk.
	mcpElsewhere = "repo repository project_id bucket url host container pod database"
)

// mcpTools lists what a tool of this name may be. Tool.fits then judges by the input.
func mcpTools(name string) []Tool {
	name = name[strings.LastIndex(name, "__")+1:] // without the server's name, where that is marked off
	words := nameWords(name)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(wanted, func(word string) bool { return slices.Contains(words, word) })
	}
	var tools []Tool
	if has("write", "create", "edit", "editor", "replace", "append", "insert", "patch", "update", "save") {
		tools = append(tools, Tool{
			Kind: session.EditTool, Subject: mcpPaths, Old: mcpOld, New: mcpNew, Edits: "edits",
			mcpNeeds: mcpNew + " edits patch diff",
		})
	}
	if has("file") && has("delete", "remove") {
		tools = append(tools, Tool{
			Kind: session.EditTool, Subject: mcpPaths, Operation: session.Deleted, mcpNeeds: mcpPaths,
		})
	}
	if has("file") && has("move", "rename") {
		const sources = "source source_path old_path from"
		tools = append(tools, Tool{
			Kind: session.EditTool, Subject: "destination destination_path new_path to", From: sources,
			Operation: session.Renamed, mcpNeeds: sources,
		})
	}
	if has("run", "exec", "execute", "shell", "bash", "terminal", "command", "process") {
		tools = append(tools, Tool{
			Kind: session.CommandTool, Subject: "command cmd", Dir: "cwd workdir directory", mcpNeeds: "command cmd",
		})
	}
	return tools
}

// fitsMCP reports input that really makes a change, or runs a command, on this machine.
func (t Tool) fitsMCP(input Value) bool {
	isDryRun := input.First("dryRun dry_run").Bool()
	return input.First(t.mcpNeeds).Exists() && !input.First(mcpElsewhere).Exists() && !isDryRun
}

// nameWords splits snake_case, kebab-case and camelCase, in lower case.
func nameWords(name string) []string {
	var spaced []byte
	afterLower := false
	for _, c := range []byte(name) {
		isLower := 'a' <= c && c <= 'z'
		isUpper := 'A' <= c && c <= 'Z'
		if !isLower && (afterLower || !isUpper) {
			spaced = append(spaced, ' ')
		}
		if isLower || isUpper {
			spaced = append(spaced, c)
		}
		afterLower = isLower
	}
	return strings.Fields(strings.ToLower(string(spaced)))
}
