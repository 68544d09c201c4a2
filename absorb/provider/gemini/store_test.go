package gemini

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/providertest"
	"session-absorb/absorb/session"
)

func document(id string, messages ...string) string {
	return strings.TrimSuffix(opening(id), "}") + `,"messages":[` + strings.Join(messages, ",") + `]}`
}

func TestAMigratedSessionIsListedOnce(t *testing.T) {
	home := t.TempDir()
	p := New(host.At(home))
	old := document(testID, user("u", "one"))
	wantPath := func(want string) {
		t.Helper()
		refs, err := p.Scan()
		if err != nil || len(refs) != 1 || refs[0].Path != want {
			t.Fatalf("Scan = %v, %v, want only %s", refs, err, want)
		}
	}
	original := write(t, home, ".gemini/tmp/"+hashOf(shop)+"/chats/session-x-11111111.json", old)
	wantPath(original)
	wantPath(write(t, home, ".gemini/tmp/shop/chats/session-x-11111111.json", old))
	resumed := write(t, home, testFile, opening(testID), user("u", "one"))
	wantPath(resumed)
	write(
		t,
		home,
		".gemini/tmp/shop/chats/session-z-11111111.jsonl",
		strings.ReplaceAll(opening(testID), "2027", "2029"),
	)
	write(t, home, ".gemini/tmp/shop/chats/session-stub-11111111.jsonl", user("x", "a stub with no header"))
	wantPath(resumed)
	write(
		t,
		home,
		strings.TrimPrefix(original, home),
		document(testID, strings.ReplaceAll(user("u", "newer"), "2027", "2028")),
	)
	wantPath(original)
}

func TestTheFolderOfAnOldSessionIsRecovered(t *testing.T) {
	for name, clue := range map[string][2]string{
		"registry":   {".gemini/projects.json", `{"projects":{"` + shop + `":"shop"}}`},
		"trust list": {".gemini/trustedFolders.json", `{"` + shop + `":"TRUST_FOLDER"}`},
		"subproject": {".gemini/tmp/web/" + marker, shop + "/web"},
		"edited file": {".gemini/tmp/" + hashOf(shop) + "/chats/session-x-11111111.json",
			document(testID, model("g", "",
				tool("replace", `{"file_path":"`+shop+`/src/a.go"}`, "success", "output", "")))},
	} {
		home := t.TempDir()
		write(t, home, ".gemini/tmp/"+hashOf(shop)+"/chats/session-x-11111111.json", document(testID, user("u", "one")))
		providertest.Equal(t, "with no clue", read(t, New(host.At(home))).Cwd, "")
		write(t, home, clue[0], clue[1])
		providertest.Equal(t, name, read(t, New(host.At(home))).Cwd, shop)
	}
}

func TestOtherRoots(t *testing.T) {
	home := t.TempDir()
	write(t, home, "elsewhere/"+testFile, opening(testID), user("u", "moved"))
	write(t, home, ".cache/"+testFile, opening(testID), user("u", "sandboxed"))
	wantOutline(t, read(t, New(host.At(home))), "user: sandboxed")
	wantOutline(t, read(t, New(host.At(home, "GEMINI_CLI_HOME="+filepath.Join(home, "elsewhere")))), "user: moved")
}

func TestScanNamesAFileThatIsNoSession(t *testing.T) {
	p := chat(t, user("u", "one"))
	write(t, p.Env.Home, ".gemini/tmp/shop/logs.json", document("logs"))
	write(t, p.Env.Home, ".gemini/tmp/shop/chats/session-renamed.jsonl", opening("22222222-a"))
	write(t, p.Env.Home, ".gemini/tmp/shop/chats/session-option.jsonl", opening("--yolo"))
	refs, err := p.Scan()
	if _, found := p.Locate(
		"22222222-a",
	); !found || len(refs) != 2 || err == nil ||
		!strings.Contains(err.Error(), "session-option.jsonl") {
		t.Errorf("Scan = %v, %v; located the renamed file: %v", refs, err, found)
	}
}

func TestAForkNamesItsSource(t *testing.T) {
	p := chat(
		t,
		msg("import-1", "info", `"content":"Imported session from /old/chats/session-x-22222222.jsonl"`),
		user("u", "one"),
	)
	write(t, p.Env.Home, ".gemini/tmp/shop/chats/session-x-22222222.jsonl", opening("22222222-a"))
	providertest.Equal(t, "parent", read(t, p).ParentID, "22222222-a")
}

func TestCaller(t *testing.T) {
	for variable, want := range map[string]string{"GEMINI_CLI=1": "", "GEMINI_SESSION_ID=" + testID: testID} {
		id, inside := New(host.At(t.TempDir(), variable)).Caller()
		providertest.Equal(t, variable, []any{id, inside}, []any{want, true})
	}
}

