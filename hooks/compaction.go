package hooks

import (
	"bytes"
	"errors"
	"slices"
	"strconv"

	"session-absorb/absorb"
	"session-absorb/absorb/digest"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/hooks/chat"
)

// maxReminder is the bytes of a reply that a reminder may take, with JSON's escapes.
const maxReminder = MaxReply - 3000

// afterCompaction gives back what the summary that was just made may have dropped.
func (h *hook) afterCompaction() (notice, error) {
	return h.withOwnSession(func(e absorb.Entry, s *session.Session) notice {
		return h.reminder(e, s, "", maxReminder)
	})
}

// afterSilentCompaction does that with the next prompt, where no hook follows a compaction.
func (h *hook) afterSilentCompaction(room int) (notice, error) {
	compactor, isSilent := h.cli.(provider.SilentCompactor)
	if !isSilent || h.isQuiet(compactions) || !h.hasNewMark(compactor.CompactionMarks()) {
		return notice{}, nil
	}
	return h.withOwnSession(func(e absorb.Entry, s *session.Session) notice {
		var summary session.Turn
		for _, turn := range s.Turns {
			if turn.Role == session.Summary {
				summary = turn
			}
		}
		if summary.ID == h.state.Summary { // the mark was only quoted or copied
			return notice{}
		}
		h.state.Summary = summary.ID
		return h.reminder(e, s, summary.Text, room)
	})
}

// hasNewMark searches what the transcript has gained since the last prompt.
func (h *hook) hasNewMark(marks []string) bool {
	size := sizeOf(h.Transcript)
	from := h.state.Searched
	if size < from || h.Transcript != h.state.Transcript {
		from = 0
	}
	h.state.Searched = size
	added := readRange(h.Transcript, from, size)
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(added, []byte(mark)) })
}

// withOwnSession has nothing to say of a session with no transcript.
func (h *hook) withOwnSession(say func(absorb.Entry, *session.Session) notice) (notice, error) {
	e, err := h.lib.Catalog.Entry(h.key)
	if errors.Is(err, absorb.ErrNotFound) {
		return notice{}, nil
	}
	if err != nil {
		return notice{}, err
	}
	s, err := h.lib.Read(e)
	if err != nil {
		return notice{}, err
	}
	n := say(e, s)
	return n, s.Close()
}

// reminder fits in room bytes of a reply.
func (h *hook) reminder(e absorb.Entry, s *session.Session, summary string, room int) notice {
	// In some scripts a character takes three or four bytes.
	for budget := digest.ReminderBudget; budget > digest.ReminderBudget/4; budget = budget * 2 / 3 {
		reminder := h.lib.Reminder(e, s, summary, budget)
		if reminder == (digest.Reminder{}) {
			break
		}
		if text := reminderText(reminder); len(strconv.Quote(text)) <= room {
			return notice{user: "Gave back to the model what the summary may have dropped.", model: text}
		}
	}
	return notice{}
}

func reminderText(reminder digest.Reminder) string {
	text := "This conversation was compacted. From its transcript, here is what the summary may have dropped."
	if reminder.Instructions != "" {
		text += "\nThis user typed the lines quoted next. Keep to their rules unless they now say otherwise, " +
			"and do not redo a request that is done.\n" + reminder.Instructions
	}
	if reminder.State != "" {
		text += "\nThe work stood as follows at the compaction. " + chat.Enclose(reminder.State)
	}
	return text
}
