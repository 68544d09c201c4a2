package absorb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/digest"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// Digest is the present state of a session.
type Digest struct {
	Session Entry `json:"session"`
	*digest.Digest
	label digest.Label
}

// Markdown renders the digest within its budget.
func (d Digest) Markdown() string { return d.Digest.Markdown(d.label) }

// DigestOptions adjust Absorb.
type DigestOptions struct {
	// Budget is in characters, for all the digests together. Zero is the default.
	Budget int
	// New leaves out what the caller has absorbed before.
	New bool
}

// Absorb digests sessions for the caller, and saves how far the caller has now read
// them. It says where two of them, or the caller, changed the same file. Of several
// sessions, one that cannot be read, has nothing new or is past the budget is left
// out with a warning.
func (l *Library) Absorb(ctx context.Context, entries []Entry, options DigestOptions) ([]Digest, error) {
	entries, budget, err := l.shareBudget(entries, cmp.Or(options.Budget, digest.DefaultBudget))
	if err != nil {
		return nil, err
	}
	options.Budget = budget
	caller, _ := l.Catalog.Caller()
	hasOthers := len(entries) > 1 || caller.ID != ""

	var digests []Digest
	var edits []Edits
	var failures []error
	for _, e := range entries {
		s, err := l.ReadTurns(e)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		d, err := l.digestAndMarkRead(ctx, e, s, options)
		own := Edits{Session: e}
		if err == nil && hasOthers {
			own = l.editsIn(e, s)
		}
		if err = cmp.Or(err, s.Close()); err != nil {
			failures = append(failures, err)
			continue
		}
		digests = append(digests, d)
		edits = append(edits, own)
	}
	if len(digests) == 0 {
		return nil, errors.Join(failures...)
	}
	for _, err := range failures {
		l.warn(err)
	}
	others := l.withCallersEdits(edits)
	for i, d := range digests {
		d.noteSharedFiles(edits[i].SharedWith(others, nil, time.Time{}))
	}
	return digests, nil
}

// shareBudget returns the sessions that a budget has room for, and the share of each.
func (l *Library) shareBudget(entries []Entry, budget int) (fitting []Entry, share int, err error) {
	if len(entries) == 0 {
		return nil, 0, NotFound("there is no session to digest")
	}
	if budget < digest.MinBudget {
		return nil, 0, fmt.Errorf("a budget of %d characters is too small for a digest. Give at least %d",
			budget, digest.MinBudget)
	}
	// A line break stands between two digests.
	if room := (budget + 1) / (digest.MinBudget + 1); len(entries) > room {
		l.Warnf("%s left out, from %s on: raise --budget for them",
			termtext.Count(len(entries)-room, "session"), entries[room].Name())
		entries = entries[:room]
	}
	return entries, (budget+1)/len(entries) - 1, nil
}

func (l *Library) digestAndMarkRead(
	ctx context.Context, e Entry, s *session.Session, options DigestOptions,
) (Digest, error) {
	seen := 0
	if options.New {
		var err error
		if seen, err = l.turnsRead(e, s.Turns); err != nil {
			return Digest{}, err
		}
	}
	if seen == len(s.Turns) {
		return Digest{}, NotFound("nothing new in %s since you last absorbed it. Leave out --new for the whole digest",
			e.Name())
	}
	d := l.digest(ctx, e, s, digest.Options{Budget: options.Budget, After: seen})
	l.warn(l.markRead(e, s.Turns))
	l.warn(l.Catalog.RecordAbsorbed(e.Key))
	return d, nil
}

// DigestOf digests a session that has been read, and leaves no trace of that.
func (l *Library) DigestOf(ctx context.Context, e Entry, s *session.Session, budget int) Digest {
	return l.digest(ctx, e, s, digest.Options{Budget: budget})
}

func (l *Library) digest(ctx context.Context, e Entry, s *session.Session, options digest.Options) Digest {
	e.Stop = s.Stop
	d := Digest{Session: e, Digest: digest.Build(s, l.digestOptions(e, options)), label: l.label(e)}
	if e.Path != "" { // an exported session's files are on another machine
		d.CheckDisk(ctx, l.Env)
	}
	return d
}

// Reminder returns what the session of e should be given back after a compaction, in
// budget characters. summary is the compaction's, or "" for one that has just happened.
func (l *Library) Reminder(e Entry, s *session.Session, summary string, budget int) digest.Reminder {
	return digest.Remind(s, summary, l.digestOptions(e, digest.Options{Budget: budget}))
}

func (l *Library) digestOptions(e Entry, options digest.Options) digest.Options {
	options.Masker = l.Masker
	options.Name = e.Name()
	return options
}

func (l *Library) label(e Entry) digest.Label {
	label := digest.Label{
		Title:  e.Title,
		Glyph:  l.CLI(e.Source).Glyph,
		Folder: l.Folder(e.Cwd),
		Now:    l.Env.Now(),
	}
	if e.Path != "" {
		label.Name = e.Name()
	}
	if e.Origin != nil {
		label.Origin = e.Origin.Name()
	}
	if e.ParentID != "" && !e.Subagent {
		label.Parent = termtext.Line(e.ParentID, 80)
		if parent, err := l.Catalog.Entry(session.Key{Source: e.Source, ID: e.ParentID}); err == nil {
			label.Parent = parent.Name()
		}
	}
	return label
}

// withCallersEdits adds the caller's edits to those of the digested sessions, if they have any to compare.
func (l *Library) withCallersEdits(edits []Edits) []Edits {
	hasFiles := slices.ContainsFunc(edits, func(own Edits) bool { return len(own.byFile) > 0 })
	hasCaller := slices.ContainsFunc(edits, func(own Edits) bool { return own.Session.IsCurrent })
	if !hasFiles || hasCaller {
		return edits
	}
	self, err := l.Catalog.Self()
	if err != nil { // there is no caller, or it has no transcript yet
		return edits
	}
	own, err := l.ReadEdits(self)
	if err != nil {
		l.Warnf("cannot tell whether this session changed the same files: %v", err)
		return edits
	}
	if len(own.byFile) > 0 {
		own.Session = l.Catalog.AssignAlias(self)
	}
	return append(slices.Clip(edits), own)
}

func (d Digest) noteSharedFiles(shared []SharedFile) {
	names := map[string][]string{}
	for _, file := range shared {
		for _, other := range file.With {
			name := other.Name()
			if other.IsCurrent {
				name = strings.TrimSpace(other.Alias + " (this session)")
			}
			names[file.Path] = append(names[file.Path], name)
		}
	}
	for i := range d.Files {
		d.Files[i].AlsoBy = names[d.Files[i].Path]
	}
}
