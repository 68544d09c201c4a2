package codex_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/transfer"
)

func TestRoundTrip(t *testing.T) { providertest.RoundTrip(t, newProvider) }

func moved(calls ...session.Call) *session.Session {
	return &session.Session{Header: session.Header{Cwd: "/p", Branch: "fix"}, Turns: []session.Turn{
		{Role: session.User, Text: "<environment_context>\ntyped\n</environment_context>"},
		{Role: session.Assistant, Calls: calls},
		{Role: session.User, Text: "go", MidTurn: true},
		{Role: session.User, Text: "go"},
	}}
}

func TestImportKeepsWhatCallsDid(t *testing.T) {
	want := []session.Call{
		{
			Name: "Bash", Kind: session.CommandTool, Status: session.Failed, Exit: 2, Subject: "make",
			Output: session.Inline("boom"), Detail: &session.Detail{Dir: "/p/a b"},
		},
		{
			Name: "Bash", Kind: session.CommandTool, Status: session.Refused, Subject: "git push",
			Output: session.Inline("no"),
		},
		{Name: "Edit", Kind: session.EditTool, Status: session.Succeeded, Subject: "/p/a", Changes: []session.Change{
			{Path: "/p/a", Operation: session.Added}, {Path: "/p/b", Operation: session.Deleted},
			{Path: "/p/c", Operation: session.Modified}, {Path: "/p/e", Operation: session.Renamed, From: "/p/d"},
		}},
		{
			Name: "apply_patch", Kind: session.EditTool, Status: session.Aborted, Subject: "/p/f",
			Changes: adding("/p/f"), Input: session.Inline(`{"input":` + quote(patchAdding("/p/f")) + `}`),
		},
	}
	// Output that reads like Codex's own wrapping is still only output.
	for _, text := range []string{
		"Exit code: 1\nOutput:\nx", "aborted", `{"output":"x","metadata":{"exit_code":1}}`,
		"Script failed\nOutput:\n\nx", "err: x",
	} {
		want = append(want, session.Call{
			Name: "lookup", Kind: session.OtherTool, Status: session.Succeeded, Output: session.Inline(text),
		})
	}
	for i := range want {
		want[i].ID = string(rune('a' + i))
		if want[i].Input.Size() == 0 {
			want[i].Input = session.Inline(`{"n":1}`)
		}
	}
	s := newStore(t)
	source := moved(want...)
	imported, err := s.Import(t.Context(), source, "")
	must(t, err)
	got := s.read(imported.ID)
	providertest.Equal(t, "outline", providertest.Outline(got.Turns), providertest.Outline(source.Turns))
	providertest.Equal(t, "branch", got.Branch, "fix")
	dump := func(calls []session.Call) string {
		return providertest.Dump(&session.Session{Turns: []session.Turn{{Calls: calls}}})
	}
	providertest.Equal(t, "calls", dump(calls(got)), dump(want))
}

type writtenLine struct {
	Timestamp string
	Ordinal   int
	Type      string
	Payload   struct {
		ID, Source, Name, Namespace string
		ModelProvider               string `json:"model_provider"`
	}
}

func writtenLines(t *testing.T, path string) (lines []writtenLine) {
	data, err := os.ReadFile(path)
	must(t, err)
	for text := range bytes.Lines(data) {
		var line writtenLine
		must(t, json.Unmarshal(text, &line))
		lines = append(lines, line)
	}
	return lines
}

func TestImportWritesWhatCodexNeeds(t *testing.T) {
	s := newStore(t)
	imported, err := s.Import(t.Context(), moved(session.Call{ID: "toolu_1", Name: "f", Status: session.Succeeded}), "")
	must(t, err)
	name := regexp.MustCompile(`/\.codex/sessions/\d{4}/\d\d/\d\d/rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-` +
		imported.ID + `\.jsonl$`)
	if !name.MatchString(filepath.ToSlash(imported.Path)) || !imported.NeedsRename {
		t.Errorf("imported %+v", imported)
	}
	lines := writtenLines(t, imported.Path)
	providertest.Equal(t, "first line", []string{lines[0].Type, lines[0].Payload.ID, lines[0].Payload.Source},
		[]string{"session_meta", imported.ID, "cli"})
	for i, line := range lines {
		if line.Ordinal != i || line.Timestamp == "" || line.Type == "response_item" && line.Payload.ID != "" {
			t.Errorf("line %d is %+v", i, line)
		}
	}
}

