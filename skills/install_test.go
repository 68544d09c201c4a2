package skills

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"session-absorb/absorb/generated"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/session"
)

const (
	claudeSettings = ".claude/settings.json"
	absorbSkill    = ".claude/skills/absorb/SKILL.md"
	handoffSkill   = ".claude/skills/handoff/SKILL.md"
	theirHook      = `{"hooks":[{"type":"command","command":"other-tool"}]}`
)

var everything = Options{MCP: true, Plugin: true}

// livedIn has settings in each CLI, in every style that must be kept.
func livedIn(t *testing.T) *home {
	h := newHome(t,
		"dotfiles/claude.json", "\ufeff{\r\n\t\"z\": 1e3,\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [\r\n\t\t\t"+
			theirHook+"\r\n\t\t]\r\n\t},\r\n\t\"a\": \"\\u00e9 <&>\"\r\n}",
		".claude/skills/mine/SKILL.md", "mine",
		".claude.json", `{"numStartups":3,"mcpServers":{}}`,
		".codex/hooks.json", "{\n    \"hooks\": {}\n}\n",
		".codex/config.toml", "# mine\nmodel = 'x'\n\n[mcp_servers.other]\ncommand = 'y'\n",
		".gemini/settings.json", "{\n  // keep me\n  \"ui\": {\"theme\": \"dark\"} /* and me */\n}\n",
		".config/opencode/opencode.jsonc", "{\n  \"mcp\": {\n    \"other\": {},\n  },\n}\n",
	)
	h.must(os.Symlink("../dotfiles/claude.json", h.path(claudeSettings)))
	h.must(os.Chmod(h.path("dotfiles/claude.json"), 0o640))
	return h
}

func TestInstallMergesIntoSettings(t *testing.T) {
	h := livedIn(t)
	h.install(everything)

	text := h.read(claudeSettings)
	if !strings.HasPrefix(text, "\ufeff{\r\n\t\"z\": 1e3,\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [\r\n\t\t\t"+
		theirHook+",\r\n\t\t\t{\r\n") ||
		!strings.HasSuffix(text, "\"a\": \"\\u00e9 <&>\"\r\n}") ||
		strings.Count(text, "\n") != strings.Count(text, "\r\n") {
		t.Errorf("the layout changed: %q", text)
	}
	if got := h.tree(false)["~/dotfiles/claude.json"]; !strings.HasPrefix(got, "-rw-r----- ") ||
		!strings.Contains(got, "hook prompt --source claude") {
		t.Errorf("the link's target is %s", got)
	}
	if target, _ := os.Readlink(h.path(claudeSettings)); target != "../dotfiles/claude.json" {
		t.Errorf("the link points to %q", target)
	}
	h.holds(".codex/hooks.json", "hook session-start --source codex", "hook prompt --source codex",
		"\n        \"SessionStart\"")
	h.holds(".codex/config.toml", "# mine\n", "[mcp_servers.other]", "[mcp_servers.session-absorb]")
	h.holds(".gemini/settings.json", "// keep me", "/* and me */", "hook session-start --source gemini",
		`"timeout": 10000`, `"mcpServers"`)
	h.holds(".config/opencode/opencode.jsonc", `"type": "local"`)
	h.holds(".config/opencode/plugins/session-absorb.js", "SESSION_ABSORB_OPENCODE_SESSION",
		h.path(".local/bin/session-absorb"))
	h.holds(".claude.json", `{"numStartups":3,"mcpServers":{"session-absorb":{"type":"stdio"`)
}

func TestASecondRunChangesNothing(t *testing.T) {
	h := livedIn(t)
	h.install(everything)
	h.unchangedBy(true, func() {
		if report := h.install(everything); report.Count(Unchanged) != len(report.Changes) {
			t.Errorf("%+v", report.Changes)
		}
	})
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	for name, h := range map[string]*home{"lived in": livedIn(t), "empty": newHome(t),
		"blank settings": newHome(t, claudeSettings, "\n")} {
		t.Log(name)
		h.write(".local/share/", "")
		h.unchangedBy(false, func() {
			h.install(everything)
			h.release("two")
			h.install(Options{})
			h.uninstall(Options{})
		})
	}
}

