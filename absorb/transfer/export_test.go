package transfer

import (
	"bytes"
	_ "embed"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/redact/redacttest"
	"session-absorb/absorb/session"
)

// version1 uses every field of format 1. It never changes.
//
//go:embed testdata/export-v1.jsonl
var version1 string

func exported(t *testing.T, s *session.Session) string {
	t.Helper()
	var out bytes.Buffer
	if err := Export(&out, s, redact.New()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormat1OpensWholeHoweverItWasSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(version1)
	for name, saved := range map[string]string{
		"as written":      version1,
		"BOM":             "\ufeff" + version1,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(version1, "\n", "\r\n"),
		"blank lines":     "\n" + strings.ReplaceAll(version1, "\n", "\n\n"),
		"no last newline": strings.TrimSpace(version1),
	} {
		s, err := Parse(strings.NewReader(saved))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if again := exported(t, s); again != version1 {
			t.Errorf("%s became:\n%s", name, again)
		}
	}
}

func TestABadExportIsRefusedWithItsCause(t *testing.T) {
	lines := strings.SplitAfter(version1, "\n")
	nested := strings.Repeat(`{"role":"assistant","calls":[{"status":"ok","subagent":[`, 20) +
		strings.Repeat("]}]}", 20)
	for want, text := range map[string]string{
		"it is empty":            "\n",
		"not an export":          `{"type":"user"}`,
		"Upgrade session-absorb": `{"format":"session-absorb","version":2,"session":7}`,
		"cut off before its end": lines[0] + lines[1],
		"line 2 is damaged":      lines[0] + lines[1][:30],
		"3 of its 4 turns":       strings.Replace(version1, lines[1], "", 1),
		`unknown role "system"`:  strings.Replace(version1, `"role":"user"`, `"role":"system"`, 1),
		"more than 8 deep":       lines[0] + `{"turn":` + nested + "}",
		"exceeded max depth":     lines[0] + strings.Repeat("[", 1e6),
	} {
		if _, err := Parse(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnExportHoldsNoSecret(t *testing.T) {
	secrets := redacttest.Planted()
	turn := agent(secrets, secrets)
	turn.Branch = secrets
	turn.Calls[0].ID = secrets
	turn.Calls[0].Name = secrets
	turn.Calls[0].Subject = secrets
	turn.Calls[0].Detail = &session.Detail{
		Feedback: secrets,
		Plan:     secrets,
		Tasks:    []session.Task{{Text: secrets}},
		Choices:  []session.Choice{{Question: secrets, Answer: secrets}},
		Subagent: []session.Turn{user(secrets)},
	}
	s := numbered(turn)
	s.Title = secrets
	s.Absorbed = []session.Absorbed{{Text: secrets}}
	if leaks := redacttest.Leaks(exported(t, s)); len(leaks) > 0 {
		t.Error(leaks)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(version1)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse(strings.NewReader(text))
		if err != nil {
			return
		}
		fitted, _ := Fit(s, options(MinBudget))
		session.RestoreCopy(new(*fitted))
		if fitted.Cwd != "/p" || fitted.Path != "" || fitted.Turns[0].Role != session.User {
			t.Errorf("%+v", fitted)
		}
	})
}
