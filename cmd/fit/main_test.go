package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// writeSessions labels two sessions in which only the sentences with a ticket's number are needed.
func writeSessions(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	files := map[string]string{}
	var listed []string
	for _, name := range []string{"one", "two"} {
		var facts []string
		for i := range 12 {
			text := fmt.Sprintf("The parser reads part%d of the file.", i)
			if i%4 == 1 {
				text = fmt.Sprintf("The parser reads ticket #%d of the file.", i)
				facts = append(facts, fmt.Sprintf(`{"any": ["#%d "]}`, i))
			}
			quoted, _ := json.Marshal(text)
			files[name+".jsonl"] += fmt.Sprintf(
				`{"type":"user","uuid":"u%d","parentUuid":"u%d","sessionId":%q,"cwd":"/p",`+
					`"timestamp":"2026-01-01T00:00:00Z","message":{"role":"user","content":%s}}`+"\n", i+1, i, name,
				quoted)
		}
		listed = append(listed, fmt.Sprintf(`{"name": %q, "repo": "repo-%[1]s", "cli": "claude", "facts": [%s]}`,
			name, strings.Join(facts, ",")))
	}
	files["facts.json"] = `{"sessions": [` + strings.Join(listed, ",") + `]}`
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestFittingLearnsWhatIsLabelledAndIsRepeatable(t *testing.T) {
	folder := writeSessions(t)
	var first, second, report strings.Builder
	for _, table := range []*strings.Builder{&first, &second} {
		if err := run(folder, table, &report); err != nil {
			t.Fatal(err)
		}
	}
	if first.String() != second.String() ||
		!regexp.MustCompile(`(?m)^reference +(0\.[3-9]|[1-9])`).MatchString(first.String()) {
		t.Errorf("the tables are:\n%s\n%s", &first, &second)
	}
	if !regexp.MustCompile(`repo-two +facts 100.0% of +3`).MatchString(report.String()) {
		t.Errorf("the report is:\n%s", &report)
	}
}

func TestAMissingTranscriptIsNamed(t *testing.T) {
	folder := writeSessions(t)
	if err := os.Remove(filepath.Join(folder, "two.jsonl")); err != nil {
		t.Fatal(err)
	}
	if err := run(folder, os.Stdout, os.Stderr); err == nil || !strings.Contains(err.Error(), "session two") {
		t.Errorf("got %v", err)
	}
}