func TestUninstallKeepsLaterChangesAndData(t *testing.T) {
	h := newHome(t, ".claude/", "", ".codex/", "")
	h.install(Options{})
	_, err := h.open().Catalog.Register(session.Key{Source: "claude", ID: "x"}, "/shop")
	h.must(err)
	h.replace(claudeSettings, "{\n", "{\n  \"model\": \"x\",\n")
	h.replace(claudeSettings, `"hooks": [`, `"hooks": [{"command":"beside ours"},`)

	h.uninstall(Options{Sources: []session.Source{"Codex"}})
	if exists(h.path(".codex/hooks.json")) || !exists(h.path(absorbSkill)) || !exists(h.path(".local/bin/sa")) {
		t.Errorf("naming one CLI did not limit it to that: %v", h.tree(false))
	}
	h.reports(h.uninstall(Options{}), Kept, ".local/share/session-absorb/store.db", "later install")
	if got, want := strings.Join(strings.Fields(h.read(claudeSettings)),
		""), `{"model":"x","hooks":{"SessionStart":[{"hooks":[{"command":"besideours"}]}]}}`; got != want {
		t.Errorf("got %s", got)
	}
	h.uninstall(Options{Purge: true})
	if exists(h.env.DataDir()) {
		t.Error("--purge left the data")
	}
}

func TestADryRunWritesNothingAndForetellsTheRealOne(t *testing.T) {
	h := livedIn(t)
	for _, step := range []func() Report{
		func() Report { return h.install(everything) },
		func() Report { return h.uninstall(Options{}) },
	} {
		var foretold Report
		h.dryRun = true
		h.unchangedBy(true, func() { foretold = step() })
		h.dryRun = false
		if done := step(); !slices.Equal(foretold.Changes, done.Changes) {
			t.Errorf("foretold %+v\ndid %+v", foretold.Changes, done.Changes)
		}
	}
}

func TestOnlyCLIsThatAreThereAreSetUp(t *testing.T) {
	h := newHome(t, ".codex/", "")
	if report := h.install(Options{}); !slices.Contains(report.Skipped, "Claude Code") || exists(h.path(".claude")) ||
		exists(h.path(".codex/config.toml")) {
		t.Errorf("%+v", report)
	}
	h.install(Options{Sources: []session.Source{"opencode"}})
	if !exists(h.path(".config/opencode/commands/ack.md")) || exists(h.path(".config/opencode/plugins")) {
		t.Error("OpenCode must get commands, and no plugin unless asked")
	}
	if _, err := Install(h.open(), Options{Sources: []session.Source{"emacs"}}); err == nil {
		t.Error("an unknown CLI was accepted")
	}
}

func TestConfigFoldersFollowTheVariables(t *testing.T) {
	h := newHome(t)
	h.env.Vars = append(h.env.Vars, "CLAUDE_CONFIG_DIR=~/c/", "CODEX_HOME=~/x", "GEMINI_CLI_HOME=~/g",
		"XDG_CONFIG_HOME=~/o", "CLINE_DIR=~/l")
	for _, folder := range []string{"c", "x", "g/.gemini", "o/opencode", "l"} {
		h.must(os.MkdirAll(h.path(folder), 0o700))
	}
	h.install(everything)
	for _, name := range []string{"c/settings.json", "c/.claude.json", "x/skills/ack/SKILL.md",
		"g/.gemini/commands/ack.toml", "o/opencode/opencode.json", "l/data/settings/cline_mcp_settings.json"} {
		h.holds(name, "session-absorb")
	}
}

func TestUnusableSettingsAreLeftAloneAndStopNothingElse(t *testing.T) {
	for note, spoil := range map[string]func(*home){
		"cannot parse":    func(h *home) { h.write(claudeSettings, `{"hooks": {`) },
		"is not an array": func(h *home) { h.write(claudeSettings, `{"hooks": {"UserPromptSubmit": 1}}`) },
		"read-only": func(h *home) {
			h.write(claudeSettings,
				"{}")
			h.must(os.Chmod(h.path(claudeSettings), 0o444))
		},
		"does not exist": func(h *home) { h.must(os.Symlink("gone", h.path(claudeSettings))) },
	} {
		h := newHome(t, ".claude/", "", ".codex/", "")
		spoil(h)
		before := h.tree(true)["~/"+claudeSettings]
		h.reports(h.run(Install, Options{Force: true}, 1), Failed, claudeSettings, note)
		h.holds(".codex/hooks.json", "hook prompt")
		h.uninstall(Options{})
		if after := h.tree(true)["~/"+claudeSettings]; after != before {
			t.Errorf("%s became %s", before, after)
		}
	}
}

func TestTheProgramStaysWhileAHookCannotBeRemoved(t *testing.T) {
	h := newHome(t, ".claude/", "")
	h.install(Options{})
	h.replace(claudeSettings, "{", "{,")
	h.run(Uninstall, Options{}, 1)
	h.holds(".local/bin/sa", "one")
}