func TestImportUsesTheSettingsThatCodexWould(t *testing.T) {
	const (
		system  = "etc/config.toml"
		managed = "etc/managed_config.toml"
		user    = ".codex/config.toml"
		project = "shop/.codex/config.toml"
		profile = "model_provider = 'no'\nprofile = 'work'\n[profiles.work]\nmodel_provider = 'azure'\n"
		window  = "model_context_window = 32768\n"
		small   = 33_714 // the budget for that window
	)
	type files map[string]string
	for name, test := range map[string]struct {
		files    files
		provider string
		budget   int
	}{
		"none":          {nil, "openai", 400_000},
		"BOM and CRLF":  {files{user: "\ufeffmodel_provider = 'local'\r\n"}, "local", 400_000},
		"another table": {files{user: "[other]\nmodel_provider = 'no'"}, "openai", 400_000},
		"profile":       {files{user: profile + window}, "azure", small},
		"system":        {files{system: "model_provider = 'corp'\n" + window, user: "model = 'm'"}, "corp", small},
		"user over system": {
			files{system: "model_provider = 'corp'", user: "model_provider = 'mine'"}, "mine", 400_000,
		},
		"managed": {
			files{managed: "model_provider = 'corp'", user: "model_provider = 'mine'"}, "corp", 400_000,
		},
		"project":          {files{project: "model_provider = 'no'\n" + window}, "openai", small},
		"early compaction": {files{user: "model_auto_compact_token_limit = 32768"}, "openai", small},
		"large window":     {files{user: "model_context_window = 1_000_000"}, "openai", 400_000},
		"tiny window":      {files{user: "model_context_window = 4096"}, "openai", 4000},
	} {
		s := newStore(t)
		for path, text := range test.files {
			s.put(filepath.Join(s.home, path), text)
		}
		imported, err := s.Import(t.Context(), moved(), "")
		must(t, err)
		providertest.Equal(t, name, writtenLines(t, imported.Path)[0].Payload.ModelProvider, test.provider)
		providertest.Equal(t, name, s.Accepts(filepath.Join(s.home, "shop", "web")).Characters, test.budget)
	}
}

func TestANamespaceIsKeptDirectlyAndThroughAnExport(t *testing.T) {
	namespaced := func(id, namespace, name string) string {
		return strings.Replace(function(id, name, "{}"), `"name"`, `"namespace":"`+namespace+`","name"`, 1)
	}
	lines := []string{
		typed("go"), namespaced("1", "multi_agent_v1", "spawn_agent"),
		namespaced("2", "mcp__docs__", "find"), function("3", "wait_agent", "{}"), function("4", "lookup", "{}"),
	}
	var export bytes.Buffer
	must(t, transfer.Export(&export, readLines(t, lines...), redact.New()))
	parsed, err := transfer.Parse(&export)
	must(t, err)
	for _, from := range []*session.Session{readLines(t, lines...), parsed} {
		s := newStore(t)
		fitted, _ := transfer.Fit(from, transfer.Options{
			Accepts: s.Accepts("/p"), Masker: redact.New(), Now: time.Now(),
		})
		imported, err := s.Import(t.Context(), fitted, "")
		must(t, err)
		var got []string
		for _, line := range writtenLines(t, imported.Path) {
			if line.Payload.Name != "" {
				got = append(got, line.Payload.Namespace+" "+line.Payload.Name)
			}
		}
		want := []string{"multi_agent_v1 spawn_agent", "mcp__docs__ find", "collaboration wait_agent", " lookup"}
		providertest.Equal(t, "calls", got, want)
	}
}

func TestImportRemovesWhatAKilledOneLeft(t *testing.T) {
	s := newStore(t)
	s.put(s.path("sessions/2025/03/01/.session-absorb-1.tmp"), "half")
	imported, err := s.Import(t.Context(), moved(), "")
	must(t, err)
	providertest.Equal(t, "files", filesBelow(t, s.home), []string{filepath.Base(imported.Path)})
}

func filesBelow(t *testing.T, dir string) (names []string) {
	must(t, filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, entry.Name())
		}
		return err
	}))
	return names
}

func TestImportToScratch(t *testing.T) {
	s := newStore(t)
	scratch := t.TempDir()
	imported, err := s.Import(t.Context(), moved(), scratch)
	must(t, err)
	providertest.Equal(t, "scratch", filesBelow(t, scratch), []string{filepath.Base(imported.Path)})
	providertest.Equal(t, "home", filesBelow(t, s.home), nil)
	providertest.Equal(t, "needs a rename", imported.NeedsRename, false)
}

func TestFailedImportLeavesNothing(t *testing.T) {
	s := newStore(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Import(ctx, moved(), ""); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled import: %v", err)
	}
	s.put(s.path("config.toml"), "model_provider = ")
	if _, err := s.Import(t.Context(), moved(), ""); err == nil || !strings.Contains(err.Error(), "config.toml") {
		t.Errorf("with a broken config: %v", err)
	}
	providertest.Equal(t, "files", filesBelow(t, s.home), []string{"config.toml"})
}
