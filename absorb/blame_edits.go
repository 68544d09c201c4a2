package absorb

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/index"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// editSource tells an edit from the copies that forks, subagents and transfers hold of it.
type editSource struct {
	transcript string // its id and path
	call       string
	// madeBy is the session that made the call, as far as the transcript says.
	madeBy session.Key
	// copyRank is 0 for an original, and the higher the more likely the edit is a copy.
	copyRank int
	// ended is when the transcript ends. A fork usually outlives its original.
	ended time.Time
}

// editsIn returns a session's changes to files of a name, or to all for "".
func editsIn(s *session.Session, ref provider.Ref, name string) []Blamed {
	const fewWords = 4
	current := Blamed{Key: ref.Key, Time: s.CreatedAt, Edits: 1}
	current.source = editSource{transcript: ref.ID + " " + ref.Path, madeBy: ref.Key, ended: s.UpdatedAt}
	if s.ParentID != "" || ref.Superseded {
		current.source.copyRank = 1
	}
	var edits []Blamed
	runs := index.BetweenTurns(s)
	addRunsSoFar := func() {
		for ; len(runs) > 0 && runs[0].After <= current.Turn; runs = runs[1:] {
			b := current
			b.Request = runs[0].Subject
			b.RequestTurn = 0
			b.Following = ""
			b.ByUser = b.Request != ""
			b.Rewound = !b.ByUser
			edits = append(edits, b.editsBy(&runs[0].Call, s.Cwd, name)...)
		}
	}
	addRunsSoFar()
	lastLongPrompt := ""
	for i := range s.Turns {
		turn := &s.Turns[i]
		current.Turn = turn.Number
		current.Time = turn.Time.UTC()
		if turn.IsPrompt() {
			current.Request = turn.Text
			current.RequestTurn = turn.Number
			current.Following = lastLongPrompt
			if strings.Count(turn.Text, " ") >= fewWords {
				lastLongPrompt = turn.Text
				current.Following = ""
			}
		}
		for j := range turn.Calls {
			edits = append(edits, current.editsBy(&turn.Calls[j], s.Cwd, name)...)
		}
		addRunsSoFar()
	}
	return edits
}

// editsBy returns a copy of b for each change that a call made to a file of a name, or with "" to any.
func (b Blamed) editsBy(call *session.Call, cwd, name string) []Blamed {
	b.source.call = call.ID
	b.Attempted = !changes.IsCertain(call)
	if origin := call.Details().Origin; origin != (session.Key{}) {
		b.source.madeBy = origin
		b.source.copyRank = 2
	}
	var edits []Blamed
	for _, change := range changes.Of(call, cwd) {
		if name == "" || filepath.Base(change.Path) == name || filepath.Base(change.From) == name {
			b.Change = change
			edits = append(edits, b)
		}
	}
	return edits
}

// callIdentity is equal for two edits only if they are one.
type callIdentity struct {
	madeBy        session.Key
	call, request string
	time          int64
	change        session.Change
}

// identities returns the ways in which a copy of the edit can be recognised.
func (b Blamed) identities() []callIdentity {
	const minUniqueCall = 20 // the length from which an id is taken to be random, unlike "call_1"
	// A fork names no origin, but keeps the call as it was.
	inFork := callIdentity{call: b.source.call, change: b.Change}
	if len(b.source.call) < minUniqueCall {
		inFork.request = b.Request
		inFork.time = b.Time.UnixNano()
	}
	if b.source.call == "" {
		return []callIdentity{inFork}
	}
	return []callIdentity{inFork, {madeBy: b.source.madeBy, call: b.source.call}}
}

// dropCopies keeps each edit once, in the session that made it, and sorts them by time.
func dropCopies(edits []Blamed) []Blamed {
	slices.SortStableFunc(edits, func(a, b Blamed) int {
		return cmp.Or(
			cmp.Compare(a.source.copyRank, b.source.copyRank),
			a.source.ended.Compare(b.source.ended),
			cmp.Compare(a.source.transcript, b.source.transcript))
	})
	owners := map[callIdentity]string{}
	var kept []Blamed
	for _, b := range edits {
		isCopy := false
		for _, id := range b.identities() {
			owner, seen := owners[id]
			if !seen {
				owners[id] = b.source.transcript
			}
			// A rename is found under both of its names.
			if seen && (owner != b.source.transcript || id.change.Operation == session.Renamed) {
				isCopy = true
			}
		}
		if !isCopy {
			kept = append(kept, b)
		}
	}
	slices.SortStableFunc(kept, func(a, b Blamed) int { return a.Time.Compare(b.Time) })
	return kept
}

// groupByRequest joins the edits that one request made under one path, and puts the latest first.
func groupByRequest(edits []Blamed) []Blamed {
	type group struct {
		session.Key
		turn          int
		request, path string
	}
	groups := []Blamed{}
	places := map[group]int{}
	for _, b := range slices.Backward(edits) {
		key := group{b.Key, b.RequestTurn, b.Request, b.Path}
		i, seen := places[key]
		if !seen {
			places[key] = len(groups)
			groups = append(groups, b)
			continue
		}
		groups[i].Edits++
		if groups[i].Operation == session.Modified && b.Operation != session.Deleted {
			groups[i].Change = b.Change // "added" or "renamed" says more than the edits after it
		}
	}
	return groups
}