func TestTheUsersOwnSkillsAreNeverTouched(t *testing.T) {
	h := newHome(t, handoffSkill, "mine, and it calls session-absorb", ".claude/commands/inbox.md", "mine too",
		".local/share/", "")
	h.unchangedBy(false, func() {
		report := h.install(Options{Force: true})
		h.reports(report, Kept, handoffSkill, "did not write")
		h.reports(report, Kept, ".claude/commands/inbox.md", "hide it")
		if exists(h.path(".claude/skills/inbox")) {
			t.Error("our skill hides the user's command")
		}
		h.uninstall(Options{Force: true})
	})
}

// age makes a skill one that an earlier release wrote.
func (h *home) age(name string) {
	h.write(name, generated.WithChecksum(provider.MarkdownSkill("An older text.\n")))
}

func TestUpgradeRefreshesAllButEditedSkills(t *testing.T) {
	h := newHome(t, ".claude/", "")
	h.install(Options{})
	fresh := h.read(absorbSkill)
	h.age(absorbSkill)
	h.write(absorbSkill, "\ufeff"+strings.ReplaceAll(h.read(absorbSkill), "\n", "\r\n")+"\r\n")
	h.replace(handoffSkill, "Leave this", "Kindly leave this")
	h.replace(claudeSettings, "/.local/bin/", "/old/")
	h.replace(claudeSettings, `"timeout": 10`, `"timeout": 11`)
	h.release("two")

	report := h.install(Options{})
	h.reports(report, Updated, ".local/bin/session-absorb", "")
	h.reports(report, Kept, handoffSkill, "--force")
	h.holds(".local/bin/sa", "two")
	h.holds(claudeSettings, `"timeout": 11`)
	if text := h.read(claudeSettings); h.read(absorbSkill) != fresh || strings.Contains(text, "/old/") ||
		strings.Count(text, "hook session-start") != 1 {
		t.Errorf("not refreshed: %s", text)
	}
	h.reports(h.uninstall(Options{}), Kept, handoffSkill, "edited")
	h.holds(handoffSkill, "Kindly")

	h.holds(h.backup(h.reports(h.install(Options{Force: true}), Updated, handoffSkill, "saved as")), "Kindly")
	h.holds(handoffSkill, "Leave this")
}

func TestAnotherProgramNamedSaIsKept(t *testing.T) {
	h := newHome(t, ".local/bin/sa", "#!/bin/sh\nssh-add\n")
	h.reports(h.install(Options{}), Kept, ".local/bin/sa", "another program")
	h.uninstall(Options{})
	h.holds(".local/bin/sa", "ssh-add")
	h.holds(h.backup(h.reports(h.install(Options{Force: true}), Updated, ".local/bin/sa", "saved as")), "ssh-add")
	h.holds(".local/bin/sa", "one")
}

func TestHookCommandsSurviveTheShell(t *testing.T) {
	h := newHome(t, ".codex/", "")
	h.install(Options{})
	h.write(".local/bin/session-absorb", "#!/bin/sh\necho \"$@\"\n")
	var file struct{ Hooks map[string][]hookGroup }
	h.must(json.Unmarshal([]byte(h.read(".codex/hooks.json")), &file))
	got, err := exec.Command("sh", "-c", file.Hooks["UserPromptSubmit"][0].Hooks[0].Command).Output()
	if string(got) != "hook prompt --source codex\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSkillsRunNothingAndAllowNothing(t *testing.T) {
	h := newHome(t)
	for _, p := range all.Providers(h.env) {
		cli, takesSkills := p.(provider.Installable)
		if !takesSkills {
			continue
		}
		files := newJob(h.open(), Options{}).skillFiles(cli)
		for i, name := range session.OwnSkills {
			file := files[i]
			if !strings.Contains(file.Path, name) ||
				!strings.Contains(file.Text, "`sa chat "+strings.TrimPrefix(name, "session-")+" WORDS`") {
				t.Errorf("%s is not the skill %s", file.Path, name)
			}
			if p.CLI().Source == "pi" { // whose templates have no shell blocks, and drop words that they do not name
				file.Text = strings.TrimSuffix(file.Text, "$ARGUMENTS\n")
			}
			for _, active := range []string{"!`", "```!", "!{", "allowed-tools", "$ARGUMENTS", "$0", "$1", "@",
				"PREFIX_", "PROGRAM_"} {
				if strings.Contains(file.Text, active) {
					t.Errorf("%s holds %s", file.Path, active)
				}
			}
			var command struct{ Prompt string }
			if strings.HasSuffix(file.Path, ".toml") &&
				(toml.Unmarshal([]byte(generated.WithChecksum(file.Text)), &command) != nil ||
					!strings.Contains(command.Prompt, "{{args}}")) {
				t.Errorf("not a command: %s", file.Text)
			}
		}
	}
}
