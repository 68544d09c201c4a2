package transfer

import (
	"slices"
	"strings"

	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// carry loads a message's payloads, masks them and cuts them to size. It returns no turn
// for an empty message, and two where the images that tools gave need a prompt of their own.
func (f *fitter) carry(m message) []session.Turn {
	f.Dropped.Reasoning += m.Reasoning
	turn := session.Turn{Number: m.Number, Role: m.Role, Time: m.Time, MidTurn: m.MidTurn}
	turn.Text = f.escape(f.cut(f.Masker.Text(m.Text), f.textLimit(&m)))
	turn.Images = f.images(m.Images, f.PromptImages && m.Role == session.User)
	if len(m.Images) > 0 && len(turn.Images) == 0 && turn.Text == "" {
		turn.Text = "[An image that could not be carried over.]"
	}
	if strings.TrimSpace(turn.Text) == "" && len(m.Calls)+len(turn.Images) == 0 && m.shell == nil {
		return nil
	}
	f.countCarried(m)
	if m.Role == session.Assistant {
		return f.withCalls(turn, m.Calls)
	}
	turn.Text = f.promptText(m, turn.Text)
	return []session.Turn{turn}
}

func (f *fitter) countCarried(m message) {
	f.Carried.ToolCalls += len(m.Calls)
	switch m.note {
	case "", session.PeerNote:
		f.Carried.Turns++
	case session.AbsorbedNote:
		f.Carried.Absorbed++
	case session.SummaryNote, session.DigestNote:
		f.Carried.Summary = true
	}
}

func (f *fitter) promptText(m message, text string) string {
	mark := session.TurnMark{Note: m.note, MidTurn: m.MidTurn, Keeps: m.Keeps, Foreign: m.foreign}
	if m.shell != nil {
		mark.Shell = new(f.maskMark(f.callMark(m.shell)))
		text = f.escape(mark.Shell.Subject) + "\n" + text
	}
	if m.note != "" {
		text = session.NoteText(heading(m.note), text)
	}
	if f.Unmarked || mark == (session.TurnMark{}) {
		return text
	}
	return text + session.MarkLine(mark)
}

func (f *fitter) withCalls(turn session.Turn, calls []session.Call) []session.Turn {
	turn.Calls = make([]session.Call, len(calls))
	var looseImages []session.Image
	for i := range slices.Backward(calls) {
		call, images := f.call(&calls[i])
		turn.Calls[i] = call
		looseImages = append(images, looseImages...)
	}
	if !f.StructuredCalls {
		turn.Text = f.prose(turn)
		turn.Calls = nil
	}
	if len(looseImages) == 0 {
		return []session.Turn{turn}
	}
	shown := f.filler(session.ImagesNote, "What the tools above showed.")
	shown.Time = turn.Time
	shown.Images = looseImages
	return []session.Turn{turn, shown}
}

// prose returns a turn's text, followed by its calls.
func (f *fitter) prose(turn session.Turn) string {
	var text strings.Builder
	text.WriteString(turn.Text)
	for i := range turn.Calls {
		text.WriteString(turn.Calls[i].Prose())
		if f.Unmarked {
			text.WriteString("\n[End of result]")
		}
	}
	return strings.TrimSpace(text.String())
}

// filler is a note that stands for no turn of the source.
func (f *fitter) filler(kind session.NoteKind, text string) session.Turn {
	turn := session.Turn{Role: session.User, Text: session.NotePrefix + text}
	if !f.Unmarked {
		turn.Text += session.MarkLine(session.TurnMark{Note: kind})
	}
	return turn
}

func (f *fitter) escape(text string) string {
	if f.Unmarked {
		return text
	}
	return session.EscapeMarks(text)
}

func (f *fitter) cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	f.Dropped.Shortened++
	return termtext.Ends(text, limit)
}
