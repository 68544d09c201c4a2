package absorb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb/digest"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
)

// maxOverlapRead is the largest transcript of the caller's that is read only to
// see whether it changed the same files.
const maxOverlapRead = 16 << 20

// Digest is the present state of a session.
type Digest struct {
	Session Entry `json:"session"`
	*digest.Digest
	label digest.Label
}

// Markdown renders the digest within its budget.
func (d Digest) Markdown() string { return d.Digest.Markdown(d.label) }

// DigestOptions adjust Digests.
type DigestOptions struct {
	// Budget is in characters, for all the digests together. Zero is the default.
	Budget int
	// New leaves out what the caller has absorbed before.
	New bool
}

// Digests digests sessions for the caller, says where two of them or the caller
// changed the same file, and remembers how far the caller has read. Of several
// sessions, one that cannot be read, has nothing new or is past the budget is left
// out with a warning.
func (l *Library) Digests(ctx context.Context, entries []Entry, options DigestOptions) ([]Digest, error) {
	budget := cmp.Or(options.Budget, digest.DefaultBudget)
	if budget < digest.MinBudget {
		return nil, fmt.Errorf("a budget of %d characters is too small for a digest. Give at least %d", budget, digest.MinBudget)
	}
	// A line break stands between two digests.
	if room := (budget + 1) / (digest.MinBudget + 1); len(entries) > room {
		l.Warnf("%s left out, from %s on: raise --budget for them", termtext.Count(len(entries)-room, "session"), entries[room].Name())
		entries = entries[:room]
	}
	var digests []Digest
	var failures []error
	for _, e := range entries {
		d, err := l.absorb(ctx, e, (budget+1)/len(entries)-1, options.New)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		digests = append(digests, d)
	}
	if len(digests) == 0 {
		return nil, errors.Join(failures...)
	}
	for _, err := range failures {
		l.warn(err)
	}
	l.noteOverlaps(digests)
	return digests, nil
}

func (l *Library) absorb(ctx context.Context, e Entry, budget int, onlyNew bool) (Digest, error) {
	s, err := l.ReadTurns(e)
	if err != nil {
		return Digest{}, err
	}
	defer s.Close()
	data, storeErr := l.store()
	options := digest.Options{Budget: budget}
	if onlyNew {
		if storeErr != nil {
			return Digest{}, storeErr
		}
		mark, found, err := data.Mark(l.viewer(), e.Key)
		if err != nil {
			return Digest{}, err
		}
		if found {
			if options.After = absorbedUpTo(s.Turns, mark); options.After == len(s.Turns) {
				return Digest{}, NotFound("nothing new in %s since you last absorbed it. Leave out --new for the whole digest", e.Name())
			}
		}
	}
	d := l.digest(ctx, e, s, options)
	if storeErr == nil {
		l.warn(data.SetMark(l.viewer(), e.Key, markOf(&s.Turns[len(s.Turns)-1])))
	}
	return d, s.Close()
}

// DigestOf digests a session that has been read, and leaves no trace of that.
func (l *Library) DigestOf(ctx context.Context, e Entry, s *session.Session, budget int) Digest {
	return l.digest(ctx, e, s, digest.Options{Budget: budget})
}

func (l *Library) digest(ctx context.Context, e Entry, s *session.Session, options digest.Options) Digest {
	options.Masker = l.Masker
	e.Stop = s.Stop
	d := Digest{Session: e, Digest: digest.Build(s, options), label: l.label(e)}
	if e.Path != "" { // an exported session's files are on another machine
		d.CheckDisk(ctx, l.Env)
	}
	return d
}

func (l *Library) label(e Entry) digest.Label {
	label := digest.Label{Title: e.Title, Glyph: l.CLI(e.Source).Glyph, Folder: l.Folder(e.Cwd), Branch: l.Line(e.Branch, 80), Now: l.Env.Now()}
	if e.Path != "" {
		label.Name = termtext.Line(e.Name(), maxTitle)
	}
	if e.Origin != nil {
		label.Origin = termtext.Line(e.Origin.Name(), maxTitle)
	}
	return label
}

func markOf(turn *session.Turn) store.Mark {
	mark := store.Mark{TurnID: turn.ID, Time: turn.Time.UnixMilli(), Progress: len(turn.Text) + len(turn.Calls)}
	for _, call := range turn.Calls {
		if call.Status != session.Unanswered {
			mark.Progress++
		}
	}
	return mark
}

// absorbedUpTo returns how many of the turns the caller has seen whole.
func absorbedUpTo(turns []session.Turn, mark store.Mark) int {
	for i := range slices.Backward(turns) {
		if turns[i].ID == mark.TurnID {
			if markOf(&turns[i]) == mark {
				return i + 1
			}
			return i
		}
	}
	// The turn was rewound. With nothing after the rewind, repeat the last turn.
	later := slices.IndexFunc(turns, func(turn session.Turn) bool { return turn.Time.UnixMilli() >= mark.Time })
	if later < 0 {
		return len(turns) - 1
	}
	return later
}

func (l *Library) noteOverlaps(digests []Digest) {
	others := slices.Clone(digests)
	caller, _ := l.Caller()
	if caller.ID != "" && slices.ContainsFunc(digests, func(d Digest) bool { return len(d.Files) > 0 }) &&
		!slices.ContainsFunc(digests, func(d Digest) bool { return d.Session.Key == caller }) {
		if own, found := l.ownChanges(caller); found {
			others = append(others, own)
		}
	}
	for _, d := range digests {
		for _, other := range others {
			// A fork or a transfer holds a copy of the very same edits.
			if a, b := d.Session, other.Session; a.Key != b.Key && !a.copies(b) && !b.copies(a) {
				name := b.Name()
				if b.IsCurrent {
					name = strings.TrimSpace(b.Alias + " (this session)")
				}
				d.NoteOverlap(name, other.Digest)
			}
		}
	}
}

func (e Entry) copies(other Entry) bool {
	return e.ParentID == other.ID || e.Origin != nil && e.Origin.Key == other.Key
}

// ownChanges digests the caller, which may have no transcript yet.
func (l *Library) ownChanges(caller session.Key) (Digest, bool) {
	e, err := l.Entry(caller)
	if err != nil || e.Ref.Size > maxOverlapRead {
		return Digest{}, false
	}
	s, err := l.Read(e)
	if err != nil {
		return Digest{}, false
	}
	defer s.Close()
	return Digest{Session: e, Digest: digest.Build(s, digest.Options{Budget: digest.MinBudget, Masker: l.Masker})}, true
}
