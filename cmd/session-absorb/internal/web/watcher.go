package web

import (
	"net/http"
	"reflect"
	"strconv"
	"sync"
	"time"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
)

// checkEvery is less than the time between a page's requests, so that one page always gets a new list.
const checkEvery = time.Second

// snapshot is the board at one time.
type snapshot struct {
	entries []absorb.Entry
	board   board
	// folders has each project's folder, by its name on the board.
	folders map[string]string
	version int
	// update leads to board from the version before.
	update board
}

// watcher keeps the board up to date. It works only when asked, and however
// many pages ask, it checks once in checkEvery.
type watcher struct {
	lib *absorb.Library

	mu      sync.Mutex
	latest  snapshot
	checked time.Time
}

// serveBoard sends what a page lacks that has the version in the parameter "after".
func (s *Server) serveBoard(w http.ResponseWriter, r *http.Request) {
	latest := s.watcher.current()
	w.Header().Set("Board-Version", strconv.Itoa(latest.version))
	switch r.FormValue("after") {
	case strconv.Itoa(latest.version):
		w.WriteHeader(http.StatusNoContent)
	case strconv.Itoa(latest.version - 1):
		s.reply(w, latest.update)
	default:
		s.reply(w, latest.board)
	}
}

func (w *watcher) current() snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	if now := time.Now(); now.Sub(w.checked) >= checkEvery {
		w.check()
		w.checked = now
	}
	return w.latest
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

func (w *watcher) check() {
	// The timeline draws a thread from all its sessions.
	entries := w.lib.Catalog.AssignAliases(w.lib.Catalog.List(catalog.Filter{Continued: true, Watched: true}))
	next, folders := boardOf(w.lib, entries)
	if reflect.DeepEqual(next, w.latest.board) {
		return
	}
	w.latest = snapshot{
		entries: entries,
		board:   next,
		folders: folders,
		version: w.latest.version + 1,
		update:  next.since(w.latest.board),
	}
}
