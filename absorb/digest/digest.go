// Package digest works out the present state of a session, so that a reader can
// carry the work on without opening the transcript. Every line is quoted or
// computed.
//
// Build makes the value, CheckDisk adds what has changed since, and Markdown
// renders it within a budget. Its text is masked, and each quote is one line.
package digest

import (
	"cmp"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
)

// The size of a digest, in characters.
const (
	DefaultBudget = 8000
	MinBudget     = 500
)

// Digest is the state of one session.
type Digest struct {
	Turns int `json:"turns"`
	// After is the last turn that an update leaves out, or 0 in a whole digest.
	After    int          `json:"after_turn,omitempty"`
	Goal     string       `json:"goal"`
	GoalTurn int          `json:"goal_turn"`
	Stopped  session.Stop `json:"stopped"`
	// StopDetail is the CLI's error message.
	StopDetail string `json:"stop_detail,omitempty"`
	// Latest is the last request, unless that is the goal.
	Latest *Quote `json:"latest_request,omitempty"`
	// Rules are what the user ruled out, insisted on or chose.
	Rules    []Quote `json:"rules"`
	Requests []Quote `json:"requests"`
	// Findings are the agent's conclusions, the newest first.
	Findings []Quote `json:"findings"`
	// Background is what came before the turns: a summary, or absorbed context.
	Background []Quote `json:"background"`
	Dropped    []Quote `json:"dropped"`
	Files      []File  `json:"files"`
	// RewoundFiles were changed only on abandoned branches, and may still be so.
	RewoundFiles []string `json:"rewound_files"`
	// NewCommits counts the commits made since the session was last active.
	NewCommits int            `json:"new_commits"`
	Checks     []Check        `json:"checks"`
	Tasks      []session.Task `json:"tasks"`
	LastWords  *Quote         `json:"last_words,omitempty"`

	goal              Quote
	header            session.Header
	budget            int
	prompts, commands int
}

// Quote is one line from a turn.
type Quote struct {
	Turn int    `json:"turn"`
	Text string `json:"text"`
	// Note says how or why it was said.
	Note string `json:"note,omitempty"`

	// weight orders quotes when not all fit: the higher, the sooner it is kept.
	weight int
	prompt bool
	// short stands in for Text where there is too little room for that.
	short string
}

// Options adjust Build. The zero value gives a whole, unmasked digest.
type Options struct {
	Budget int
	Masker *redact.Masker
	// After leaves out what happened up to that turn, except the goal.
	After int
}

// Build digests a session.
func Build(s *session.Session, options Options) *Digest {
	d := &Digest{
		Turns: len(s.Turns), After: min(options.After, len(s.Turns)), Stopped: cmp.Or(s.Stop, session.Answered),
		Rules: []Quote{}, Requests: []Quote{}, Findings: []Quote{}, Background: []Quote{}, Dropped: []Quote{},
		Files: []File{}, RewoundFiles: []string{}, Checks: []Check{}, Tasks: []session.Task{},
		header: s.Header, budget: cmp.Or(options.Budget, DefaultBudget),
	}
	b := builder{Digest: d, session: s, quoter: quoter{options.Masker}}
	d.StopDetail = b.line(s.StopDetail, shortQuote)
	b.listCalls()
	b.addRequests()
	b.addDecisions()
	b.addFindings()
	b.addFiles()
	b.addChecks()
	b.addTasks()
	return d
}

type builder struct {
	*Digest
	quoter
	session *session.Session
	// calls are those of the agent, its subagents and the user, in order.
	calls []call
	// edits holds the position in calls of each change to a file.
	edits []int
}

type call struct {
	*session.Call
	turn      int
	delegated bool // made by a subagent
}

func (b *builder) listCalls() {
	count := len(b.session.Shell)
	for i := b.After; i < len(b.session.Turns); i++ {
		count += len(b.session.Turns[i].Calls)
	}
	b.calls = make([]call, 0, count)
	var add func(calls []session.Call, turn int, delegated bool)
	add = func(calls []session.Call, turn int, delegated bool) {
		for i := range calls {
			for _, inner := range calls[i].Details().Subagent {
				add(inner.Calls, turn, true)
			}
			b.calls = append(b.calls, call{&calls[i], turn, delegated})
		}
	}
	runs := b.session.Shell
	for number := 0; number <= len(b.session.Turns); number++ {
		if number > b.After {
			add(b.session.Turns[number-1].Calls, number, false)
		}
		for ; len(runs) > 0 && runs[0].After <= number; runs = runs[1:] {
			if number >= b.After {
				b.calls = append(b.calls, call{Call: &runs[0].Call, turn: number})
			}
		}
	}
}

// fills reports whether quotes take up the room that their section can hope for.
func fills(quotes []Quote, room int) bool {
	size := 0
	for _, quote := range quotes {
		size += len(`t1 ""`) + len(cmp.Or(quote.short, quote.Text))
	}
	return size > room
}

// addTasks takes the last task list, also in an update that did not change it.
func (b *builder) addTasks() {
	for t := len(b.session.Turns) - 1; t >= 0; t-- {
		calls := b.session.Turns[t].Calls
		for i := len(calls) - 1; i >= 0; i-- {
			if c := &calls[i]; c.Kind == session.TasksTool && c.Status == session.Succeeded && c.Detail != nil {
				for _, task := range c.Detail.Tasks {
					b.Tasks = append(b.Tasks, session.Task{Text: b.line(task.Text, shortQuote), Status: task.Status})
				}
				return
			}
		}
	}
}

// OpenTasks returns the tasks that are not completed.
func (d *Digest) OpenTasks() []session.Task {
	var open []session.Task
	for _, task := range d.Tasks {
		if task.Status != session.Completed {
			open = append(open, task)
		}
	}
	return open
}

// Unfinished returns the request that had no final reply, if there is one.
func (d *Digest) Unfinished() (Quote, bool) {
	if d.Latest != nil {
		return *d.Latest, d.Stopped != session.Answered
	}
	return d.goal, d.Stopped != session.Answered && d.Goal != ""
}
