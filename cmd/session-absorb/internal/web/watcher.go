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
	checkEvery = 1600 * time.Millisecond
	// scanEvery catches what the lookout cannot see, as a CLI that opens a session and writes nothing.
	scanEvery = time.Minute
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

	mu                      sync.Mutex
	latest                  snapshot
	lookout                 lookout
	hash                    maphash.Hash
	stamp, files, states    uint64
	checked, scanned, built time.Time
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
		// Each sum is taken before the work it guards, so a change during that shows next time.
		if stamp, _ := w.lookout.stamp(w.hash.Seed()); stamp != w.stamp || now.Sub(w.scanned) > scanEvery || w.liveStateChanged() {
			w.stamp = stamp
			if err := w.scan(now); err != nil {
				return snapshot{}, now, err
			}
		}
		w.checked = now
	}
	return w.latest, w.checked.Add(checkEvery), nil
}

// expire makes the next request build the board again.
func (w *watcher) expire() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.checked, w.scanned, w.built = time.Time{}, time.Time{}, time.Time{}
}

// scan builds the board again if a transcript, the store, or a session's state
// or title has changed, and posts the lookout anew.
func (w *watcher) scan(now time.Time) error {
	var all []provider.Ref
	var next lookout
	for _, p := range w.lib.Providers() {
		refs, _ := p.Scan() // the list warns of faults
		if all = append(all, refs...); len(refs) == 0 {
			next.unused = append(next.unused, p)
		}
	}
	next.paths = surroundings(all, w.lib.Env.Home)
	if data, err := w.lib.Store(); err == nil {
		if info, err := os.Stat(data.Path); err == nil {
			all = append(all, provider.Ref{Path: data.Path, Size: info.Size(), ModTime: info.ModTime()})
		}
		next.paths = append(next.paths, data.Path)
	}
	var files uint64
	for _, ref := range all {
		ref.ModTime = ref.ModTime.UTC() // so that equal times hash alike
		files += maphash.Comparable(w.hash.Seed(), ref)
	}
	if files != w.files || now.Sub(w.built) > rebuildEvery || w.hashStates(w.annotated(w.latest.entries)) != w.states {
		if err := w.rebuild(); err != nil {
			return err
		}
		w.files, w.built = files, now
	}
	if w.scanned = now; !slices.Equal(next.paths, w.lookout.paths) {
		// This stamp comes after the scan, and may hide a change from the lookout.
		// A file system may round its times down, by up to two seconds.
		var newest time.Time
		if w.stamp, newest = next.stamp(w.hash.Seed()); newest.After(now.Add(-2 * time.Second)) {
			w.scanned = time.Time{}
		}
	}
	w.lookout = next
	return nil
}

func (w *watcher) rebuild() error {
	entries := w.lib.List(absorb.Filter{})
	body, err := encode(w.lib, boardOf(w.lib, entries))
	if err != nil {
		return err
	}
	w.latest = snapshot{entries, body, strconv.FormatUint(maphash.String(w.hash.Seed(), body), 36)}
	// Titles as they are now, but states as they were listed: one may have just changed.
	headers := w.annotated(entries)
	for i := range headers {
		headers[i].State = entries[i].State
	}
	w.states = w.hashStates(headers)
	return nil
}

// liveStateChanged notices a CLI that has finished its turn or ended, which may
// change no file.
func (w *watcher) liveStateChanged() bool {
	var live []absorb.Entry
	for i := range w.latest.entries {
		if e := &w.latest.entries[i]; e.State.Live() {
			live = append(live, *e)
		}
	}
	return !slices.EqualFunc(live, w.annotated(live), func(e absorb.Entry, h session.Header) bool { return e.State == h.State })
}

// annotated returns headers with what the CLIs now say of them outside the transcripts.
func (w *watcher) annotated(entries []absorb.Entry) []session.Header {
	headers := make([]session.Header, len(entries))
	bySource := map[session.Source][]*session.Header{}
	for i := range headers {
		h := &headers[i]
		*h = entries[i].Header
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
