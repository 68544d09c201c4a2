package skills

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

const claudeTranscripts = ".claude/projects/shop/"

func (h *home) faults(options Options) (found []string) {
	h.Helper()
	h.dryRun = true
	checks, err := Diagnose(h.open(), options)
	h.must(err)
	for _, check := range checks {
		if !check.OK {
			found = append(found, fmt.Sprintf("%s %s: %s. FIX %s", check.CLI, check.Name, check.Detail, check.Fix))
		}
	}
	return found
}

func healthy(t *testing.T) *home {
	h := newHome(t, ".gemini/", "",
		claudeTranscripts+"11111111-aaaa-4aaa-8aaa-aaaaaaaaaaaa.jsonl",
		`{"type":"user","uuid":"u","cwd":"/shop","message":{"role":"user","content":"Hello"}}`+"\n",
		claudeTranscripts+"22222222-aaaa-4aaa-8aaa-aaaaaaaaaaaa.jsonl",
		`{"type":"user","uuid":"u","cwd":"/shop","isMeta":true,"message":{"role":"user","content":"opened and `+
			`closed"}}`+"\n")
	h.install(Options{})
	return h
}

func TestDoctorFindsNothingWrongAndChangesNothing(t *testing.T) {
	h := healthy(t)
	h.replace(handoffSkill, "Leave this", "Kindly leave this")
	h.unchangedBy(true, func() {
		if faults := h.faults(Options{}); faults != nil {
			t.Errorf("%q", faults)
		}
	})
	if faults := h.faults(Options{MCP: true}); len(faults) != 2 || !strings.Contains(faults[0], "install --mcp") {
		t.Errorf("%q", faults)
	}
}

func TestDoctorNamesCauseAndFix(t *testing.T) {
	for _, c := range []struct {
		cause, fix string
		spoil      func(*home)
	}{
		{"the UserPromptSubmit hook is missing from ~/.claude/settings.json", "install",
			func(h *home) { h.replace(claudeSettings, "UserPromptSubmit", "Stop") }},
		{"hook in ~/.claude/settings.json is stale", "install",
			func(h *home) { h.replace(claudeSettings, "/.local/bin/", "/old/") }},
		{"settings.json cannot be parsed", "Correct", func(h *home) { h.write(claudeSettings, "{") }},
		{"disableAllHooks", "Remove", func(h *home) { h.replace(claudeSettings, "{", `{"disableAllHooks":true,`) }},
		{"not trusted", "trust them", func(h *home) { h.write(".codex/", ""); h.install(Options{}) }},
		{"absorb/SKILL.md is stale", "install", func(h *home) { h.age(absorbSkill) }},
		{"missing from ~/.claude: 1 skill", "install", func(h *home) { h.must(os.Remove(h.path(absorbSkill))) }},
		{"not the same build", "install", func(h *home) { h.release("two") }},
		{"~/.local/bin is not on PATH", "~/.zprofile",
			func(h *home) { h.env.Vars = append(h.env.Vars, "PATH=/nowhere", "SHELL=/bin/zsh") }},
		{`"sa" is shadowed: it runs ~/sbin/sa`, "fish_add_path", func(h *home) {
			h.write("sbin/sa", "")
			h.must(os.Chmod(h.path("sbin/sa"), 0o755))
			h.env.Vars = append(h.env.Vars, "PATH="+h.path("sbin")+":"+h.path(".local/bin")+"/", "SHELL=/bin/fish")
		}},
		{"33333333-aaaa-4aaa-8aaa-aaaaaaaaaaaa.jsonl holds no messages", "upgrade", func(h *home) {
			h.write(claudeTranscripts+"33333333-aaaa-4aaa-8aaa-aaaaaaaaaaaa.jsonl",
				`{"kind":"utterance/v9","says":"Hello"}`+"\n")
		}},
		{"store.db was empty", "new one", func(h *home) { h.write(".local/share/session-absorb/store.db", "") }},
		{"store.db is damaged", "saved", func(h *home) {
			h.write(".local/share/session-absorb/store.db",
				strings.Repeat("junk", 1000))
		}},
	} {
		h := healthy(t)
		c.spoil(h)
		faults := h.faults(Options{})
		if len(faults) != 1 || !slices.ContainsFunc(faults, func(fault string) bool {
			cause, fix, _ := strings.Cut(fault, "FIX")
			return strings.Contains(cause, c.cause) && strings.Contains(fix, c.fix)
		}) {
			t.Errorf("want %q and %q, got %q", c.cause, c.fix, faults)
		}
	}
}

func TestDoctorNeverAdvisesMovingAnotherProgramsFile(t *testing.T) {
	h := healthy(t)
	h.write(".local/share/opencode/opencode.db", strings.Repeat("junk", 1000))
	faults := strings.Join(h.faults(Options{}), "\n")
	if !strings.Contains(faults, "opencode.db") || !strings.Contains(faults, "Leave the file") ||
		strings.Contains(faults, "away") {
		t.Error(faults)
	}
}

func TestHooksInCodexConfigGetANoticeAndAreNoFault(t *testing.T) {
	h := healthy(t)
	const config = "[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = 'command'\ncommand = 'notify'\n"
	h.write(".codex/config.toml", config)
	if toDo := fmt.Sprint(h.install(Options{}).ToDo); !strings.Contains(toDo, "Codex warns at each start") {
		t.Error(toDo)
	}
	if faults := h.faults(Options{}); len(faults) != 1 || !strings.Contains(faults[0], "not trusted") {
		t.Errorf("%q", faults)
	}
	if h.read(".codex/config.toml") != config {
		t.Error("the user's hooks were changed")
	}
}

func TestCodexPassesOnEveryVariableThatMovesSessions(t *testing.T) {
	h := newHome(t, ".codex/", "")
	h.install(Options{MCP: true})
	h.holds(".codex/config.toml", "XDG_DATA_HOME", "XDG_CACHE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME",
		"CODEX_SQLITE_HOME",
		"GEMINI_CLI_HOME", "OPENCODE_DB")
}
