package absorb

import (
	"slices"

	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
)

// markRead saves that the caller has read all of a session's turns.
func (l *Library) markRead(e Entry, turns []session.Turn) error {
	data, err := l.Catalog.Store()
	if err != nil {
		return err
	}
	return data.SetMark(l.Catalog.Viewer(), e.Key, markOf(&turns[len(turns)-1]))
}

// turnsRead returns how many of a session's turns the caller has absorbed before.
func (l *Library) turnsRead(e Entry, turns []session.Turn) (int, error) {
	data, err := l.Catalog.Store()
	if err != nil {
		return 0, err
	}
	mark, found, err := data.Mark(l.Catalog.Viewer(), e.Key)
	if err != nil || !found {
		return 0, err
	}
	return absorbedUpTo(turns, mark), nil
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
