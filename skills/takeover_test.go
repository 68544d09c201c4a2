package skills

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/sqlite"
)

const legacyDir = ".local/share/session-absorb/"

func withContextAbsorb(t *testing.T) *home {
	h := newHome(t,
		legacyDir+"aliases.json", "\ufeff"+
			`{"TMS01":{"source":"claude","session_id":"a","title":"Old","cwd":"/p/trade-mirror-sync"},`+
			`"ui":{"source":"codex","session_id":"b","title":null,"cwd":null},"BAD":{}}`,
		legacyDir+"session-start-hook-claude.sh", "#!/bin/sh\n",
		".local/bin/session-absorb", "#!/bin/sh\nexec python3 core.py\n",
		"brief.md", "Wire the frontend.",
		"checkout/absorb/SKILL.md", "Run session-absorb list",
		handoffSkill, "Run session-absorb handoff",
		".claude/skills/handoff/run.py", "pass",
		".claude/skills/inbox/SKILL.md", "Read my mail",
		".agents/skills/session-absorb/SKILL.md", "name: session-absorb",
		claudeSettings, `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"~/`+legacyDir+
			`session-start-hook-claude.sh"}]},`+theirHook+`]}}`,
		".codex/hooks.json", `{"hooks":{"SessionStart":[{"matcher":"startup","hooks":[{"type":"command",`+
			`"command":"bash /x/session-start-hook-codex.sh"}]}]}}`,
	)
	h.must(os.Symlink("../../checkout/absorb", h.path(".claude/skills/absorb")))
	db, err := sqlite.Open(h.path(legacyDir+"sessions.db"), time.Second)
	h.must(err)
	defer db.Close()
	_, err = db.Exec(`CREATE TABLE handoffs (id INTEGER PRIMARY KEY, created_at TEXT, source_cli, source_session_id, source_cwd, target_cli, target_cwd,
		target_session_id, brief_path, note_done, note_pending, note_blocked, require_ack INTEGER, status, ack_at TEXT, ack_session_id, ack_note);
		INSERT INTO handoffs VALUES
		(1, '2026-05-01T10:00:00.123456+02:00', 'claude', 'a', '/p', 'codex', '/p', NULL, ?, 'routes, done', 'wiring', NULL, 1, 'pending', NULL, NULL, NULL),
		(2, '2026-05-02 10:00:00', 'codex', 'b', '/p', NULL, NULL, NULL, '/gone.md', NULL, NULL, 'key ' || ?, 0, 'acked', '2026-05-03T10:00:00', 'c', 'got it')`,
		h.path("brief.md"), "ghp_"+strings.Repeat("aB3", 12))
	h.must(err)
	return h
}

func TestTakeoverImportsOnceAndLeavesTheOldFiles(t *testing.T) {
	h := withContextAbsorb(t)
	before := h.tree(true)
	h.dryRun = true
	h.unchangedBy(true, func() { h.reports(h.install(Options{}), Added, handoffSkill, "") })
	h.dryRun = false
	h.reports(h.install(Options{}), Added, legacyDir, "2 alias codes and 2 handoffs")
	h.unchangedBy(true, func() { h.install(Options{}) })

	lib := h.open()
	data, err := lib.Catalog.Store()
	h.must(err)
	if record, _, _ := data.ByAlias("UI"); record.ID != "b" || record.Source != "codex" {
		t.Errorf("UI is %+v", record)
	}
	record, _, _ := data.ByAlias("TMS01")
	record.ID = "new"
	if alias, _ := lib.Catalog.Register(record.Key, "/p/trade-mirror-sync"); alias != "TMS02" {
		t.Errorf("the next alias is %s", alias)
	}
	handoffs, err := data.Handoffs()
	h.must(err)
	got, _ := json.Marshal(handoffs)
	for _, want := range []string{
		`"id":1,"created_at":"2026-05-01T08:00:00.123Z"`,
		`"target_cli":"codex","target_cwd":"/p","done":["routes, done"],"pending":["wiring"],"blocked":[],` +
			`"require_ack":true`,
		`"id":2,"created_at":"2026-05-02T10:00:00Z"`, `"blocked":["key [REDACTED:`,
		`"session_id":"c","at":"2026-05-03T10:00:00Z","note":"got it"`,
	} {
		if len(handoffs) != 2 || !strings.Contains(string(got), want) {
			t.Errorf("%s\nlacks %s", got, want)
		}
	}
	for id, want := range map[int64]string{1: "Wire the frontend.", 2: "Blocked: key [REDACTED:"} {
		if brief, _ := data.Brief(id); !strings.Contains(brief, want) {
			t.Errorf("brief %d is %q", id, brief)
		}
	}

	h.uninstall(Options{Purge: true})
	after := h.tree(true)
	for _, name := range []string{legacyDir + "aliases.json", legacyDir + "sessions.db",
		legacyDir + "session-start-hook-claude.sh", "checkout/absorb/SKILL.md", ".claude/skills/inbox/SKILL.md"} {
		name = "~/" + name
		if before[name] == "" || before[name] != after[name] {
			t.Errorf("%s changed", name)
		}
	}
}

func TestTakeoverReplacesHooksAndSkillsAfterBackingThemUp(t *testing.T) {
	h := withContextAbsorb(t)
	report := h.install(Options{})
	for _, c := range []struct {
		action             Action
		name, inside, text string
	}{
		{Updated, ".local/bin/session-absorb", "", "python3"},
		{Updated, claudeSettings, "", "session-start-hook-claude.sh"},
		{Updated, ".codex/hooks.json", "", "session-start-hook-codex.sh"},
		{Removed, ".claude/skills/handoff", "/run.py", "pass"},
		{Removed, ".claude/skills/absorb", "/SKILL.md", "session-absorb list"},
		{Removed, ".agents/skills/session-absorb", "/SKILL.md", "name:"},
	} {
		h.holds(h.backup(h.reports(report, c.action, c.name, "saved as"))+c.inside, c.text)
	}
	h.holds(claudeSettings, `hook session-start --source claude","timeout":10}]},`+theirHook)
	if text := h.read(claudeSettings) + h.read(".codex/hooks.json"); strings.Contains(text, ".sh") ||
		strings.Count(text, "matcher") != strings.Count(text, "hook edit") {
		t.Errorf("an old hook is left: %s", text)
	}
	for _, name := range []string{absorbSkill, handoffSkill, ".codex/skills/session-absorb/SKILL.md"} {
		h.holds(name, "sa chat")
	}

	h.write(handoffSkill, "My own now, on top of session-absorb")
	h.reports(h.install(Options{}), Kept, handoffSkill, "did not write")
}

func TestDamagedOldDataIsImportedOnceItIsMended(t *testing.T) {
	h := withContextAbsorb(t)
	h.replace(legacyDir+"aliases.json", "{", "{{")
	h.reports(h.run(Install, Options{}, 1), Failed, legacyDir, "aliases.json")
	h.replace(legacyDir+"aliases.json", "{{", "{")
	h.reports(h.install(Options{}), Added, legacyDir, "2 handoffs")
}