func imported(t *testing.T, p *Provider, cwd, scratch string, prompts ...string) provider.Imported {
	t.Helper()
	s := &session.Session{Header: session.Header{Cwd: cwd, CreatedAt: time.Unix(1e9, 0)}}
	for _, text := range append(prompts, "Hello.") {
		s.Turns = append(s.Turns, session.Turn{Role: session.User, Text: text})
	}
	result, err := p.Import(t.Context(), s, scratch)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestImportChoosesTheCLIsFolder(t *testing.T) {
	cwd := filepath.Join(host.Real(t.TempDir()), "My Shop!")
	for name, test := range map[string]struct {
		files map[string]string
		want  string
	}{
		"new":        {nil, "my-shop"},
		"marked":     {map[string]string{"tmp/odd/" + marker: cwd}, "odd"},
		"registered": {map[string]string{"projects.json": `{"projects":{` + quote(cwd) + `:"odd"}}`}, "odd"},
		"escaping name": {
			map[string]string{"projects.json": `{"projects":{` + quote(cwd) + `:"../.."}}`}, "my-shop",
		},
		"taken": {
			map[string]string{"tmp/my-shop/" + marker: "/a", "history/my-shop-1/" + marker: "/b",
				"projects.json": `{"projects":{"/c":"my-shop-2"}}`}, "my-shop-3",
		},
		"not yet migrated": {map[string]string{"tmp/" + hashOf(cwd) + "/logs.json": "[]"}, hashOf(cwd)},
		"migrated": {
			map[string]string{"tmp/" + hashOf(cwd) + "/logs.json": "[]", "tmp/my-shop/logs.json": "[]"}, "my-shop",
		},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			for file, text := range test.files {
				write(t, home, ".gemini/"+file, text)
			}
			p := New(host.At(home))
			result := imported(t, p, cwd, "")
			providertest.Equal(t, "folder", projectFolder(result.Path), filepath.Join(p.Home, "tmp", test.want))
			providertest.Equal(t, "cwd", providertest.Read(t, p, result.ID).Cwd, cwd)
			providertest.Equal(
				t,
				"registry",
				smallFile(filepath.Join(p.Home, "projects.json")),
				test.files["projects.json"],
			)
			entries, _ := list(filepath.Dir(result.Path))
			providertest.Equal(t, "files", len(entries), 1)
		})
	}
}

func TestImportProtectsWhatTheCLIWouldDrop(t *testing.T) {
	env := host.At(t.TempDir())
	env.Now = func() time.Time { return time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC) }
	p := New(env)
	prompts := []string{
		"/etc/hosts is wrong",
		"? why",
		"<session_context>x",
		hookStart + session.QuoteNotice + hookEnd,
		snapshotStart + "x",
		"a\n" + attachedFiles + "\nb",
	}
	result := imported(t, p, t.TempDir(), "", prompts...)
	s := providertest.Read(t, p, result.ID)
	providertest.Facts{Prompts: append(prompts, "Hello.")}.Check(t, s)
	providertest.Equal(t, "absorbed", s.Absorbed, nil)
	stored := smallFile(result.Path)
	providertest.Equal(
		t,
		"prefixed prompts",
		strings.Count(stored, `"content":[{"text":"The user wrote: `),
		len(prompts),
	)
	providertest.Equal(
		t,
		"safe from retention",
		strings.Contains(stored, `"lastUpdated":"2030-01-02T03:04:05.000Z"`),
		true,
	)
	providertest.Equal(t, "name", filepath.Base(result.Path), "session-2030-01-02T03-04-"+result.ID[:8]+".jsonl")
}

func TestADryRunOrCancelledImportTouchesNothing(t *testing.T) {
	home := t.TempDir()
	scratch := t.TempDir()
	p := New(host.At(home))
	providertest.Equal(t, "folder", filepath.Dir(imported(t, p, home, scratch).Path), scratch)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Import(ctx, &session.Session{}, ""); err == nil {
		t.Error("a cancelled import succeeded")
	}
	entries, _ := os.ReadDir(home)
	providertest.Equal(t, "files in the home", len(entries), 0)
}

func TestTheSandboxStoreMovesWithTheHome(t *testing.T) {
	moved := t.TempDir()
	p := New(host.At(t.TempDir(), "GEMINI_CLI_HOME="+moved))
	s := &session.Session{Header: session.Header{Cwd: moved}, Turns: []session.Turn{{Role: session.User, Text: "go"}}}
	imported, err := p.Import(t.Context(), s, filepath.Join(moved, ".cache", ".gemini", "tmp", "shop", "chats"))
	if _, found := p.Locate(imported.ID); err != nil || !found {
		t.Errorf("found = %v, %v", found, err)
	}
}

func TestCorrectingTheProjectsFolderChangesTheRef(t *testing.T) {
	p := chat(t, user("u", "one"))
	before, _ := p.Locate(testID)
	write(t, p.Env.Home, ".gemini/tmp/shop/"+marker, "/home/dev/store")
	if after, _ := p.Locate(testID); after == before {
		t.Error("the Ref is the same")
	}
	providertest.Equal(t, "cwd", read(t, p).Cwd, filepath.Clean("/home/dev/store"))
}
