// Package web serves the dashboard: one embedded page, and the JSON behind it.
//
// It listens on loopback only, and every address starts with a token that is
// new for each run. It reads nothing while no page is watching, and the only
// thing that a page can change is to acknowledge a handoff.
package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"session-absorb/absorb"
)

// Server is a dashboard that has its port.
type Server struct {
	lib      *absorb.Library
	listener net.Listener
	token    string
	// ticket leads to the token, once.
	ticket     string
	ticketUsed atomic.Bool

	watcher  watcher
	statuses absorb.StatusMemo
	sessions sessionCache
}

// Listen takes a port of 127.0.0.1, or any free one for 0.
func Listen(lib *absorb.Library, port int) (*Server, error) {
	if port < 0 || port > 65535 {
		return nil, fmt.Errorf("there is no port %d. Give --port a number from 1 to 65535, or leave it out", port)
	}
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on port %d (%w). "+
			"Choose another with --port, or leave it out to take a free one", port, err)
	}
	return &Server{
		lib:      lib,
		listener: listener,
		token:    rand.Text(),
		ticket:   rand.Text(),
		watcher:  watcher{lib: lib},
		sessions: sessionCache{lib: lib},
	}, nil
}

// URL is the page's address. Whoever has it can read every session.
func (s *Server) URL() string { return s.address(s.token) }

func (s *Server) address(secret string) string {
	return "http://" + s.listener.Addr().String() + "/" + secret + "/"
}

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	defer s.sessions.clear()
	server := &http.Server{
		Handler:           s.guard(s.routes()),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		MaxHeaderBytes:    64 << 10,
	}
	var warming sync.WaitGroup
	defer warming.Wait()
	warming.Go(func() { s.watcher.current() }) // while the browser starts
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = server.Shutdown(grace) // a browser keeps spare connections, which are not worth waiting for
	return server.Close()
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.serveAsset)
	mux.HandleFunc("GET /{file}", s.serveAsset)
	mux.HandleFunc("GET /api/board", s.serveBoard)
	mux.Handle("GET /api/status", answer(s, s.status))
	mux.Handle("GET /api/sessions", answer(s, s.matches))
	mux.Handle("GET /api/search", answer(s, s.search))
	mux.Handle("GET /api/sessions/{source}/{id}", answer(s, s.overview))
	mux.Handle("GET /api/sessions/{source}/{id}/turns", answer(s, s.turns))
	mux.Handle("GET /api/handoffs/{id}", answer(s, s.brief))
	mux.Handle("POST /api/handoffs/{id}/ack", answer(s, s.ack))
	return mux
}
