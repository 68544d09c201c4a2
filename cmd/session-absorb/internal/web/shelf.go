package web

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"session-absorb/absorb"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	shelfSize = 4
	// shelfLife is how long transcripts stay open after the last request for one.
	shelfLife = 30 * time.Second
)

// shelf keeps the sessions that were viewed last, so that a further page of
// turns does not read the transcript again.
type shelf struct {
	lib *absorb.Library

	mu     sync.Mutex
	held   []shelved // the last used last
	expiry *time.Timer
}

type shelved struct {
	ref provider.Ref
	*session.Session
}

// view calls use with the session that a request names, as it now stands.
func (s *shelf) view(r *http.Request, use func(absorb.Entry, *session.Session)) error {
	e, err := s.lib.Entry(session.Key{Source: session.Source(r.PathValue("source")), ID: r.PathValue("id")})
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted := shelved{ref: e.Ref}
	s.held = slices.DeleteFunc(s.held, func(held shelved) bool {
		if held.ref == e.Ref {
			wanted = held
		} else if held.ref.Key == e.Key {
			_ = held.Close()
		}
		return held.ref.Key == e.Key
	})
	if wanted.Session == nil {
		if wanted.Session, err = s.lib.Read(e); err != nil {
			return err
		}
	}
	if s.held = append(s.held, wanted); len(s.held) > shelfSize {
		_ = s.held[0].Close()
		s.held = slices.Delete(s.held, 0, 1)
	}
	if s.expiry == nil {
		s.expiry = time.AfterFunc(shelfLife, s.clear)
	}
	s.expiry.Reset(shelfLife)
	wanted.State = e.State
	use(e, wanted.Session)
	return nil
}

func (s *shelf) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, held := range s.held {
		_ = held.Close()
	}
	s.held = nil
}
