package absorb

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/progress"
	"session-absorb/absorb/session"
)

// How many threads a status has unless told otherwise: for now, and for a period.
const (
	defaultThreads         = 8
	defaultThreadsInPeriod = 40
)

const (
	maxStatusRequest = 160 // characters
	// A prompt shorter than this many bytes, such as "go on", says nothing without the one before.
	briefPrompt = 16
)

// StatusOptions choose the threads of a status.
type StatusOptions struct {
	// Cwd keeps the threads of that folder's project. If it is empty, all count.
	Cwd    string
	Source session.Source
	// From and To, if they are set, keep the threads that were worked on between them.
	From, To time.Time
	Limit    int
	// Memo may be nil. It is not used for a period.
	Memo *StatusMemo
}

// Status is where some threads stand, the last active first.
type Status struct {
	Threads []ThreadStatus
	// HasMore is set if older threads were left out.
	HasMore bool
}

// ThreadStatus is where one piece of work stands. It is masked and safe to print.
type ThreadStatus struct {
	// Session is the thread's live one.
	Session Entry `json:"session"`
	// Requests are the one in hand or, for a period, all that were made in it.
	Requests      []Request        `json:"requests"`
	Branch        string           `json:"branch,omitempty"`
	FailingChecks []progress.Check `json:"failing_checks"`
	OpenTasks     []session.Task   `json:"open_tasks"`
	// Files are those that it changed; for a period, in that period.
	Files  []string       `json:"files"`
	Shared []FileConflict `json:"shared_files"`
	// OutcomesUnknown is set if Files may hold edits that were only attempted.
	OutcomesUnknown bool `json:"outcomes_unknown,omitempty"`

	edits Edits
}

// Request is a prompt, as one line.
type Request struct {
	Turn int       `json:"turn"`
	Time time.Time `json:"time"`
	Text string    `json:"text"`
	// In names the earlier session of the thread that has the turn, if the live one does not.
	In string `json:"in,omitempty"`
}

// FileConflict names the other threads that changed a file too.
type FileConflict struct {
	Path     string   `json:"path"`
	Sessions []string `json:"sessions"`
}

