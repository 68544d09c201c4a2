package redact_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"session-absorb/absorb/redact"
)

var tagged = regexp.MustCompile(`\[REDACTED:[0-9a-f]{8}\]`)

func newKeyFile(t testing.TB) string { return filepath.Join(t.TempDir(), "data", "mask.key") }

func TestAnEditStaysAnEdit(t *testing.T) {
	m := redact.Keyed(newKeyFile(t))
	code := `{"old":"password=password1","new":"password=password2"}`
	if got := m.JSON(code); got != code {
		t.Errorf("code became %s", got)
	}
	got := tagged.FindAllString(m.JSON(`{"old":"DB_PASSWORD=walnut88","new":"DB_PASSWORD=walnut89"}`), -1)
	if len(got) != 2 || got[0] == got[1] {
		t.Errorf("placeholders %q", got)
	}
}

func TestOneSecretHasOneTagWhereverItStands(t *testing.T) {
	file := newKeyFile(t)
	tags := tagged.FindAllString(redact.Keyed(file).JSON(`{"password":"wal/nut88"}`), -1)
	for _, text := range []string{
		"DB_PASSWORD=wal/nut88", `password: 'wal/nut88'`, "mysql://app:wal/nut88@db",
		"PASSWORD=\x1b[31mwal\x1b[0m/nut88", `{\"password\":\"wal\/nut88\"}`,
	} {
		tags = append(tags, tagged.FindAllString(redact.Keyed(file).Text(text), -1)...)
	}
	if len(tags) != 6 || len(slices.Compact(tags)) != 1 {
		t.Errorf("placeholders %q", tags)
	}
}

func TestATagSaysNothingWithoutTheKey(t *testing.T) {
	const text = "DB_PASSWORD=walnut88"
	here := redact.Keyed(newKeyFile(t)).Text(text)
	if here == redact.Keyed(newKeyFile(t)).Text(text) {
		t.Errorf("two keys gave %q", here)
	}
}

func TestACopyOfACopyKeepsItsPlaceholders(t *testing.T) {
	first := redact.Keyed(newKeyFile(t))
	second := redact.Keyed(newKeyFile(t))
	for _, marked := range allCases(t, 3) {
		input, want := unmark(marked)
		once := first.Text(input)
		if got := tagged.ReplaceAllString(once, redact.Mask); got != want {
			t.Errorf("got  %q\nwant %q", once, want)
		}
		if twice := second.Text(once); twice != once {
			t.Errorf("once %q, twice %q", once, twice)
		}
	}
}

func TestManySecretsAllDiffer(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mask.key")
	if err := os.WriteFile(file, make([]byte, 32), 0o600); err != nil {
		t.Fatal(err)
	}
	m := redact.Keyed(file)
	seen := map[string]bool{}
	for i := range 2000 {
		seen[m.Text(fmt.Sprint("DB_PASSWORD=walnut", i))] = true
	}
	if len(seen) != 2000 || redact.Placeholders(m.Text("PASSWORD=walnut88 "+redact.Mask)) != 2 {
		t.Errorf("%d placeholders", len(seen))
	}
}

func TestTheKeyIsMadeOnlyForASecret(t *testing.T) {
	file := newKeyFile(t)
	m := redact.Keyed(file)
	m.Text(cleanText)
	if got := redact.KeyedReadOnly(file).Text("PASSWORD=walnut88"); !tagged.MatchString(got) {
		t.Errorf("in a dry run: %q", got)
	}
	if _, err := os.Stat(file); err == nil {
		t.Error("a key was made for clean text, or in a dry run")
	}
}

func TestMaskingNeedsNoSavedKey(t *testing.T) {
	blocked := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(blocked, []byte("cut"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{filepath.Join(blocked, "mask.key"), blocked} {
		m := redact.Keyed(file)
		if got := m.Text("PASSWORD=walnut88"); !tagged.MatchString(got) || got != m.Text("PASSWORD=walnut88") {
			t.Errorf("%s: %q", file, got)
		}
	}
}
