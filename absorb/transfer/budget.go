package transfer

import (
	"slices"
	"time"

	"session-absorb/absorb/digest"
	"session-absorb/absorb/progress"
	"session-absorb/absorb/session"
)

const (
	// shortText is what an old call keeps of its input, and of its output.
	shortText = 400
	// The overheads cover headings, ids and the marks of turns.
	callOverhead = 100
	noteOverhead = 100
	// closingRoom is kept free for the closing note without its mark, and a filler.
	closingRoom = 600
)

// withinBudget returns the messages to carry, and sets how far they are shortened. It
// drops turns only if they do not fit even with old tool output cut short: first those
// before the last compaction, then the oldest. A digest stands in for them.
func (f *fitter) withinBudget() []message {
	room := f.Characters - closingRoom - len(session.MarkLine(f.closing))
	messages := f.history(0)
	f.longest = room
	f.spare = room
	whole := f.totalSize(messages, room, 2*room)
	if whole <= room {
		return messages
	}
	f.tight = true
	f.longest = room / 4
	// Some room is kept for the newest output, unless all output together needs less.
	reserve := room / 5
	least := f.totalSize(messages, shortText, room)
	f.spare = room - least
	if f.spare >= 0 && f.spare >= min(reserve, whole-least) {
		return messages
	}
	if recent, skipped := f.sinceCompaction(); skipped > 0 {
		messages = recent
		f.Dropped.Compacted = skipped
	}
	return f.dropOldest(messages, room-f.digestSize()-noteOverhead, reserve)
}

// dropOldest keeps the newest messages that leave the reserve free, and at least one.
func (f *fitter) dropOldest(messages []message, room, reserve int) []message {
	first := len(messages) - 1
	f.spare = room - f.shrinkToFit(&messages[first], room)
	for first > 0 {
		size := f.size(&messages[first-1], shortText)
		if f.spare-size < reserve {
			break
		}
		f.spare -= size
		first--
	}
	digested := f.Dropped.Compacted
	for _, m := range messages[:first] {
		if m.Number > digested {
			digested = m.Number
			f.Dropped.OverBudget++
		}
	}
	if first == 0 && digested == 0 {
		return messages
	}
	standIn := newNote(session.DigestNote, time.Time{}, f.Digest(digested, f.digestSize()))
	return slices.Insert(messages[first:], 0, standIn)
}

// shrinkToFit drops the first calls of a message that has too many, and returns its size.
func (f *fitter) shrinkToFit(m *message, room int) int {
	size := f.size(m, shortText)
	if size > room && len(m.Calls) > 0 {
		f.Dropped.Shortened++
	}
	for size > room && len(m.Calls) > 0 {
		size -= f.callSize(&m.Calls[0], shortText)
		m.Calls = m.Calls[1:]
	}
	return size
}

func (f *fitter) digestSize() int {
	return max(min(digest.DefaultBudget, f.Characters/4), digest.MinBudget)
}

// totalSize adds up the sizes of the messages, and stops once that passes enough.
func (f *fitter) totalSize(messages []message, payloadLimit, enough int) int {
	total := 0
	for i := 0; i < len(messages) && total <= enough; i++ {
		total += f.size(&messages[i], payloadLimit)
	}
	return total
}

// size is what a message costs if each tool input and output is cut to payloadLimit.
func (f *fitter) size(m *message, payloadLimit int) int {
	size := min(len(m.Text), f.textLimit(m)+1)
	if m.note != "" || m.MidTurn {
		size += noteOverhead
	}
	if m.shell != nil {
		size += min(len(m.shell.Subject), maxCommand) + f.markSize(m.shell)
	}
	for i := range m.Calls {
		size += f.callSize(&m.Calls[i], payloadLimit)
	}
	return size
}

func (f *fitter) textLimit(m *message) int {
	if m.note == session.DigestNote {
		return max(f.longest, f.digestSize())
	}
	return f.longest
}

func (f *fitter) callSize(call *session.Call, payloadLimit int) int {
	size := callOverhead + f.markSize(call) + min(call.Input.Size(), payloadLimit)
	for _, words := range userWords(call.Details().Feedback, call.Details().Choices) {
		size += len(words)
	}
	if payloadLimit > shortText || !isBulk(call) {
		size += min(call.Output.Size(), payloadLimit)
	}
	return size
}

// evidence finds the messages, counted from 1, whose output tells the last result of each
// check, and the last commits and pull requests. Cut short, a failure could read as a pass.
func (f *fitter) evidence(messages []message) map[int]bool {
	if !f.tight {
		return nil
	}
	kept := &session.Session{Header: f.source.Header}
	for _, m := range messages {
		kept.Turns = append(kept.Turns, m.Turn)
	}
	state := progress.Of(kept, progress.Options{})
	numbers := map[int]bool{}
	for _, check := range state.Checks {
		numbers[check.Turn] = true
	}
	for _, commit := range state.Git.Commits {
		numbers[commit.Turn] = true
	}
	for _, pull := range state.Git.PullRequests {
		numbers[pull.Turn] = true
	}
	return numbers
}

// isBulk is true of output whose ends say little: a file that was read, or the log
// of a command that worked.
func isBulk(call *session.Call) bool {
	readsOrRuns := call.Kind == session.ReadTool || call.Kind == session.CommandTool
	return readsOrRuns && call.Status == session.Succeeded && call.Output.Size() > 2*shortText
}

// allowance takes from the spare room what a payload needs, or what is left.
func (f *fitter) allowance(payload session.Payload) int {
	extra := max(min(payload.Size()-shortText, f.longest-shortText, f.spare), 0)
	f.spare -= extra
	return shortText + extra
}
