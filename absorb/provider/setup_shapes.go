package provider

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/generated"
)

// This file holds the shapes that several CLIs have in common.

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
	var call HookCall
	err := jx.DecodeBytes(bytes.TrimPrefix(payload, []byte("\ufeff"))).ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		var field *string
		switch string(key) {
		case "session_id":
			field = &call.SessionID
		case "cwd":
			field = &call.Cwd
		case "prompt":
			field = &call.Prompt
		case "session_title":
			field = &call.Title
		case "transcript_path":
			call.Throwaway = d.Next() == jx.Null
		case "agent_id":
			call.Subagent = d.Next() == jx.String
		}
		if field == nil || d.Next() != jx.String {
			return d.Skip()
		}
		*field, err = d.Str()
		return err
	})
	if err != nil {
		return HookCall{}, fmt.Errorf("the hook's input is not a JSON object: %w", err)
	}
	if call.SessionID == "" {
		return HookCall{}, errors.New("the hook's input has no session_id")
	}
	return call, nil
}

// EncodeStandardReply answers the event that a CLI calls name. Empty fields are
// left out, since Codex refuses keys that it does not know.
func EncodeStandardReply(name string, reply HookReply) []byte {
	if reply == (HookReply{}) {
		return nil
	}
	var e jx.Encoder
	field := func(key, value string) {
		if value != "" {
			e.FieldStart(key)
			e.Str(strings.ToValidUTF8(value, "\ufffd"))
		}
	}
	e.ObjStart()
	field("systemMessage", reply.Notice)
	if reply.Context != "" || reply.Title != "" {
		e.FieldStart("hookSpecificOutput")
		e.ObjStart()
		field("hookEventName", name) // without it the rest is discarded
		field("additionalContext", reply.Context)
		field("sessionTitle", reply.Title)
		e.ObjEnd()
	}
	e.ObjEnd()
	return append(e.Bytes(), '\n')
}

// StandardHookName is what Claude Code and Codex call an event.
func StandardHookName(event Event) string {
	if event == Prompt {
		return "UserPromptSubmit"
	}
	return "SessionStart"
}

// StandardHooks are both events, with timeouts in seconds.
func StandardHooks() []Hook {
	var hooks []Hook
	for _, event := range []Event{SessionStart, Prompt} {
		hooks = append(hooks, Hook{Event: event, Name: StandardHookName(event), Timeout: int(event.Timeout().Seconds())})
	}
	return hooks
}

// StdioServer is the usual entry for an MCP server.
type StdioServer struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}
