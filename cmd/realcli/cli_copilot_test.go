//go:build realcli

package realcli

import (
	"fmt"
	"path/filepath"
	"regexp"

	"session-absorb/cmd/realcli/mock"
)

var copilot = &cli{
	name: "copilot", npmPackage: "@github/copilot", version: "1.0.102", folder: "copilot", api: mock.Chat,
	configure: func(w *world) {
		prefix, err := npmPrefix()
		w.must(err)
		// Without a cache in common, it would unpack 235 MB in each world.
		w.env = append(w.env, "COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+w.url+"/v1", "COPILOT_MODEL=mock-1",
			"COPILOT_AUTO_UPDATE=false", "COPILOT_PKG_CACHE_HOME="+filepath.Join(prefix, "copilot", "cache"))
		w.write(w.inHome(".copilot/config.json"), fmt.Sprintf(`{"trustedFolders":[%q],"appTipShown":true}`, w.project))
	},

	headless: func(id string) []string {
		return withID("--resume", id, "copilot", "--allow-all-tools", "--output-format", "json")
	},
	unattended: []string{"--allow-all-tools"},
	resume:     func(id string) []string { return []string{"--resume=" + id} },
	picker:     "/resume",
	quit:       "/exit",
	skill:      "/",

	compact: "/compact", compacted: "Compaction completed",

	ready:     "? help",
	busy:      regexp.MustCompile(`Working|Loading`),
	shellMode: "Execute shell command",

	shell: func(command string) mock.Call {
		return mock.Call{Name: "bash", Input: mock.Args{"command": command, "description": "Run a command"}}
	},
	read: func(path string) mock.Call { return mock.Call{Name: "view", Input: mock.Args{"path": path}} },
	mcp: func(tool string, input mock.Args) mock.Call {
		return mock.Call{Name: "session-absorb-" + tool, Input: input}
	},
	edit: func(path, oldLine, newLine string) mock.Call {
		return mock.Call{Name: "edit", Input: mock.Args{"path": path, "old_str": oldLine, "new_str": newLine}}
	},
}
