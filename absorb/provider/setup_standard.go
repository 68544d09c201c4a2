package provider

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/generated"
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
	transcript := fields.Get("transcript_path")
	call := HookCall{
		SessionID: fields.Get("session_id").Str,
		Cwd:       fields.Get("cwd").Str,
		Throwaway: transcript.Exists() && transcript.Type == gjson.Null,
		Subagent:  fields.Get("agent_id").Type == gjson.String,
		Cleared:   fields.Get("source").Str == "clear",
		Forked:    fields.Get("source").Str == "fork",
		Prompt:    fields.Get("prompt").Str,
		Title:     fields.Get("session_title").Str,
	}
	if call.SessionID == "" {
		return HookCall{}, errors.New("the hook's input has no session_id")
	}
	return call, nil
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
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(fields) // it holds only strings
	return text.Bytes()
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

// StandardHookName is an event's name in StandardHooks.
func StandardHookName(event Event) string {
	for _, hook := range StandardHooks() {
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
