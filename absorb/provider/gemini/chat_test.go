package gemini

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

const (
	testID   = "11111111-2222-4333-8444-555555555555"
	testFile = ".gemini/tmp/shop/chats/session-2027-01-01T10-00-11111111.jsonl"
	testTime = "2027-01-01T10:00:00.000Z"
	stamp    = `{"$set":{"lastUpdated":"` + testTime + `"}}`
)

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSpace(quoted.String())
}

func opening(id string) string {
	return fmt.Sprintf(
		`{"sessionId":%q,"projectHash":%q,"startTime":%q,"lastUpdated":%[3]q}`,
		id,
		hashOf(shop),
		testTime,
	)
}

func msg(id, author, fields string) string {
	// An id that ends in a digit is that many seconds into the session.
	at := testTime
	if last := id[max(len(id)-1, 0):]; last >= "0" && last <= "9" {
		at = strings.Replace(at, "0.000", last+".000", 1)
	}
	if author != "user" {
		at = strings.Replace(at, ".000", ".500", 1)
	}
	return fmt.Sprintf(`{"id":%q,"timestamp":%q,"type":%q,%s}`, id, at, author, fields)
}

func parts(texts ...string) string {
	var list []string
	for _, text := range texts {
		list = append(list, `{"text":`+quote(text)+`}`)
	}
	return "[" + strings.Join(list, ",") + "]"
}

func user(id string, texts ...string) string { return msg(id, "user", `"content":`+parts(texts...)) }
func copied(id, text string) string          { return msg(id, "gemini", `"content":`+parts(text)) }
func rewindTo(id string) string              { return `{"$rewindTo":"` + id + `"}` }

func model(id, text string, calls ...string) string {
	return msg(id, "gemini", `"content":`+quote(text)+`,"model":"m","toolCalls":[`+strings.Join(calls, ",")+`]`)
}

func response(id, key, text string) string {
	return fmt.Sprintf(`{"functionResponse":{"id":%q,"response":{%q:%s}}}`, id, key, quote(text))
}

func tool(name, args, status, key, text string) string {
	return fmt.Sprintf(
		`{"id":"c","name":%q,"args":%s,"status":%q,"result":[%s]}`,
		name,
		args,
		status,
		response("c", key, text),
	)
}

func write(t testing.TB, home, name string, lines ...string) string {
	t.Helper()
	path := filepath.Join(home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// chat returns a provider whose one session holds the given records.
func chat(t testing.TB, records ...string) *Provider {
	t.Helper()
	home := t.TempDir()
	write(t, home, ".gemini/tmp/shop/"+marker, shop)
	write(t, home, testFile, opening(testID), strings.Join(records, "\n"), "")
	return New(host.At(home))
}

// read also checks what holds for every session, and that its header agrees.
func read(t *testing.T, p *Provider) *session.Session {
	t.Helper()
	s := providertest.Read(t, p, testID)
	providertest.Check(t, s)
	ref, _ := p.Locate(testID)
	header, err := p.Header(ref)
	if err != nil {
		t.Fatal(err)
	}
	providertest.Equal(t, "header", header, s.Header)
	return s
}

func wantOutline(t *testing.T, s *session.Session, want ...string) {
	t.Helper()
	providertest.Equal(t, "outline", providertest.Outline(s.Turns), want)
}

func wantWarning(t *testing.T, s *session.Session, words string) {
	t.Helper()
	if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], words) {
		t.Errorf("warnings = %q, want one with %q", s.Warnings, words)
	}
}
