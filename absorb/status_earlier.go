package absorb

import (
	"slices"

	"session-absorb/absorb/progress"
)

// addProgress adds one session's work to a thread's. Sessions are added the newest first,
// and ran has the checks of those before: a check counts as it last ran.
func (t *ThreadStatus) addProgress(state *progress.Progress, ran map[string]bool) {
	for _, check := range state.Checks {
		if check.Failing() && !ran[check.Command] {
			t.FailingChecks = append(t.FailingChecks, check)
		}
	}
	for _, check := range state.Checks {
		ran[check.Command] = true
	}
	for _, file := range state.Files {
		if !file.Transient && !slices.Contains(t.Files, file.Path) {
			t.Files = append(t.Files, file.Path)
		}
	}
	t.OutcomesUnknown = t.OutcomesUnknown || state.OutcomesUnknown
}

// addEarlier adds the work of the sessions that the live one carries on after a /clear or
// from a brief. Unlike a copy, it does not hold their turns.
func (l *Library) addEarlier(t *ThreadStatus, ran map[string]bool) {
	for _, e := range l.uncopiedPredecessors(t.Session) {
		s, err := l.Read(e)
		if err != nil {
			l.Warnf("%s was left out: %v", e.Name(), err)
			continue
		}
		t.addProgress(progress.Of(s, progress.Options{Masker: l.Masker}), ran)
		t.edits.add(l.editsIn(e, s))
		if len(t.Requests) == 0 {
			t.Requests = l.requestInHand(s.Turns)
			for i := range t.Requests {
				t.Requests[i].In = e.Name()
			}
		}
		l.warn(s.Close())
	}
}

// uncopiedPredecessors returns the earlier sessions of a thread that no later one is a copy of,
// the newest first. It ends before one that has gone on by itself.
func (l *Library) uncopiedPredecessors(live Entry) []Entry {
	var entries []Entry
	later := live
	for _, key := range l.Catalog.Thread(live.Key)[1:] {
		e, err := l.Catalog.Entry(key)
		if err != nil { // its transcript is gone
			later = Entry{}
			continue
		}
		if !inOneThread(e, live) {
			break
		}
		if later.Origin == nil {
			entries = append(entries, e)
		}
		later = e
	}
	return entries
}

// add counts the edits of an earlier session of the thread as this one's.
func (own Edits) add(earlier Edits) {
	for mainPath, edits := range earlier.byFile {
		for _, edit := range edits {
			edit.Key = own.Session.Key
			own.byFile[mainPath] = append(own.byFile[mainPath], edit)
		}
	}
}
