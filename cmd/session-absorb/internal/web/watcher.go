package web

import (
	"hash/maphash"
	"net/http"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"session-absorb/absorb"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	// checkEvery leaves time to draw a change within two seconds.
	checkEvery = 1700 * time.Millisecond
	// rebuildEvery catches what the passing of time changes, as a handoff's expiry.
	rebuildEvery = 5 * time.Minute
	// longestWait is how long a request for a newer board is kept open.
	longestWait = 50 * time.Second
)

// snapshot is the board at one time.
type snapshot struct {
	entries []absorb.Entry
	json    string
	version string
}

// watcher keeps the board up to date. It works only when asked, and however
// many pages ask, it checks once in checkEvery.
type watcher struct {
	lib *absorb.Library

	mu             sync.Mutex
	latest         snapshot
	hash           maphash.Hash
	headers        []session.Header // reused by each check
	files, states  uint64
	checked, built time.Time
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
	if now := time.Now(); now.Sub(w.checked) >= checkEvery {
		// Taken before the list, so that a change during the list shows next time.
		files := w.hashFiles()
		if files != w.files || now.Sub(w.built) > rebuildEvery || w.hashStates(w.annotated()) != w.states {
			if err := w.rebuild(); err != nil {
				return snapshot{}, now, err
			}
			w.files, w.built = files, now
		}
		w.checked = now
	}
	return w.latest, w.checked.Add(checkEvery), nil
}

// expire makes the next request look again.
func (w *watcher) expire() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.checked, w.built = time.Time{}, time.Time{}
}

func (w *watcher) rebuild() error {
	entries := w.lib.List(absorb.Filter{})
	body, err := encode(w.lib, boardOf(w.lib, entries))
	if err != nil {
		return err
	}
	w.latest = snapshot{entries, body, strconv.FormatUint(maphash.String(w.hash.Seed(), body), 36)}
	// Titles as they are now, but states as they were listed: one may have just changed.
	headers := w.annotated()
	for i := range headers {
		headers[i].State = entries[i].State
	}
	w.states = w.hashStates(headers)
	return nil
}

// hashFiles covers the transcripts, and the store of aliases and handoffs. It
// is most of an idle dashboard's work, so it skips the sorting of Library.Scan.
func (w *watcher) hashFiles() uint64 {
	var sum uint64
	add := func(id, path string, size int64, modified time.Time) {
		type file struct {
			id, path       string
			size, modified int64
		}
		sum += maphash.Comparable(w.hash.Seed(), file{id, path, size, modified.UnixNano()})
	}
	for _, p := range w.lib.Providers() {
		refs, _ := p.Scan() // the list warns of faults
		for _, ref := range refs {
			add(ref.ID, ref.Path, ref.Size, ref.ModTime)
		}
	}
	if data, err := w.lib.Store(); err == nil {
		if info, err := os.Stat(data.Path); err == nil {
			add("", data.Path, info.Size(), info.ModTime())
		}
	}
	return sum
}

// annotated returns the listed headers with what the CLIs now say of them
// outside the transcripts.
func (w *watcher) annotated() []session.Header {
	w.headers = slices.Grow(w.headers[:0], len(w.latest.entries))
	headers := w.headers[:len(w.latest.entries)]
	bySource := map[session.Source][]*session.Header{}
	for i := range headers {
		h := &headers[i]
		*h = w.latest.entries[i].Header
		h.State = session.Idle
		bySource[h.Source] = append(bySource[h.Source], h)
	}
	for _, p := range w.lib.Providers() {
		if annotator, ok := p.(provider.Annotator); ok && len(bySource[p.CLI().Source]) > 0 {
			_ = annotator.Annotate(bySource[p.CLI().Source]) // the list has warned of it
		}
	}
	return headers
}

func (w *watcher) hashStates(headers []session.Header) uint64 {
	w.hash.Reset()
	for i := range headers {
		w.hash.WriteString(string(headers[i].State))
		w.hash.WriteString(headers[i].Title)
	}
	return w.hash.Sum64()
}
