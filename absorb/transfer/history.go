package transfer

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/digest"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// history returns what the source's model had in its context. Turns that are
// added here have no number.
func (f *fitter) history() []session.Turn {
	turns := make([]session.Turn, 0, len(f.source.Turns)+len(f.source.Shell)+len(f.source.Absorbed))
	all, start, summary := f.source.Turns, 0, -1
	for i := range slices.Backward(all) {
		if all[i].Role == session.Summary {
			start, summary = i-min(max(all[i].Keeps, 0), i), i
			turns, f.Dropped.Compacted = append(turns, f.summary(&all[i], i)), start
			break
		}
	}
	runs, absorbed := f.source.Shell, f.source.Absorbed
	var at time.Time
	for number := start; number <= len(all); number++ {
		if number > start {
			turn := all[number-1]
			at = turn.Time
			// The notes of an earlier transfer would contradict this one's.
			if turn.Role != session.Summary && !strings.HasPrefix(turn.Text, closingNote) && turn.Text != closingAck {
				turns = append(turns, turn)
			}
		}
		for ; len(runs) > 0 && runs[0].After <= number; runs = runs[1:] {
			if run := &runs[0]; run.After > summary && !session.IsAbsorbed(run.Output.Text()) {
				turns = append(turns, note(at, fmt.Sprintf("The user ran: %s\n%s", run.Subject, termtext.Ends(f.Masker.Text(run.Output.Text()), 4*shortText))))
			}
		}
		for ; len(absorbed) > 0 && absorbed[0].After <= number; absorbed = absorbed[1:] {
			if absorbed[0].After > summary {
				turns = append(turns, note(at, absorbedNote+absorbed[0].Text))
			}
		}
	}
	return turns
}

const absorbedNote = "Context that the session absorbed:\n\n"

func (f *fitter) summary(turn *session.Turn, before int) session.Turn {
	if turn.Text == "" {
		return f.standIn(before)
	}
	return note(time.Time{}, "Summary of the earlier conversation:\n\n"+turn.Text)
}

func (f *fitter) standInSize() int {
	return max(min(digest.DefaultBudget, f.Characters/4), digest.MinBudget)
}

func (f *fitter) standIn(turns int) session.Turn {
	return note(time.Time{}, "Digest of the earlier conversation:\n\n"+f.Digest(turns, f.standInSize()))
}

// withinBudget drops the oldest turns, but only those that do not fit even with
// their tool output cut short. A fifth of the room is kept for recent output.
func (f *fitter) withinBudget(turns []session.Turn) []session.Turn {
	room := f.Characters - noteRoom
	whole := 0
	for i := range turns {
		whole += f.size(&turns[i], room, room+1)
	}
	if f.longest = room; whole <= room {
		f.spare = room
		return turns
	}
	f.longest = room / 4
	least := make([]int, len(turns))
	total := 0
	for i := range turns {
		least[i] = f.size(&turns[i], shortText, f.longest)
		total += least[i]
	}
	if f.spare = room - total; f.spare >= min(room/5, whole-total) {
		return turns
	}
	f.spare = room - f.standInSize() - noteRoom/10
	first := len(turns)
	for first > 0 && (first == len(turns) || f.spare-least[first-1] >= room/5) {
		first--
		f.spare -= least[first]
	}
	if last := &turns[len(turns)-1]; f.spare < 0 { // one turn with very many calls
		f.spare += least[len(turns)-1]
		last.Calls = last.Calls[len(last.Calls)-min(len(last.Calls), max(f.spare-f.longest, 0)/leastCall):]
		f.spare -= f.size(last, shortText, f.longest)
		f.Dropped.Shortened++
	}
	digested := 0
	for _, turn := range turns[:first] {
		if turn.Number > 0 {
			digested = turn.Number
			f.Dropped.OverBudget++
		}
	}
	if first == 0 {
		return turns
	}
	return slices.Insert(turns[first:], 0, f.standIn(max(digested, f.Dropped.Compacted)))
}

// size is what a turn costs with its payloads and its text cut to some lengths.
func (f *fitter) size(turn *session.Turn, payload, text int) int {
	size := min(len(turn.Text), text)
	for i := range turn.Calls {
		call := &turn.Calls[i]
		if size += callOverhead + min(call.Input.Size(), payload); payload > shortText || !isBulk(call) {
			size += min(call.Output.Size(), payload)
		}
	}
	return size
}
