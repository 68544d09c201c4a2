package index

import (
	"cmp"
	"slices"

	"session-absorb/absorb/packed"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

// outline is what ranking needs to know of a session, besides its matches.
type outline struct {
	parent      string
	first, last int64 // Unix milliseconds, or 0
	end         mark
	// answered counts what was said before the request that is still being worked on.
	answered int32
}

func outlineOf(s *session.Session, all *passages) outline {
	return outline{parent: s.ParentID}.extended(mark{}, s, all)
}

// extended returns the outline after the passages from a mark on were replaced by those of tail.
func (o outline) extended(from mark, tail *session.Session, all *passages) outline {
	for i := range tail.Turns {
		if at := packed.Millis(tail.Turns[i].Time); at != 0 {
			o.first, o.last = min(cmp.Or(o.first, at), at), max(cmp.Or(o.last, at), at)
		}
	}
	if o.end = from.plus(all.end()); all.answered >= 0 {
		o.answered = from.said + all.answered
	}
	return o
}

func (o outline) size() int { return int(o.end.said + o.end.tools) }

func (o outline) ranked(key session.Key, r Request, matches []rank.Match) rank.Session {
	if key == r.Caller {
		matches = slices.DeleteFunc(matches, func(m rank.Match) bool { return !m.Tool && m.Position >= o.answered })
	}
	parent := cmp.Or(o.parent, r.Origins[key].ID)
	return rank.Session{Passages: o.size(), First: packed.Time(o.first), Last: packed.Time(o.last), Family: parent, Fork: parent != "", Matches: matches}
}

// joinFamilies replaces each Family, which arrives as the parent's id, by the eldest ancestor's.
func joinFamilies(candidates []candidate) {
	parents := map[string]string{}
	for _, c := range candidates {
		if c.Fork {
			parents[c.key.ID] = c.Family
		}
	}
	const generations = 32 // a damaged store may hold a circle
	for i := range candidates {
		eldest := candidates[i].key.ID
		for n := 0; n < generations && parents[eldest] != ""; n++ {
			eldest = parents[eldest]
		}
		candidates[i].Family = eldest
	}
}
