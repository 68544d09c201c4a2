//go:build unix

package reliability

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/redact/redacttest"
	"session-absorb/cmd/bench/corpus"
)

// plant writes a Claude Code session with text in its title, prompt, command,
// tool output and reply.
func (h *home) plant(id, text string) {
	quote := func(text string) []byte { return must(json.Marshal(text)) }
	common := fmt.Sprintf(`"sessionId":%q,"cwd":%s,"timestamp":%q`, id, quote(h.sessions[0].Cwd),
		time.Now().UTC().Format(time.RFC3339))
	records := fmt.Sprintf(`{"type":"user","uuid":"1",%[1]s,"message":{"content":%[2]s}}
{"type":"assistant","uuid":"2","parentUuid":"1",%[1]s,"message":{"id":"a","content":[{"type":"tool_use","id":"c","name":"Bash","input":{"command":%[3]s}}]}}
{"type":"user","uuid":"3","parentUuid":"2",%[1]s,"message":{"content":[{"type":"tool_result","tool_use_id":"c","is_error":true,"content":%[4]s}]}}
{"type":"assistant","uuid":"4","parentUuid":"3",%[1]s,"message":{"id":"b","content":[{"type":"tool_use","id":"e","name":"Write","input":{"file_path":%[5]s,"content":%[2]s}}]}}
{"type":"user","uuid":"5","parentUuid":"4",%[1]s,"message":{"content":[{"type":"tool_result","tool_use_id":"e","content":"File created"}]}}
{"type":"assistant","uuid":"6","parentUuid":"5",%[1]s,"message":{"id":"d","content":[{"type":"text","text":%[2]s}]}}
{"type":"custom-title","customTitle":%[2]s}
`, common, quote(text), quote("make test # "+text), quote("Exit code 1\nerror: "+text),
		quote(h.sessions[0].Cwd+"/config.txt"))
	check(os.MkdirAll(h.file(".claude/projects/planted"), 0o755))
	check(os.WriteFile(h.file(".claude/projects/planted", id+".jsonl"), []byte(records), 0o600))
}

func TestNoSecretIsPrintedOrWritten(t *testing.T) {
	t.Parallel()
	h := newHome(t, 4)
	// The padding moves each secret across the places where text is cut.
	for i, secret := range redacttest.Secrets() {
		h.plant(fmt.Sprint("one-", i), "zebra "+strings.Repeat("word ", 8+i)+secret.Text+" zebra")
	}
	h.plant("all", "zebra "+strings.ReplaceAll(redacttest.Planted(), "\n\n", "\n\nzebra "))
	if leaks := redacttest.Leaks(h.ok("show", "all", "--turn=all", "--no-redact")); len(leaks) < 25 {
		t.Fatalf("only %d kinds were planted", len(leaks))
	}
	commands := [][]string{
		{"list", "--limit=50"}, {"list", "--plain", "--limit=50"}, {"db", "--limit=50"},
		{"here", "--all", "--limit=30", "--budget=40000"}, {"digest", "all", "--budget=900"},
		{"digest", "all"}, {"ask", "all", "zebra"}, {"show", "all", "--turn=all"}, {"export", "all"},
		{"brief", "all", "zebra", "--dry-run"},
		{"search", "zebra", "--limit=200"}, {"blame", "config.txt"},
		{"handoff", "--session=all", "--done", redacttest.Planted(), "--dry-run"},
		{"init", "--session=one-1", "--title", redacttest.Planted()},
		{"launch", "all", "--dry-run", "--question", redacttest.Planted()},
	}
	h.ok("handoff", "--session=all", "--pending", redacttest.Planted())
	h.ok("ack", "1", "--note", redacttest.Planted())
	for _, args := range append(commands, []string{"inbox", "--show-all"}, []string{"inbox", "1"}) {
		text := h.ok(args...) + h.ok(append(args, "--json")...)
		if leaks := redacttest.Leaks(text); len(leaks) > 0 || redact.Placeholders(text) == 0 {
			t.Errorf("sa %.20q masked nothing, or shows %v", args, leaks)
		}
	}
	for _, target := range append(sources, "markdown") {
		h.ok("transfer", "all", "--to", string(target), "--budget=6000")
	}
	h.ok("index")
	h.ok("search", corpus.Needle)
	check(filepath.WalkDir(h.path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.Contains(path, "/planted/") {
			content, _ := os.ReadFile(path) // a journal may have gone
			if leaks := redacttest.Leaks(string(content)); len(leaks) > 0 {
				t.Errorf("%s holds %v", path, leaks)
			}
		}
		return nil
	}))
}
