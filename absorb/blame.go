package absorb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/host"
	"session-absorb/absorb/index"
	"session-absorb/absorb/session"
)

const (
	maxRequest = 300 // characters of a prompt that blame quotes
	maxPath    = 4096
)

// Blamed is what one request did to a file. It is masked and safe to print.
type Blamed struct {
	session.Key
	Alias string `json:"alias_code"`
	Title string `json:"title"`
	// Change has the path that the file had then.
	session.Change
	// Turn and Time are those of the request's last edit.
	Turn  int       `json:"turn"`
	Time  time.Time `json:"time"`
	Edits int       `json:"edits"`
	// Request is the prompt behind the change, and RequestTurn is 0 if there was none.
	Request     string `json:"request"`
	RequestTurn int    `json:"request_turn"`
	// Following is the prompt before it, where Request is only a few words such as "go on".
	Following string `json:"following,omitempty"`
	// ByUser marks a command that the user ran with "!".
	ByUser bool `json:"by_user,omitempty"`
	// Rewound marks an edit on a branch that was abandoned. It may still be on disk.
	Rewound bool `json:"rewound,omitempty"`

	call string
	// copied is set in a fork or a subagent, whose parent may hold the same call.
	copied bool
	ended  time.Time
}

// Name is what to type for the session.
func (b Blamed) Name() string { return cmp.Or(b.Alias, b.ID) }

// Blame returns the changes that sessions made to a file, the latest first. It
// follows renames, and counts the same file in every worktree of its repository.
// The file need not exist any more.
func (l *Library) Blame(ctx context.Context, path string) ([]Blamed, error) {
	if strings.TrimSpace(path) == "" {
		return nil, errors.New("the path is empty. Name the file whose changes you want to see")
	}
	if len(path) > maxPath {
		return nil, fmt.Errorf("the path is %d bytes long, and the limit is %d. Name one file", len(path), maxPath)
	}
	path = host.Real(l.Env.Abs(path))
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder. Name a file in it", l.Env.Tilde(path))
	}
	x, file := l.index(l.Catalog.Scan("")), newLineage(ctx, l.Env, path)
	var edits []Blamed
	for name := range file.baseNames() {
		found, err := l.editsNamed(ctx, x, name)
		if err != nil {
			return nil, err
		}
		edits = append(edits, found...)
		file.followRenames(edits)
	}
	blamed := byRequest(originals(slices.DeleteFunc(edits, func(b Blamed) bool { return !file.concerns(b) })))
	keys := make([]session.Key, len(blamed))
	for i, b := range blamed {
		keys[i] = b.Key
	}
	entries := l.entriesOf(x.Transcripts, keys)
	for i := range blamed {
		b := &blamed[i]
		b.Alias, b.Title = entries[b.Key].Alias, entries[b.Key].Title
		b.Request, b.Following = l.Line(b.Request, maxRequest), l.Line(b.Following, maxRequest)
		b.Path, b.From = l.Line(b.Path, maxPath), l.Line(b.From, maxPath)
	}
	return blamed, nil
}

// editsNamed returns every change to a file of this name, in any folder.
func (l *Library) editsNamed(ctx context.Context, x index.Index, name string) (edits []Blamed, err error) {
	transcripts, err := x.Changing(ctx, name)
	for _, t := range transcripts {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			break
		}
		s, failure := t.Provider.Read(*t.Ref)
		if failure != nil {
			l.Warnf("session %s was left out: %v", t.ID, failure)
			continue
		}
		s.Key = t.Key
		edits = append(edits, editsIn(s, name)...)
		l.warn(s.Close())
	}
	return edits, err
}

func editsIn(s *session.Session, name string) (edits []Blamed) {
	const fewWords = 4
	current := Blamed{Key: s.Key, Time: s.CreatedAt, Edits: 1, copied: s.ParentID != "", ended: s.UpdatedAt}
	add := func(b Blamed, call *session.Call) {
		for _, b.Change = range changes.Of(call, s.Cwd) {
			if b.call = call.ID; filepath.Base(b.Path) == name || filepath.Base(b.From) == name {
				edits = append(edits, b)
			}
		}
	}
	asides := index.BetweenTurns(s)
	addAsides := func() {
		for ; len(asides) > 0 && asides[0].After <= current.Turn; asides = asides[1:] {
			b := current
			b.Request, b.RequestTurn, b.Following = asides[0].Subject, 0, ""
			b.ByUser, b.Rewound = b.Request != "", b.Request == ""
			add(b, &asides[0].Call)
		}
	}
	addAsides()
	substantial := ""
	for i := range s.Turns {
		turn := &s.Turns[i]
		if current.Turn, current.Time = turn.Number, turn.Time.UTC(); turn.IsPrompt() {
			current.Request, current.RequestTurn, current.Following = turn.Text, turn.Number, substantial
			if strings.Count(turn.Text, " ") >= fewWords {
				substantial, current.Following = turn.Text, ""
			}
		}
		for j := range turn.Calls {
			add(current, &turn.Calls[j])
		}
		addAsides()
	}
	return edits
}

// originals sorts edits by time, and drops those that a fork copied or that were found twice.
func originals(edits []Blamed) []Blamed {
	slices.SortStableFunc(edits, func(a, b Blamed) int {
		if a.copied != b.copied {
			return boolToSign(a.copied)
		}
		return a.ended.Compare(b.ended) // a fork usually outlives the original
	})
	type identity struct {
		call, request string
		change        session.Change
	}
	owners := map[identity]session.Key{}
	edits = slices.DeleteFunc(edits, func(b Blamed) bool {
		id := identity{b.call, b.Request, b.Change}
		if len(b.call) >= minUniqueCall {
			id.request = "" // a subagent's own transcript has another request
		} else {
			id.call += b.Time.String()
		}
		owner, seen := owners[id]
		if !seen {
			owners[id] = b.Key
		}
		return seen && (owner != b.Key || b.Operation == session.Renamed)
	})
	slices.SortStableFunc(edits, func(a, b Blamed) int { return a.Time.Compare(b.Time) })
	return edits
}

// minUniqueCall is the length from which a call's id is taken to be random, unlike "call_1".
const minUniqueCall = 20

func boolToSign(positive bool) int {
	if positive {
		return 1
	}
	return -1
}

// byRequest joins the edits that one request made under one path, and puts the latest first.
func byRequest(edits []Blamed) []Blamed {
	type group struct {
		session.Key
		turn          int
		request, path string
	}
	joined, places := []Blamed{}, map[group]int{}
	for _, b := range slices.Backward(edits) {
		key := group{b.Key, b.RequestTurn, b.Request, b.Path}
		i, seen := places[key]
		if !seen {
			places[key], joined = len(joined), append(joined, b)
			continue
		}
		if joined[i].Edits++; joined[i].Operation == session.Modified && b.Operation != session.Deleted {
			joined[i].Change = b.Change // "added" or "renamed" says more than the edits after it
		}
	}
	return joined
}
