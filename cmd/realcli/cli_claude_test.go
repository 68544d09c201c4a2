//go:build realcli

package realcli

import (
	"fmt"
	"regexp"

	"session-absorb/cmd/realcli/mock"
)

var claude = &cli{
	name: "claude", npmPackage: "@anthropic-ai/claude-code", version: "2.1.358", api: mock.Anthropic,
	transcripts: ".claude/projects/*.jsonl",
	configure: func(w *world) {
		w.env = append(w.env, "ANTHROPIC_BASE_URL="+w.url, "ANTHROPIC_API_KEY=dummy",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_MAX_RETRIES=0")
		w.write(w.inHome(".claude.json"), fmt.Sprintf(`{"hasCompletedOnboarding":true,"hasSeenAutoDefaultNudge":true,
			"customApiKeyResponses":{"approved":["dummy"],"rejected":[]},
			"projects":{%q:{"hasTrustDialogAccepted":true}}}`, w.project))
		// The default mode asks the hosted service to judge each call.
		w.write(w.inHome(".claude/settings.json"), `{"permissions":{"defaultMode":"manual"}}`)
	},

	headless: func(id string) []string {
		return withID("--resume", id, "claude", "-p", "--allowedTools", "Bash,Edit,Write,Read,mcp__session-absorb", "--output-format", "json")
	},
	unattended: []string{"--allowedTools", "Bash,Edit,Write,Read"},
	resume:     func(id string) []string { return []string{"--resume", id} },
	picker:     "/resume",
	quit:       "/exit",
	skill:      "/",

	compact: "/compact", compacted: "Compacted", interrupt: []string{"Escape"},
	rewind: func(term *terminal) {
		term.submit("/rewind")
		term.answer("(current)", "Up", "Enter")
		term.answer("Restore conversation", "Enter")
	},

	ready:     "? for shortcuts",
	busy:      regexp.MustCompile(`esc to interrupt`),
	shellMode: "! for shell mode", answersShell: true,

	shell: func(command string) mock.Call { return mock.Call{Name: "Bash", Input: mock.Args{"command": command}} },
	read:  func(path string) mock.Call { return mock.Call{Name: "Read", Input: mock.Args{"file_path": path}} },
	mcp: func(tool string, input mock.Args) mock.Call {
		return mock.Call{Name: "mcp__session-absorb__" + tool, Input: input}
	},
	edit: func(path, oldLine, newLine string) mock.Call {
		return mock.Call{Name: "Edit", Input: mock.Args{"file_path": path, "old_string": oldLine, "new_string": newLine}}
	},
}
