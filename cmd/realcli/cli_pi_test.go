//go:build realcli

package realcli

import (
	"fmt"
	"regexp"

	"session-absorb/cmd/realcli/mock"
)

var pi = &cli{
	name: "pi", npmPackage: "@earendil-works/pi-coding-agent", version: "1.11.0", folder: "pi", api: mock.Chat,
	configure: func(w *world) {
		w.env = append(w.env, "PI_OFFLINE=1")
		w.write(w.inHome(".pi/agent/models.json"), fmt.Sprintf(`{"providers":{"mock":{"baseUrl":"%s/v1",
			"api":"openai-completions","apiKey":"dummy","models":[{"id":"mock-1","input":["text","image"]}]}}}`, w.url))
		// By default a short session is too small to compact.
		w.write(w.inHome(".pi/agent/settings.json"),
			`{"defaultProvider":"mock","defaultModel":"mock-1","compaction":{"keepRecentTokens":1}}`)
	},

	headless: func(id string) []string { return withID("--session", id, "pi", "--mode", "json") },
	resume:   func(id string) []string { return []string{"--session", id} },
	picker:   "/resume",
	quit:     "/quit",
	skill:    "/",

	compact: "/compact", compacted: "Compacted from",

	ready: "mock-1",
	busy:  regexp.MustCompile(`Working|Running|Compacting`),

	shell: func(command string) mock.Call { return mock.Call{Name: "bash", Input: mock.Args{"command": command}} },
	read:  func(path string) mock.Call { return mock.Call{Name: "read", Input: mock.Args{"path": path}} },
	mcp: func(tool string, input mock.Args) mock.Call {
		return mock.Call{Name: "mcp__session_absorb__" + tool, Input: input}
	},
	edit: func(path, oldLine, newLine string) mock.Call {
		edits := []mock.Args{{"oldText": oldLine, "newText": newLine}}
		return mock.Call{Name: "edit", Input: mock.Args{"path": path, "edits": edits}}
	},
}
