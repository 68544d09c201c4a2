//go:build realcli

package realcli

import (
	"fmt"
	"regexp"

	"session-absorb/cmd/realcli/mock"
)

var qwen = &cli{
	name: "qwen", npmPackage: "@qwen-code/qwen-code", version: "0.24.4", folder: "qwen", api: mock.Chat,
	configure: func(w *world) {
		// Other CLIs read the usual variables too, and so they are in a file of its own.
		w.write(w.inHome(".qwen/.env"), fmt.Sprintf("OPENAI_API_KEY=dummy\nOPENAI_BASE_URL=%s/v1\n", w.url))
		// Its memory and its suggestions would send requests of their own after each turn.
		w.write(w.inHome(".qwen/settings.json"), `{"security":{"auth":{"selectedType":"openai"}},
			"model":{"name":"mock-1","generationConfig":{"modalities":{"image":true}}},
			"memory":{"enableManagedAutoMemory":false},"ui":{"enableFollowupSuggestions":false},
			"tools":{"shell":{"enableInteractiveShell":false}},
			"general":{"enableAutoUpdate":false},"privacy":{"usageStatisticsEnabled":false}}`)
	},

	headless:   func(id string) []string { return withID("--resume", id, "qwen", "--yolo", "--output-format", "json") },
	unattended: []string{"--yolo"},
	resume:     func(id string) []string { return []string{"--resume", id} },
	picker:     "/resume",
	quit:       "/quit",
	skill:      "/",

	compact: "/compress", compacted: "Chat history compressed",

	ready:     "Type your message",
	busy:      regexp.MustCompile(`esc to cancel|Initializing`),
	shellMode: "shell mode enabled", leaveShell: []string{"Escape"}, guardsPastes: true,

	shell: gemini.shell,
	read:  gemini.read,
	mcp: func(tool string, input mock.Args) mock.Call {
		return mock.Call{Name: "tool_call", Input: mock.Args{"name": "mcp__session-absorb__" + tool, "arguments": input}}
	},
	edit: func(path, oldLine, newLine string) mock.Call {
		return mock.Call{Name: "edit", Input: mock.Args{"file_path": path, "old_string": oldLine, "new_string": newLine}}
	},
}
