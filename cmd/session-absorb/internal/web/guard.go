package web

import (
	"crypto/subtle"
	"net"
	"net/http"
	"strings"
)

// policy lets the page load only its own files. Trusted types make every
// assignment of a string as HTML or script throw.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

// guard passes on the requests of our own page, without the token in their path.
// The token is not a cookie, since a browser would send that to every other port.
func (s *Server) guard(next http.Handler) http.Handler {
	next = http.StripPrefix("/"+s.token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Cache-Control", "no-store")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")

		secret, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch origin := r.Header.Get("Origin"); {
		case !isLoopbackName(r.Host):
			http.Error(w, "The dashboard answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "The dashboard answers only its own page.", http.StatusForbidden)
		case same(secret, s.token) && hasSlash:
			next.ServeHTTP(w, r)
		case same(secret, s.token), same(secret, s.ticket) && !s.ticketUsed.Swap(true):
			http.Redirect(w, r, "/"+s.token+"/", http.StatusSeeOther)
		default:
			const advice = `This address lacks the token of this run. Open the one that "sa web" printed.`
			http.Error(w, advice, http.StatusForbidden)
		}
	})
}

// isLoopbackName refuses a foreign name that was made to resolve to this
// machine. Any port will do, as at the near end of an SSH tunnel.
func isLoopbackName(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return host == "127.0.0.1" || strings.EqualFold(host, "localhost")
}

func same(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}
