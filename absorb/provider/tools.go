package provider

import (
	"cmp"
	"slices"
	"strings"

	"session-absorb/absorb/session"
)

// Tools says what a CLI's tools do. It is a slice, since a map would be built at start-up.
type Tools []Tool

// Tool says where a tool's input holds what. Each of those fields is a path for
// Value.First: several, parted by spaces, where releases differ.
type Tool struct {
	Name string // several, parted by spaces, if they are alike
	Kind session.Kind
	// Subject is the command, the file, the pattern or the subagent's task. An array of
	// commands is joined by line breaks.
	Subject string
	// Dir is where a command runs.
	Dir string
	// Old and New are the text that an edit replaces and writes. With Edits, they may
	// also be in each element of that array.
	Old, New, Edits string
	// Patch is a "*** Begin Patch" text.
	Patch string
	// Operation is what an edit does to its file. It is Modified if empty.
	Operation session.Operation
	// From is the old path of a file that is Renamed.
	From string
	// Tasks is the array of a whole task list. Each element has TaskText and a "status".
	Tasks, TaskText string

	// mcpNeeds is set on a guess at an MCP tool, which holds only if the input has such a field.
	mcpNeeds string
}

// usualSubjects serve a tool that no table has.
const usualSubjects = "command cmd file_path filePath pattern query url skill prompt name title description path"

// Lookup returns the tool with a name.
func (tools Tools) Lookup(name string) (Tool, bool) {
	for _, tool := range tools {
		for own := range strings.FieldsSeq(tool.Name) {
			if own == name {
				return tool, true
			}
		}
	}
	return Tool{Kind: session.OtherTool, Subject: usualSubjects}, false
}

// Describe sets a call's kind, subject, folder, changes and tasks from its name and input.
func (tools Tools) Describe(call *session.Call, input Value) {
	tool, _ := tools.Lookup(call.Name)
	tool.describe(call, input)
}

func (t Tool) describe(call *session.Call, input Value) {
	call.Kind = cmp.Or(t.Kind, session.OtherTool)
	call.Subject = joinLines(input.First(t.Subject))
	if dir := input.First(t.Dir).Text(); dir != "" {
		call.EditDetail().Dir = dir
	}
	if list := input.First(t.Tasks); list.IsArray() {
		var tasks []session.Task
		for task := range list.Items() {
			tasks = AppendTask(tasks, task.First(t.TaskText).Text(), task.Get("status").Text())
		}
		call.EditDetail().Tasks = tasks
	}
	if t.Kind != session.EditTool {
		return
	}
	call.Changes = PatchChanges(input.First(t.Patch).Text())
	if len(call.Changes) > 0 {
		call.Subject = call.Changes[0].Path
	} else if call.Subject != "" {
		operation := cmp.Or(t.Operation, session.Modified)
		call.Changes = []session.Change{{Path: call.Subject, Operation: operation, From: input.First(t.From).Text()}}
	}
}

func joinLines(value Value) string {
	var lines []string
	for item := range value.Items() {
		if line := item.Text(); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// fits tells apart the tools of one name in different CLIs.
func (t Tool) fits(input Value) bool {
	if t.mcpNeeds != "" && !t.fitsMCP(input) {
		return false
	}
	return input.First(t.Subject + " " + t.Patch + " " + t.Tasks).Exists()
}

// describeForeignCalls describes the calls that the CLI's own reader did not understand, by
// the tables of the other CLIs and the usual names of MCP tools. Base.Read calls it.
func (b *Base) describeForeignCalls(s *session.Session) {
	for call := range s.AllCalls() {
		isUnderstood := call.Kind != session.OtherTool && (call.Subject != "" || call.Detail != nil)
		if isUnderstood || len(call.Changes) > 0 {
			continue
		}
		candidates := toolsNamed(b.tables, call.Name)
		if len(candidates) == 0 {
			continue
		}
		input := ParseValue(call.Input.Text())
		i := slices.IndexFunc(candidates, func(t Tool) bool { return t.fits(input) })
		if i < 0 {
			continue
		}
		candidates[i].describe(call, input)
		call.Complete(s.Cwd)
	}
}

// toolsNamed lists what a tool of that name may do.
func toolsNamed(tables []Tools, name string) []Tool {
	var found []Tool
	for _, table := range tables {
		if tool, ok := table.Lookup(name); ok && tool.Kind != session.OtherTool {
			found = append(found, tool)
		}
	}
	return append(found, mcpTools(name)...)
}
