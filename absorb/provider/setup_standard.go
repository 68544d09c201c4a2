package provider

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/generated"
	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
)

// This file holds the formats that several CLIs have in common.

// MarkdownSkill renders a skill under YAML front matter of key and value pairs.
func MarkdownSkill(body string, fields ...[2]string) string {
	var text strings.Builder
	text.WriteString("---\n")
	for _, field := range fields {
		value := field[1]
		if strings.ContainsAny(value, ` :#"'[`) {
			value = fmt.Sprintf("%q", value)
		}
		fmt.Fprintf(&text, "%s: %s\n", field[0], value)
	}
	fmt.Fprintf(&text, "# %s\n---\n\n%s", generated.Mark, body)
	return text.String()
}

// Some CLIs show a hook, or store, only what a command expands to. These never change, so
// that ours are known after an upgrade or an uninstall too.
const (
	commandHeading = ", a command of session-absorb\n\n"
	commandWords   = "\nThe user's words:"
)

// CommandTemplate is a skill as text that CommandAsTyped knows. The user's words go after it.
func CommandTemplate(skill Skill) string {
	return "# /" + skill.Name + commandHeading + skill.Body + commandWords
}

// CommandAsTyped returns what the user typed, if prompt is an expanded CommandTemplate.
func CommandAsTyped(prompt string) (string, bool) {
	heading, body, found := strings.Cut(prompt, commandHeading)
	_, words, ends := strings.Cut(body, commandWords)
	if !found || !ends || !strings.HasPrefix(heading, "# /") || strings.Contains(heading, "\n") {
		return "", false
	}
	return strings.TrimSpace(heading[len("# "):] + " " + strings.TrimSpace(words)), true
}

// SharedSkill is where a skill lies that several CLIs load.
func SharedSkill(home, name string) string {
	return filepath.Join(home, ".agents", "skills", name, SkillFileName)
}

// ParseStandardHook reads the payload of Claude Code, Codex and Gemini CLI.
func ParseStandardHook(payload []byte) (HookCall, error) {
	payload = bytes.TrimPrefix(payload, []byte("\ufeff"))
	fields := gjson.ParseBytes(payload)
	if !fields.IsObject() || !gjson.ValidBytes(payload) {
		return HookCall{}, errors.New("the hook's input is not a JSON object")
	}
	if fields.Get("cursor_version").Exists() { // Cursor runs Claude Code's hooks, with ids of its own
		return HookCall{Throwaway: true}, nil
	}
	transcript := fields.Get("transcript_path")
	call := HookCall{
		Transcript: transcript.Str,
		Resumed:    fields.Get("source").Str == "resume",
		Compacted:  fields.Get("source").Str == "compact",
		SessionID:  fields.Get("session_id").Str,
		Cwd:        fields.Get("cwd").Str,
		Throwaway:  transcript.Exists() && transcript.Type == gjson.Null,
		Subagent:   fields.Get("agent_id").Type == gjson.String,
		Cleared:    fields.Get("source").Str == "clear",
		Forked:     fields.Get("source").Str == "fork",
		Prompt:     fields.Get("prompt").Str,
		Title:      fields.Get("session_title").Str,
	}
	if call.SessionID == "" {
		return HookCall{}, errors.New("the hook's input has no session_id")
	}
	return call, nil
}

// EditedFiles returns the files that the tool call in a standard payload changed.
func EditedFiles(payload []byte, tools Tools) []string {
	fields := gjson.GetManyBytes(payload, "tool_name", "tool_input", "tool_response.error")
	if failure := fields[2]; failure.Type != gjson.Null {
		return nil
	}
	call := session.Call{Name: fields[0].Str}
	tools.Describe(&call, ParseValue(fields[1].Raw))
	return ChangedPaths(call.Changes)
}

// ChangedPaths lists the files of changes, with the old names of those that were renamed.
func ChangedPaths(changes []session.Change) []string {
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path)
		if change.From != "" {
			paths = append(paths, change.From)
		}
	}
	return paths
}

// Empty fields of a reply are left out, since Codex refuses keys that it does not know.
type standardReply struct {
	Decision string         `json:"decision,omitempty"`
	Reason   string         `json:"reason,omitempty"`
	Notice   string         `json:"systemMessage,omitempty"`
	Output   standardOutput `json:"hookSpecificOutput,omitzero"`
}

type standardOutput struct {
	Event   string `json:"hookEventName"` // without it the rest is discarded
	Context string `json:"additionalContext,omitempty"`
	Title   string `json:"sessionTitle,omitempty"`
}

// EncodeStandardReply answers the event that a CLI calls name.
func EncodeStandardReply(name string, reply HookReply) []byte {
	if reply == (HookReply{}) {
		return nil
	}
	fields := standardReply{Notice: reply.Notice, Reason: reply.Block}
	if reply.Block != "" {
		fields.Decision = "block"
	}
	if reply.Context != "" || reply.Title != "" {
		fields.Output = standardOutput{Event: name, Context: reply.Context, Title: reply.Title}
	}
	return []byte(jsonl.Encode(fields) + "\n")
}

// StandardHooks are the events as Claude Code and Codex name them, with timeouts in seconds.
func StandardHooks() []Hook {
	hooks := []Hook{
		{Event: SessionStart, Name: "SessionStart"},
		{Event: Prompt, Name: "UserPromptSubmit"},
	}
	for i, hook := range hooks {
		hooks[i].Timeout = int(hook.Event.Timeout().Seconds())
	}
	return hooks
}

// StandardEditHook runs after those of tools that edit files.
func StandardEditHook(tools Tools) Hook {
	var names []string
	for _, tool := range tools {
		if tool.Kind == session.EditTool {
			names = append(names, strings.Fields(tool.Name)...)
		}
	}
	timeout := int(Edit.Timeout().Seconds())
	return Hook{Event: Edit, Name: "PostToolUse", Timeout: timeout, Matcher: strings.Join(names, "|")}
}

// StandardHookName is an event's name in StandardHooks or StandardEditHook.
func StandardHookName(event Event) string {
	return HookName(append(StandardHooks(), StandardEditHook(nil)), event)
}

// HookName is an event's name among a CLI's hooks, or "".
func HookName(hooks []Hook, event Event) string {
	for _, hook := range hooks {
		if hook.Event == event {
			return hook.Name
		}
	}
	return ""
}

// StdioServer is the usual entry for an MCP server.
type StdioServer struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}
