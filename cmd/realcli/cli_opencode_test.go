//go:build realcli

package realcli

import (
	"fmt"
	"regexp"

	"session-absorb/cmd/realcli/mock"
)

var opencode = &cli{
	name: "opencode", npmPackage: "opencode-ai", version: "1.19.5", api: mock.Chat,
	configure: func(w *world) {
		// It runs npm in its configuration folder at start, which must not wait for a network.
		w.env = append(w.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "npm_config_offline=true")
		w.write(w.inHome(".config/opencode/opencode.json"), fmt.Sprintf(`{"model":"mock/mock-1","autoupdate":false,
			"provider":{"mock":{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"%s/v1","apiKey":"dummy"},
			"models":{"mock-1":{"limit":{"context":100000,"output":4000},"modalities":{"input":["text","image"],"output":["text"]}}}}}}`, w.url))
	},

	headless: func(id string) []string { return withID("--session", id, "opencode", "run", "--format", "json") },
	resume:   func(id string) []string { return []string{"--session", id} },
	picker:   "/sessions",
	quit:     "/exit",
	skill:    "/",

	compact: "/compact", compacted: mock.GeneratedSummary, interrupt: []string{"Escape", "Escape"},
	rewind: func(term *terminal) {
		term.submit("/undo")
		term.waitFor("message reverted")
	},

	ready:     "ctrl+p commands",
	busy:      regexp.MustCompile(`esc interrupt`),
	shellMode: "exit shell mode",

	shell: func(command string) mock.Call {
		return mock.Call{Name: "bash", Input: mock.Args{"command": command, "description": "Run a command"}}
	},
	read: func(path string) mock.Call { return mock.Call{Name: "read", Input: mock.Args{"filePath": path}} },
	mcp: func(tool string, input mock.Args) mock.Call {
		return mock.Call{Name: "session-absorb_" + tool, Input: input}
	},
	edit: func(path, oldLine, newLine string) mock.Call {
		return mock.Call{Name: "edit", Input: mock.Args{"filePath": path, "oldString": oldLine, "newString": newLine}}
	},
}
