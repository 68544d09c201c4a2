package claude

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
)

func TestOnlyTranscriptsAreSessions(t *testing.T) {
	st := newStore(t)
	others := []string{"agent-x.jsonl", "notes.md", "-rf.jsonl", "._a.jsonl", "a/b.jsonl", "../stray.jsonl"}
	for _, name := range others {
		st.write(name, user("a", "one"))
	}
	want := st.ref(user("a", "one"))
	refs, err := st.Scan()
	must(t, err)
	equal(t, "sessions", refs, []provider.Ref{want})
}

func TestTheNewestCopyOfASessionCounts(t *testing.T) {
	for _, folder := range []string{"-a", "-z"} {
		st := newStore(t)
		old := st.ref(user("a", "old")).Path
		must(t, os.Chtimes(old, time.Time{}, time.Now().Add(-time.Hour)))
		newest := st.write("../"+folder+"/"+scriptID+extension, user("a", "new"))
		refs, err := st.Scan()
		must(t, err)
		located, _ := st.Locate(scriptID)
		equal(t, "Scan", refs, []provider.Ref{located})
		equal(t, "path", located.Path, newest)
	}
}

func TestFolderComesFromTheRecords(t *testing.T) {
	st := newStore(t)
	for id, cwd := range map[string]string{"one": "/p/a_b", "two": "/p/a-b"} {
		st.write("../-p-a-b/"+id+extension, user("a", "go", object{"cwd": cwd}))
		equal(t, "cwd", providertest.Read(t, st.Provider, id).Cwd, cwd)
	}
}

func TestConfigDirMovesTheStore(t *testing.T) {
	config := filepath.Join(providertest.Home(t, sampleHome), ".claude")
	refs, err := New(host.At(t.TempDir(), "CLAUDE_CONFIG_DIR="+config+"/")).Scan()
	must(t, err)
	equal(t, "sessions", len(refs), 8)
}

func TestFiles(t *testing.T) {
	st := newStore(t)
	ref := st.ref(user("a", "one"))
	st.write(scriptID+"/custom-title.json", "{}")
	equal(t, "files", st.Files(ref), []string{ref.Path})
	want := []string{
		ref.Path, st.write(scriptID + "/subagents/agent-x.jsonl"), st.write(scriptID + "/tool-results/x.txt"),
	}
	equal(t, "files", st.Files(ref), want)

	st = newStore(t)
	st.write("agent-x.jsonl")
	equal(t, "files when subagents lie among the sessions", st.Files(st.ref(user("a", "one"))), nil)
}

func TestCaller(t *testing.T) {
	for variable, want := range map[string]string{"CLAUDE_CODE_SESSION_ID=abc": "abc", "CLAUDECODE=1": ""} {
		env := host.At(t.TempDir(), variable)
		p := New(env)
		if id, inside := p.Caller(); id != want || !inside {
			t.Errorf("with %s, Caller = %q, %v", variable, id, inside)
		}
		if _, inside := New(env.Without(p.CLI().SessionVars...)).Caller(); inside {
			t.Errorf("%s is not among the session's variables", variable)
		}
	}
}

func TestOnlyCopiesOfResultsArePassedOver(t *testing.T) {
	const message = `{"parentUuid":"a","message":{"content":[{"content":"said"}]},"uuid":"b",`
	for line, want := range map[string]string{
		message + `"toolUseResult":{"stdout":"said"}}` + "\n" + message:      `stdout":"said"}}`,
		message + `"toolUseResult":{"type":"text","file":{"content":"cut of`: `type":"text","file":{"content":"cut of`,
		message + `"toolUseResult":{"answers":{"Which?":"This"}}}`:           "",
		message + `"toolUseResult":{"stdout":"sa` + message:                  "",
		`{"toolUseResult":{"stdout":"said"},` + message[1:]:                  "",
		message + `"text":"\"toolUseResult\":{\"stdout\":\"quoted\"}"}`:      "",
	} {
		start, end := new(Provider).NextCopy("a.jsonl", []byte(line))
		equal(t, line, line[start:end], want)
		start, _ = new(Provider).NextCopy("output.txt", []byte(line))
		equal(t, "in a tool's own output", start, len(line))
	}
}
