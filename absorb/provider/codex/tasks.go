package codex

import (
	"net/http"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// A task is Codex's work on one request.

func (c *conversation) startTask() {
	c.inTask = true
	c.busy = false
	c.rateLimits = c.rateLimits[:0]
}

func (c *conversation) completeTask(r *record) {
	if r.failure != nil {
		c.fail(r.failure.get("message").text(), r.failure.get("codex_error_info"))
	} else if c.busy && c.Stop == session.Unfinished {
		c.Stop = session.Answered
	}
	c.endTask()
}

func (c *conversation) endTask() {
	c.inTask = false
	c.busy = false
	c.firstCopy = 0
}

// fail takes an error's message, and its kind: a word, or an object with the HTTP status.
func (c *conversation) fail(message string, kind value) {
	stop := provider.StopFor(message + " " + kind.text())
	for _, detail := range kind.fields {
		if detail.get("http_status_code").number() == http.StatusTooManyRequests {
			stop = session.RateLimited
		}
	}
	c.End(time.Time{}, stop, message)
	if stop == session.RateLimited {
		c.ResetsAt = resetTime(c.rateLimits)
	}
}

// resetTime is when the last of the limits that are used up ends.
func resetTime(rateLimits value) (latest time.Time) {
	for _, usage := range usageIn(provider.ParseValue(string(rateLimits))) {
		if usage.Percent >= 100 && usage.ResetsAt.After(latest) {
			latest = usage.ResetsAt
		}
	}
	return latest
}
