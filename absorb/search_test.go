package absorb

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"session-absorb/absorb/host"
)

// homeWithEdit holds one session, in which a prompt about a walrus leads to an edit of ~/send.go.
func homeWithEdit(t *testing.T, output string) host.Env {
	home := host.Real(t.TempDir())
	folder := filepath.Join(home, ".claude", "projects", "-any")
	transcript := fmt.Sprintf(`{"type":"user","uuid":"1","cwd":%q,"message":{"role":"user","content":"Feed the walrus."}}
{"type":"assistant","uuid":"2","parentUuid":"1","message":{"id":"m","content":[{"type":"tool_use","id":"t","name":"Edit","input":{"file_path":%q}}]}}
{"type":"user","uuid":"3","parentUuid":"2","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":%q}]}}
`, home, filepath.Join(home, "send.go"), output)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "one.jsonl"), []byte(transcript), 0o600); err != nil {
		t.Fatal(err)
	}
	return host.At(home)
}

func TestOneLibrarySearchesFromManyGoroutines(t *testing.T) {
	l := Open(homeWithEdit(t, "ok"), Options{})
	defer l.Close()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 5 {
				hits, err := l.Search(t.Context(), "walrus", SearchOptions{Cwd: l.Env.Home})
				if err != nil || len(hits) != 1 || hits[0].Alias == "" {
					t.Errorf("Search gives %v, %v", hits, err)
				}
				blamed, err := l.Blame(t.Context(), "send.go")
				if err != nil || len(blamed) != 1 || blamed[0].Request != "Feed the walrus." {
					t.Errorf("Blame gives %v, %v", blamed, err)
				}
			}
		})
	}
	group.Wait()
	// The library outlives the file that it has open.
	if _, err := l.RebuildIndex(t.Context(), nil); err != nil && runtime.GOOS != "windows" {
		t.Error(err)
	}
	if hits, err := l.Search(t.Context(), "walrus", SearchOptions{Cwd: l.Env.Home}); err != nil || len(hits) != 1 {
		t.Errorf("after a rebuild, Search gives %v, %v", hits, err)
	}
}

func TestAFirstSearchOfALargeStoreStartsABuild(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	env := homeWithEdit(t, strings.Repeat(" ", 9<<20))
	yesterday := time.Now().Add(-24 * time.Hour) // a large session that is still growing is not indexed
	transcript := filepath.Join(env.Home, ".claude", "projects", "-any", "one.jsonl")
	if err := os.Chtimes(transcript, yesterday, yesterday); err != nil {
		t.Fatal(err)
	}
	env.Executable = filepath.Join(env.Home, "sa")
	if err := os.WriteFile(env.Executable, []byte("#!/bin/sh\necho \"$@\" >\"$HOME/started\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, setting := range []string{"1", ""} {
		env.Vars = append(env.Vars, "SESSION_ABSORB_NO_BACKGROUND="+setting)
		l, building := Open(env, Options{}), false
		hits, err := l.Search(t.Context(), "walrus", SearchOptions{Building: func() { building = true }})
		if l.Close(); err != nil || len(hits) != 1 || building != (setting == "") {
			t.Fatalf("with the setting %q: %v, %v, building %v", setting, hits, err, building)
		}
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if args, _ := os.ReadFile(filepath.Join(env.Home, "started")); string(args) == "index --background\n" {
			return
		}
	}
	t.Error("the build was not started")
}
