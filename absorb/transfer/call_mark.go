package transfer

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// maxMarkID is longer than any CLI's ids. An export may hold anything.
const maxMarkID = 100

// callMark returns all that a call's mark may hold, neither masked nor cut.
func (f *fitter) callMark(call *session.Call) session.CallMark {
	detail := call.Details()
	mark := session.CallMark{
		ID:        call.ID,
		Kind:      cmp.Or(call.Kind, session.OtherTool),
		Status:    call.Status,
		Exit:      call.Exit,
		Subject:   call.Subject,
		Dir:       detail.Dir,
		Changes:   call.Changes,
		Choices:   detail.Choices,
		Feedback:  detail.Feedback,
		Plan:      detail.Plan,
		Namespace: detail.Namespace,
		Origin:    max(slices.Index(f.closing.Origins, detail.Origin), 0),
	}
	if call.Kind == session.CommandTool && f.source.Cwd != f.Cwd {
		mark.Dir = cmp.Or(mark.Dir, f.source.Cwd)
	}
	if !f.tight || call == f.latestTasks {
		mark.Tasks = detail.Tasks
	}
	// The copy has no subagent's turns, and may have only a part of a long command.
	if len(detail.Subagent) > 0 || len(call.Subject) > shortText {
		mark.AlsoChanged = changes.Of(call, f.source.Cwd)
	}
	return mark
}

// markSize is the most that a call's mark takes.
func (f *fitter) markSize(call *session.Call) int {
	if f.Unmarked {
		return 0
	}
	return len(session.MarkLine(f.shortenMark(f.callMark(call))))
}

func (f *fitter) shortenMark(mark session.CallMark) session.CallMark {
	mark.ID = termtext.Ends(mark.ID, maxMarkID)
	if mark.Kind == session.CommandTool {
		mark.Subject = keepStart(shortenCommand(mark.Subject), max(f.longest/4, shortText))
	} else {
		mark.Subject = termtext.Ends(mark.Subject, shortText)
	}
	mark.Plan = termtext.Ends(mark.Plan, f.longest/2)
	return mark
}

// maskMark masks a mark and only then shortens it, since half a secret is not recognised.
func (f *fitter) maskMark(mark session.CallMark) session.CallMark {
	m := masking{f.Masker}
	mark.ID = m.Text(mark.ID)
	mark.Subject = m.Text(mark.Subject)
	mark.Dir = m.Text(mark.Dir)
	mark.Changes = convert(mark.Changes, m.change)
	mark.AlsoChanged = convert(mark.AlsoChanged, m.change)
	mark.Tasks = convert(mark.Tasks, m.task)
	mark.Choices = convert(mark.Choices, m.choice)
	mark.Feedback = m.Text(mark.Feedback)
	mark.Plan = m.Text(mark.Plan)
	mark.Namespace = m.Text(mark.Namespace)
	return f.shortenMark(mark)
}

// withoutRepeats takes out of a mark what a reader finds in the carried call itself.
func (f *fitter) withoutRepeats(mark session.CallMark, source, carried *session.Call) session.CallMark {
	if mark.ID == carried.ID {
		mark.ID = ""
	}
	restored := session.Call{
		Kind: mark.Kind, Status: mark.Status, Exit: mark.Exit, Subject: mark.Subject, Changes: mark.Changes,
		Detail: &session.Detail{Dir: mark.Dir},
	}
	// The field is found in the source's input, since the carried one is masked.
	if field := fieldHolding(source.Input.Text(), source.Subject); field != "" {
		subject := gjson.Get(carried.Input.Text(), gjson.Escape(field))
		if subject.Type == gjson.String && field != cutInputField {
			mark.SubjectIn = field
			mark.Subject = ""
			restored.Subject = subject.Str
		}
	}
	if len(mark.AlsoChanged) > 0 {
		evident := changes.Of(&restored, f.Cwd)
		isEvident := func(c session.Change) bool { return slices.Contains(evident, c) }
		mark.AlsoChanged = slices.DeleteFunc(mark.AlsoChanged, isEvident)
	}
	return mark
}

// fieldHolding returns the key in a JSON object whose value is text, or "".
func fieldHolding(object, text string) (field string) {
	if text == "" {
		return ""
	}
	gjson.Parse(object).ForEach(func(key, value gjson.Result) bool {
		if value.Str == text {
			field = key.Str
		}
		return field == ""
	})
	return field
}
