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
	cachedSessions = 4
	// cacheLife is how long transcripts stay open after the last request for one.
	cacheLife = 30 * time.Second
)

// sessionCache keeps the sessions that were viewed last, so that a further page of
// turns does not read the transcript again.
type sessionCache struct {
	lib *absorb.Library

	mu     sync.Mutex
	open   []openSession // the last used last
	expiry *time.Timer
}

type openSession struct {
	ref provider.Ref
	*session.Session
}

// view calls use with the session that a request names, as it now stands.
func (c *sessionCache) view(r *http.Request, use func(absorb.Entry, *session.Session) error) error {
	e, err := c.lib.Catalog.Entry(session.Key{Source: session.Source(r.PathValue("source")), ID: r.PathValue("id")})
	if err != nil {
		return err
	}
	c.lib.Catalog.Watch(&e)
	e = c.lib.Catalog.AssignAlias(e)
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.take(e.Ref)
	if s == nil {
		if s, err = c.lib.Read(e); err != nil {
			return err
		}
	}
	c.put(openSession{e.Ref, s})
	s.State = e.State
	return use(e, s)
}

// take removes a session from the cache. It returns nil unless that was read from ref.
func (c *sessionCache) take(ref provider.Ref) *session.Session {
	at := slices.IndexFunc(c.open, func(s openSession) bool { return s.ref.Key == ref.Key })
	if at < 0 {
		return nil
	}
	found := c.open[at]
	c.open = slices.Delete(c.open, at, at+1)
	if found.ref != ref {
		_ = found.Close()
		return nil
	}
	return found.Session
}

func (c *sessionCache) put(s openSession) {
	c.open = append(c.open, s)
	if len(c.open) > cachedSessions {
		_ = c.open[0].Close()
		c.open = slices.Delete(c.open, 0, 1)
	}
	if c.expiry == nil {
		c.expiry = time.AfterFunc(cacheLife, c.clear)
	}
	c.expiry.Reset(cacheLife)
}

func (c *sessionCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.open {
		_ = s.Close()
	}
	c.open = nil
}