// Status says where the threads of a project stand, and saves aliases for their
// sessions. One that cannot be read is left out with a warning.
func (l *Library) Status(options StatusOptions) Status {
	limit := cmp.Or(options.Limit, defaultThreads)
	if options.hasPeriod() {
		limit = cmp.Or(options.Limit, defaultThreadsInPeriod)
	}
	entries := l.Catalog.List(catalog.Filter{
		Source:    options.Source,
		Cwd:       options.Cwd,
		Since:     options.From,
		Continued: options.hasPeriod(), // they may hold the period's turns
		Watched:   options.Memo != nil,
	})
	// Old work in one's own work tree must not push out what goes on in the others.
	slices.SortStableFunc(entries, func(a, b Entry) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	var status Status
	var sessions []Entry
	for _, thread := range byThread(entries) {
		if options.hasPeriod() && !slices.ContainsFunc(thread, options.startedInTime) {
			continue
		}
		if len(status.Threads) == limit {
			status.HasMore = true
			break
		}
		if t, found := l.threadStatus(thread, options); found {
			status.Threads = append(status.Threads, t)
			sessions = append(sessions, t.Session)
		}
	}
	for i, e := range l.Catalog.AssignAliases(sessions) {
		status.Threads[i].Session.Alias = e.Alias
		status.Threads[i].edits.Session.Alias = e.Alias
	}
	l.noteShared(status.Threads, options)
	return status
}

func (o StatusOptions) hasPeriod() bool { return !o.From.IsZero() }

func (o StatusOptions) holds(at time.Time) bool { return !at.Before(o.From) && at.Before(o.To) }

func (o StatusOptions) startedInTime(e Entry) bool { return e.CreatedAt.Before(o.To) }

// byThread groups entries. Each group starts with its live session, if that is among them.
func byThread(entries []Entry) [][]Entry {
	var threads [][]Entry
	position := map[session.Key]int{}
	for _, e := range entries {
		at, isKnown := position[liveSession(e)]
		switch {
		case !isKnown:
			position[liveSession(e)] = len(threads)
			threads = append(threads, []Entry{e})
		case e.ContinuedAs == nil:
			threads[at] = slices.Insert(threads[at], 0, e)
		default:
			threads[at] = append(threads[at], e)
		}
	}
	return threads
}

// threadStatus reports false for a thread that cannot be read, or did nothing in the period.
func (l *Library) threadStatus(thread []Entry, options StatusOptions) (ThreadStatus, bool) {
	live := thread[0]
	if t, isKnown := options.Memo.get(live); isKnown && !options.hasPeriod() {
		return t, true
	}
	s, err := l.Read(live)
	if err != nil {
		l.Warnf("%s was left out: %v", live.Name(), err)
		return ThreadStatus{}, false
	}
	defer s.Close()
	live.Stop = s.Stop
	live.ResetsAt = s.ResetsAt
	state := progress.Of(s, progress.Options{Masker: l.Masker})
	t := ThreadStatus{
		Session:       live,
		Requests:      []Request{},
		Branch:        cmp.Or(state.Git.Branch, live.Branch),
		FailingChecks: []progress.Check{},
		OpenTasks:     append([]session.Task{}, state.OpenTasks()...),
		Files:         []string{},
		Shared:        []FileConflict{},
		edits:         l.editsIn(live, s),
	}
	ran := map[string]bool{}
	t.addProgress(state, ran)
	if options.hasPeriod() {
		t.Files = []string{}
		isActive := l.addPeriod(&t, s, thread[1:], options)
		return t, isActive
	}
	t.Requests = l.requestInHand(s.Turns)
	l.addEarlier(&t, ran)
	options.Memo.put(t)
	return t, true
}

// requestInHand returns the last prompt. If that is only a word or two, the last longer one comes before it.
func (l *Library) requestInHand(turns []session.Turn) []Request {
	requests := []Request{}
	for i := range slices.Backward(turns) {
		turn := &turns[i]
		if !isRequest(turn) {
			continue
		}
		if len(strings.TrimSpace(turn.Text)) >= briefPrompt {
			return slices.Insert(requests, 0, l.requestOf(turn))
		}
		if len(requests) == 0 {
			requests = append(requests, l.requestOf(turn))
		}
	}
	return requests
}

// isRequest is false of a prompt that only uses this program.
func isRequest(turn *session.Turn) bool {
	return turn.IsPrompt() && !catalog.IsOwnCommand(turn.Text)
}

func (l *Library) requestOf(turn *session.Turn) Request {
	return Request{Turn: turn.Number, Time: turn.Time, Text: l.Line(turn.Text, maxStatusRequest)}
}

// addPeriod fills in what was asked and changed in the period, in the live session s and
// in the thread's earlier ones. It reports whether any of them has a turn in it.
func (l *Library) addPeriod(t *ThreadStatus, s *session.Session, earlier []Entry, period StatusOptions) bool {
	isActive := false
	add := func(s *session.Session, edits Edits, name string) {
		for i := range s.Turns {
			turn := &s.Turns[i]
			isActive = isActive || period.holds(turn.Time)
			if isRequest(turn) && period.holds(turn.Time) {
				request := l.requestOf(turn)
				request.In = name
				t.Requests = append(t.Requests, request)
			}
		}
		for _, path := range edits.changedWhen(period.holds) {
			t.Files = append(t.Files, l.Line(path, maxFolder))
		}
	}
	add(s, t.edits, "")
	for _, e := range l.Catalog.AssignAliases(earlier) {
		s, err := l.Read(e)
		if err != nil {
			l.Warnf("%s was left out: %v", e.Name(), err)
			continue
		}
		add(s, l.editsIn(e, s), e.Name())
		l.warn(s.Close())
	}
	// A copy repeats its origin's turns, with their times.
	slices.SortStableFunc(t.Requests, func(a, b Request) int {
		return cmp.Or(cmp.Compare(a.Time.Unix(), b.Time.Unix()), cmp.Compare(a.Text, b.Text))
	})
	t.Requests = slices.CompactFunc(t.Requests, func(a, b Request) bool {
		return a.Time.Unix() == b.Time.Unix() && a.Text == b.Text
	})
	slices.Sort(t.Files)
	t.Files = slices.Compact(t.Files)
	return isActive
}
