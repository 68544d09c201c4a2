package web

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/cmd/session-absorb/internal/sample"
	"session-absorb/handoff"
)

// Two of the sample's sessions. Both changed worker/send.go, and the first hit a limit.
const (
	invoices = "claude/7a11b1d0-5c1e-4f6a-9d20-3fa91c2e0001"
	timing   = "codex/019e82f1-4a10-7c30-b803-25309161a002"
)

// world is a home folder with a dashboard running on it.
type world struct {
	*testing.T
	*Server
	env host.Env
	// other stands for a command in another process.
	other *absorb.Library
	stop  func()
}

func emptyWorld(t *testing.T) *world {
	t.Parallel()
	home := host.Real(t.TempDir())
	w := &world{T: t, env: host.At(home, "PATH="+home)}
	lib := absorb.Open(w.env, absorb.Options{})
	w.other = absorb.Open(w.env, absorb.Options{})
	var err error
	w.Server, err = Listen(lib, 0)
	w.check(err)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := w.Serve(ctx); err != nil {
			t.Error(err)
		}
	}()
	w.stop = func() { cancel(); <-ended }
	t.Cleanup(func() { w.stop(); lib.Close(); w.other.Close() })
	// The server's first list must not give aliases to a half-written home.
	for listed := false; !listed; time.Sleep(time.Millisecond) {
		w.watcher.mu.Lock()
		listed = !w.watcher.checked.IsZero()
		w.watcher.mu.Unlock()
	}
	return w
}

func sampleWorld(t *testing.T) *world {
	w := emptyWorld(t)
	w.check(sample.Write(w.env.Home, time.Now()))
	w.other.Catalog.AssignAliases(w.other.Catalog.List(catalog.Filter{}))
	return w
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// do sends a request to a path below the page's address, or to a whole address.
func (w *world) do(method, path, body string, headers ...string) (*http.Response, string) {
	w.Helper()
	if !strings.HasPrefix(path, "http://") {
		path = w.URL() + path
	}
	request, err := http.NewRequestWithContext(w.Context(), method, path, strings.NewReader(body))
	w.check(err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := http.DefaultTransport.RoundTrip(request)
	w.check(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	w.check(err)
	return response, string(text)
}

// get decodes a reply of the API, as the disk is now.
func get[T any](w *world, path string) (value T) {
	w.Helper()
	w.watcher.expire()
	response, body := w.do(http.MethodGet, "api/"+path, "")
	if response.StatusCode != http.StatusOK {
		w.Fatalf("%s: %s %s", path, response.Status, body)
	}
	w.check(json.Unmarshal([]byte(body), &value))
	return value
}

func (w *world) entry(path string) absorb.Entry {
	w.Helper()
	source, id, _ := strings.Cut(path, "/")
	e, err := w.other.Catalog.Entry(session.Key{Source: session.Source(source), ID: id})
	w.check(err)
	return w.other.Catalog.AssignAlias(e)
}

func (w *world) handOff(path, pending string) {
	w.Helper()
	_, _, err := handoff.Create(w.Context(), w.other, handoff.Request{
		Session:      w.entry(path),
		Notes:        handoff.Notes{Pending: []string{pending}},
		BriefOptions: handoff.BriefOptions{Workspace: w.env.Home},
	})
	w.check(err)
}

// transfer copies a session to a CLI, which has to look installed, and returns the copy's path.
func (w *world) transfer(path, to string) string {
	w.Helper()
	for _, name := range []string{to, to + ".exe"} {
		w.check(os.WriteFile(filepath.Join(w.env.Home, name), nil, 0o700))
	}
	e := w.entry(path)
	w.check(os.MkdirAll(e.Cwd, 0o700))
	done, err := w.other.Transfer(w.Context(), e, absorb.TransferOptions{To: session.Source(to)})
	w.check(err)
	return to + "/" + done.ID
}

// everywhere puts text in each place of a session and a handoff that the page shows.
func (w *world) everywhere(text, name string) *talk {
	t := w.talk("planted")
	t.cwd, t.branch = filepath.Join(w.env.Home, name), name
	patch := "*** Begin Patch\n*** Add File: a\n+" + strings.ReplaceAll(text, "\n", "\n+")
	t.ask(text+"\nzeppelin").reply(text).
		call("Bash", map[string]string{"command": "go test " + text}, text).
		call(name, map[string]string{name: text}, "@@ -1 +1 @@\n+"+text).
		edit("a.go", "old\n", text).
		call("Edit", map[string]string{"file_path": "b.go", "input": patch}, "Patched.").
		reply("The cause was the zeppelin: " + text)
	w.handOff(t.path(), text)
	return t
}
