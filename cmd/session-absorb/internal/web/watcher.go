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

const (
	// checkEvery leaves time to draw a change within two seconds.
	checkEvery = 1600 * time.Millisecond
	// longestWait is how long a request for a newer board is kept open.
	longestWait = 50 * time.Second
)

// snapshot is the board at one time.
type snapshot struct {
	entries []absorb.Entry
	board   board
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

// serveBoard sends the board once its version differs from the parameter "after".
func (s *Server) serveBoard(w http.ResponseWriter, r *http.Request) {
	giveUp := time.After(longestWait)
	for {
		latest, nextCheck, err := s.watcher.current()
		if err != nil {
			s.fail(w, err)
			return
		}
		if latest.version != r.FormValue("after") {
			w.Header().Set("Board-Version", latest.version)
			send(w, http.StatusOK, latest.json)
			return
		}
		select {
		case <-time.After(time.Until(nextCheck)):
			continue
		case <-giveUp:
		case <-r.Context().Done():
		}
		w.WriteHeader(http.StatusNoContent)
		return
	}
}

func (w *watcher) current() (latest snapshot, nextCheck time.Time, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	if now.Sub(w.checked) >= checkEvery {
		if err := w.check(); err != nil {
			return snapshot{}, now, err
		}
		w.checked = now
	}
	return w.latest, w.checked.Add(checkEvery), nil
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
	next := boardOf(w.lib, entries)
	if reflect.DeepEqual(next, w.latest.board) {
		return nil
	}
	body, err := encode(w.lib, next)
	if err != nil {
		return err
	}
	version := strconv.FormatUint(xxhash.Sum64String(body), 36)
	w.latest = snapshot{entries: entries, board: next, json: body, version: version}
	return nil
}
