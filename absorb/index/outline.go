package index

import (
	"time"

	"session-absorb/rank"
)

// outline is what ranking needs to know of a session, besides its matches.
type outline struct {
	parent string
	// first and last are the times of its earliest and latest turn in Unix milliseconds, or 0.
	first, last int64
	// said and tools count its passages. They are numbered from 0, what was said first.
	said, tools int64
	// answered counts what was said before the request that is still being worked on.
	answered int64
}

func (o *outline) include(t time.Time) {
	at := toMillis(t)
	if at == 0 {
		return
	}
	if o.first == 0 || at < o.first {
		o.first = at
	}
	o.last = max(o.last, at)
}

func (o *outline) passageCount() int { return int(o.said + o.tools) }

func (o *outline) match(p posting) rank.Match {
	if int64(p.number) < o.said {
		return rank.Match{Terms: p.terms, Position: p.number}
	}
	return rank.Match{Terms: p.terms, Position: p.number - int32(o.said), Tool: true}
}

// number is the reverse of match.
func (o *outline) number(match rank.Match) int {
	if match.Tool {
		return int(o.said) + int(match.Position)
	}
	return int(match.Position)
}

func toMillis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func fromMillis(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis).UTC()
}
