package mock

import (
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// Subscription puts the usage limit of a Claude plan in front of a Model.
type Subscription struct {
	Model    *Model
	resetsAt atomic.Int64 // in Unix seconds
}

// Exhaust refuses every request for a message until a time. The Model sees none of them.
func (s *Subscription) Exhaust(until time.Time) { s.resetsAt.Store(until.Unix()) }

func (s *Subscription) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const prefix = "Anthropic-Ratelimit-Unified-"
	resetsAt := s.resetsAt.Load()
	if time.Now().Unix() >= resetsAt || !strings.HasSuffix(r.URL.Path, "/messages") {
		w.Header().Set(prefix+"Status", "allowed")
		s.Model.ServeHTTP(w, r)
		return
	}
	w.Header().Set(prefix+"Status", "rejected")
	w.Header().Set(prefix+"Reset", strconv.FormatInt(resetsAt, 10))
	w.Header().Set(prefix+"Representative-Claim", "five_hour")
	w.Header().Set("X-Should-Retry", "false")
	writeJSON(w, http.StatusTooManyRequests, object{
		"type":  "error",
		"error": object{"type": "rate_limit_error", "message": "The plan's usage limit was reached."},
	})
}
