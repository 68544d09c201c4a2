package web

import (
	"net/http"
	"reflect"
	"strconv"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
)

// checkEvery is less than the time between a page's requests, so that one page always gets a new list.
const checkEvery = time.Second

// snapshot is the board at one time.
type snapshot struct {
	board board
	// folders has each project's folder, by its name on the board.
	folders map[string]string
	json    string
	version string
}

// watcher keeps the board up to date. It works only when asked, and however
// many pages ask, it checks once in checkEvery.
type watcher struct {
	lib *absorb.Library

	mu      sync.Mutex
	latest  snapshot
	checked time.Time
}

// serveBoard sends the board, or no content if its version is the parameter "after".
func (s *Server) serveBoard(w http.ResponseWriter, r *http.Request) {
	latest, err := s.watcher.current()
	switch {
	case err != nil:
		s.fail(w, err)
	case latest.version == r.FormValue("after"):
		w.WriteHeader(http.StatusNoContent)
	default:
		w.Header().Set("Board-Version", latest.version)
		send(w, http.StatusOK, latest.json)
	}
}

func (w *watcher) current() (snapshot, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	if now.Sub(w.checked) >= checkEvery {
		if err := w.check(); err != nil {
			return snapshot{}, err
		}
		w.checked = now
	}
	return w.latest, nil
}

// last returns what a page was last told, without checking.
func (w *watcher) last() snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.latest
}

// expire makes the next request check again.
func (w *watcher) expire() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.checked = time.Time{}
}

func (w *watcher) check() error {
	// The timeline draws a thread from all its sessions.
	entries := w.lib.Catalog.AssignAliases(w.lib.Catalog.List(catalog.Filter{Continued: true}))
	next, folders := boardOf(w.lib, entries)
	if reflect.DeepEqual(next, w.latest.board) {
		return nil
	}
	body, err := encode(w.lib, next)
	if err != nil {
		return err
	}
	version := strconv.FormatUint(xxhash.Sum64String(body), 36)
	w.latest = snapshot{board: next, folders: folders, json: body, version: version}
	return nil
}
