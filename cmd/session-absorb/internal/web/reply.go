package web

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"

	"session-absorb/absorb"
)

//go:embed page
var page embed.FS

func (s *Server) serveAsset(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(r.PathValue("file"), "index.html")
	content, err := page.ReadFile("page/" + name)
	if err != nil {
		s.fail(w, absorb.NotFound("the dashboard has no file %q", name))
		return
	}
	// Not the system's table, which on Windows may call a script plain text.
	types := map[string]string{
		".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml",
	}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(content)
}

// answer makes a handler of a function whose result is sent as JSON.
func answer[T any](s *Server, ask func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := ask(r)
		if err != nil {
			s.fail(w, err)
			return
		}
		s.reply(w, value)
	}
}

// reply masks the whole value, and so also the fields that are not prose: a
// folder, a branch, a model's name.
func (s *Server) reply(w http.ResponseWriter, value any) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		s.fail(w, err)
		return
	}
	send(w, http.StatusOK, s.lib.Masker.JSON(body.String()))
}

func send(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body) // it fails only if the page has gone
}

// fail sends an error as the command would print it. Like the exit status, the
// code tells only "nothing found" from every other failure.
func (s *Server) fail(w http.ResponseWriter, err error) {
	if errors.Is(err, fs.ErrNotExist) {
		err = absorb.NotFound("a file has just been removed (%v)", err)
	}
	status := http.StatusUnprocessableEntity
	if errors.Is(err, absorb.ErrNotFound) {
		status = http.StatusNotFound
	}
	message, _ := json.Marshal(s.lib.Clean(err.Error()))
	send(w, status, fmt.Sprintf(`{"error":%s}`, message))
}
