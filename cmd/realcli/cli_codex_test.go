//go:build realcli

package realcli

import (
	"encoding/json"
	"fmt"
	"regexp"

	"session-absorb/cmd/realcli/mock"
)

var codex = &cli{
	name: "codex", npmPackage: "@openai/codex", version: "0.177.4", api: mock.Responses,
	transcripts: ".codex/sessions/*",
	configure: func(w *world) {
		w.env = append(w.env, "MOCK_KEY=dummy")
		w.write(w.inHome(".codex/config.toml"), fmt.Sprintf(`model_provider = "mock"
check_for_update_on_startup = false

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[projects.%q]
trust_level = "trusted"

[features]
daemon_auto_start = false

[tui]
animations = false
`, w.url, w.project))
	},

	headless: func(id string) []string { return append(withID("resume", id, "codex", "exec", "--json"), "-") },
	resume:   func(id string) []string { return []string{"resume", id} },
	picker:   "/resume",
	quit:     "/quit",
	skill:    "$",

	compact: "/compact", compacted: "Context compacted", interrupt: []string{"Escape"},
	rewind: func(term *terminal) {
		term.press("Escape")
		term.answer("esc again", "Escape")
		term.answer("↵ rewind", "Enter")
		term.waitFor("Conversation reverted")
	},

	ready:     "? for shortcuts",
	busy:      regexp.MustCompile(`esc to interrupt`),
	shellMode: "Shell mode",

	alwaysOffersTools: true,

	shell: codexShell,
	read:  func(path string) mock.Call { return codexShell("cat " + path) },
	mcp: func(tool string, input mock.Args) mock.Call {
		arguments, _ := json.Marshal(input)
		return codexScript("tools.mcp__session_absorb__%s(%s)", tool, arguments)
	},
	edit: func(path, oldLine, newLine string) mock.Call {
		return codexScript("tools.apply_patch(%q)",
			fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch\n", path, oldLine, newLine))
	},
}

// codexScript calls a tool as Codex's default models do, from JavaScript.
func codexScript(format string, args ...any) mock.Call {
	return mock.Call{Name: "exec", Input: "text(await " + fmt.Sprintf(format, args...) + ")"}
}

func codexShell(command string) mock.Call {
	return codexScript("tools.exec_command({cmd: %q, yield_time_ms: 30000})", command)
}
