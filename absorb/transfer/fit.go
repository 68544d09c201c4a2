// Package transfer readies a session for another CLI, and carries one between
// machines as an export file. It knows no CLI: what differs between them comes
// in as provider.Accepts.
//
// Fit chooses the messages that the budget holds (history.go, budget.go), masks and
// shortens them (message.go, call.go, images.go), and adds a closing note (closing.go).
// What the target's format cannot hold goes into marks, which session.RestoreCopy reads.
package transfer

import (
	"slices"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// MinBudget is the least room for a history, in characters.
const MinBudget = 2000

// Options say what the target takes, and where the history comes from.
type Options struct {
	provider.Accepts
	// Unmarked leaves out the marks, for a target that we never read back.
	Unmarked bool
	Masker   *redact.Masker
	// Origin names the source for the model, as in "Claude Code session TMS01".
	Origin string
	// Cwd is the folder in which the work goes on.
	Cwd string
	Now time.Time
	// Digest stands in for the first turns of the session, in budget characters.
	Digest func(turns, budget int) string
}

type fitter struct {
	Options
	Report
	source  *session.Session
	closing session.ClosingMark
	// spare is how much may be spent beyond the least that each message needs.
	spare int
	// longest bounds one text, where not everything fits.
	longest int
	// latestTasks is the one call that keeps its task list where not everything fits.
	latestTasks *session.Call
	tight       bool
	maxSide     int
	imageBytes  int
	callIDs     map[string]bool
}

// Fit returns a copy of s that meets the promises of provider.Importer: masked,
// within the budget, and holding nothing that still lies in the transcript.
func Fit(s *session.Session, options Options) (*session.Session, Report) {
	f := &fitter{Options: options, source: s, callIDs: map[string]bool{}}
	maskedBefore := f.Masker.Count()
	for _, rewind := range s.Rewound {
		f.Dropped.Rewound += rewind.Turns
	}
	f.latestTasks = latestTasks(s.Turns)
	f.closing = f.closingMark()
	messages := f.withinBudget()
	f.maxSide = f.sideLimit(messages)

	turns := f.carryAll(messages)
	f.renumberClosingMark(turns)
	f.Dropped.Secrets = f.Masker.Count() - maskedBefore
	if len(turns) == 0 || turns[0].Role != session.User {
		turns = slices.Insert(turns, 0, f.filler(session.FillerNote, "This history starts in the middle of a request."))
	}
	turns = append(turns,
		session.Turn{Role: session.User, Time: f.Now, Text: f.closingNote()},
		session.Turn{Role: session.Assistant, Time: f.Now, Text: session.ClosingAck})
	putInOrder(turns, f.Now)

	header := session.Header{
		Key:       s.Key,
		Title:     s.Title,
		Named:     s.Named,
		Cwd:       f.Cwd,
		Branch:    f.branchName(s.Branch),
		CreatedAt: turns[0].Time,
		UpdatedAt: f.Now,
		HasPrompt: true,
	}
	return &session.Session{Header: header, Turns: turns}, f.Report
}

// carryAll shares out the spare room. The messages that show how the work stands may take
// half of it, and then the newest go first.
func (f *fitter) carryAll(messages []message) []session.Turn {
	carried := make([][]session.Turn, len(messages))
	evidence := f.evidence(messages)
	heldBack := f.spare / 2
	f.spare -= heldBack
	for i, m := range slices.Backward(messages) {
		if evidence[i+1] {
			carried[i] = f.carry(m)
		}
	}
	f.spare += heldBack
	for i, m := range slices.Backward(messages) {
		if !evidence[i+1] {
			carried[i] = f.carry(m)
		}
	}
	return slices.Concat(carried...)
}

func (f *fitter) branchName(branch string) string { return termtext.Line(f.Masker.Text(branch), 200) }

// putInOrder numbers the turns, and gives them times that never fall or lie ahead.
func putInOrder(turns []session.Turn, now time.Time) {
	next := now
	for i := range slices.Backward(turns) {
		turn := &turns[i]
		turn.Number = i + 1
		if turn.Time.Year() < 2000 || turn.Time.After(next) {
			turn.Time = next
		}
		next = turn.Time
	}
}
