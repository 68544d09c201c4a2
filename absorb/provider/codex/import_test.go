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

	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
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
		{Name: "Bash", Kind: session.CommandTool, Status: session.Failed, Exit: 2, Subject: "make", Output: session.Inline("boom"), Detail: &session.Detail{Dir: "/p/a b"}},
		{Name: "Bash", Kind: session.CommandTool, Status: session.Refused, Subject: "git push", Output: session.Inline("no")},
		{Name: "Edit", Kind: session.EditTool, Status: session.Succeeded, Subject: "/p/a", Changes: []session.Change{
			{Path: "/p/a", Operation: session.Added}, {Path: "/p/b", Operation: session.Deleted},
			{Path: "/p/c", Operation: session.Modified}, {Path: "/p/e", Operation: session.Renamed, From: "/p/d"},
		}},
		{Name: "apply_patch", Kind: session.EditTool, Status: session.Aborted, Subject: "/p/f", Changes: adding("/p/f"), Input: session.Inline(`{"input":` + quote(patchAdding("/p/f")) + `}`)},
	}
	// Output that reads like Codex's own wrapping is still only output.
	for _, text := range []string{"Exit code: 1\nOutput:\nx", "aborted", `{"output":"x","metadata":{"exit_code":1}}`, "Script failed\nOutput:\n\nx", "err: x"} {
		want = append(want, session.Call{Name: "lookup", Kind: session.OtherTool, Status: session.Succeeded, Output: session.Inline(text)})
	}
	for i := range want {
		if want[i].ID = string(rune('a' + i)); want[i].Input.Size() == 0 {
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
		ID, Source    string
		ModelProvider string `json:"model_provider"`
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
	name := regexp.MustCompile(`/\.codex/sessions/\d{4}/\d\d/\d\d/rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-` + imported.ID + `\.jsonl$`)
	if !name.MatchString(filepath.ToSlash(imported.Path)) || !imported.NeedsRename {
		t.Errorf("imported %+v", imported)
	}
	lines := writtenLines(t, imported.Path)
	providertest.Equal(t, "first line", []string{lines[0].Type, lines[0].Payload.ID, lines[0].Payload.Source}, []string{"session_meta", imported.ID, "cli"})
	for i, line := range lines {
		if line.Ordinal != i || line.Timestamp == "" || line.Type == "response_item" && line.Payload.ID != "" {
			t.Errorf("line %d is %+v", i, line)
		}
	}
}

func TestImportNamesTheConfiguredProvider(t *testing.T) {
	for config, want := range map[string]string{
		"":                                   "openai",
		"\ufeffmodel_provider = 'local'\r\n": "local",
		"[other]\nmodel_provider = 'no'":     "openai",
		"model_provider = 'no'\nprofile = 'work'\n[profiles.work]\nmodel_provider = 'azure'": "azure",
	} {
		s := newStore(t)
		s.put(s.path("config.toml"), config)
		imported, err := s.Import(t.Context(), moved(), "")
		must(t, err)
		providertest.Equal(t, config, writtenLines(t, imported.Path)[0].Payload.ModelProvider, want)
	}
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
	s, scratch := newStore(t), t.TempDir()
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
