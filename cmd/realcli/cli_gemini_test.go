//go:build realcli

package realcli

import (
	"fmt"
	"regexp"

	"session-absorb/cmd/realcli/mock"
)

var gemini = &cli{
	name: "gemini", npmPackage: "@google/gemini-cli", version: "0.72.0", api: mock.Gemini,
	transcripts: ".gemini/tmp/*/chats/*",
	configure: func(w *world) {
		// Without GEMINI_CLI_NO_RELAUNCH it starts Node.js twice, to get a larger heap.
		w.env = append(w.env, "GOOGLE_GEMINI_BASE_URL="+w.url, "GEMINI_API_KEY=dummy", "GEMINI_CLI_NO_RELAUNCH=true")
		// On a busy machine its interactive shell loses the output of short commands.
		w.write(w.inHome(".gemini/settings.json"), `{"security":{"auth":{"selectedType":"gemini-api-key"}},
			"tools":{"shell":{"enableInteractiveShell":false}},
			"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false},
			"privacy":{"usageStatisticsEnabled":false}}`)
		w.write(w.inHome(".gemini/trustedFolders.json"), fmt.Sprintf(`{%q:"TRUST_FOLDER"}`, w.project))
	},

	headless: func(id string) []string {
		return withID("--resume", id, "gemini", "--approval-mode", "yolo", "--output-format", "json")
	},
	unattended: []string{"--approval-mode", "yolo"},
	resume:     func(id string) []string { return []string{"--resume", id} },
	picker:     "/resume",
	quit:       "/quit",
	skill:      "/",

	compact: "/compress", compacted: "Chat history compressed", interrupt: []string{"Escape"},
	rewind: func(term *terminal) {
		term.submit("/rewind")
		term.answer("Stay at current position", "Up", "Enter")
		term.answer("Rewind conversation", "Enter")
	},
	ignoresImages: true,

	ready:     "Type your message",
	busy:      regexp.MustCompile(`esc to cancel`),
	shellMode: "shell mode enabled", leaveShell: []string{"Escape"}, guardsPastes: true,

	shell: func(command string) mock.Call {
		return mock.Call{Name: "run_shell_command", Input: mock.Args{"command": command}}
	},
	read: func(path string) mock.Call { return mock.Call{Name: "read_file", Input: mock.Args{"file_path": path}} },
	mcp: func(tool string, input mock.Args) mock.Call {
		return mock.Call{Name: "mcp_session-absorb_" + tool, Input: input}
	},
	edit: func(path, oldLine, newLine string) mock.Call {
		return mock.Call{Name: "replace", Input: mock.Args{"file_path": path, "old_string": oldLine, "new_string": newLine, "instruction": "Replace the line."}}
	},
}
