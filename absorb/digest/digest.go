// Package digest tells the work of a session, so that a reader can carry it on
// without opening the transcript. Every line is quoted or computed.
//
// Build makes the value, CheckDisk adds what has changed since, and Markdown
// renders it within a budget. Answers and Reminder draw on the same scored
// sentences. All text is masked, and each quote is one line.
package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb/progress"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/rank/sentence"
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
	After int `json:"after_turn,omitempty"`
	// Goal is the first request. GoalFrom names the session that it is inherited from.
	Goal     string       `json:"goal"`
	GoalTurn int          `json:"goal_turn"`
	GoalFrom string       `json:"goal_from,omitempty"`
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
	// Background is what a summary says, and the names of sessions that were absorbed.
	Background []Quote `json:"background"`
	Dropped    []Quote `json:"dropped"`
	LastWords  *Quote  `json:"last_words,omitempty"`
	// InheritedOpen is what was open in the sessions that this one inherits from.
	InheritedOpen []OpenItem `json:"inherited_open,omitempty"`

	*progress.Progress
	// Files are those of Progress, with what the disk and other sessions say of them.
	Files []File `json:"files"`
	// NewCommits counts the commits made since the session was last active.
	NewCommits int `json:"new_commits"`

	header    session.Header
	budget    int
	selection *selection
	// prompts and replies count those of the turns that the digest covers.
	prompts, replies int
	// staleTasksAt is the turn that last set the task list, if several requests came after it.
	staleTasksAt int
	// inheritedTitle is that of the session whose goal this one took over.
	inheritedTitle string
}

// Options adjust Build. The zero value gives a whole, unmasked digest.
type Options struct {
	Budget int
	Masker *redact.Masker
	// After leaves out what happened up to that turn, except the goal.
	After int
	// Name is what other digests call the session, so that it does not inherit from itself.
	Name string
	// Weights replace the fitted ones.
	Weights sentence.Weights
}

// Build digests a session.
func Build(s *session.Session, options Options) *Digest {
	return build(s, options, (*selection).pick)
}

func build(s *session.Session, options Options, pick func(s *selection, room int)) *Digest {
	q := quoter{options.Masker}
	d := &Digest{
		Turns:      len(s.Turns),
		After:      min(options.After, len(s.Turns)),
		Stopped:    cmp.Or(s.Stop, session.Answered),
		StopDetail: q.line(s.StopDetail, shortQuote),
		header:     s.Header,
		budget:     cmp.Or(options.Budget, DefaultBudget),
	}
	d.Progress = progress.Of(s, progress.Options{Masker: options.Masker, After: d.After})
	inherited := inheritanceOf(s, options.Name, q)
	d.addFiles(inherited)
	d.addDropped(s, inherited, q)
	d.staleTasksAt = staleTasksAt(s.Turns)
	d.InheritedOpen = inherited.stillOpen(d.Progress)

	remarks := d.remarksSince(inherited.merge(remarksOf(s)))
	a := newAccount(worthScoring(remarks, max(recentAgentBytes, 4*d.budget)), q)
	a.Score(options.Weights)
	d.selection = newSelection(a)
	// The picker counts bytes, of which a character may have several.
	pick(d.selection, int(float64(d.budget)*a.bytesPerCharacter()))
	d.addQuotes(inherited)
	return d
}

// Sentences returns the sentences that Build would score, for fitting their weights.
func Sentences(s *session.Session) *sentence.Conversation {
	return build(s, Options{}, func(*selection, int) {}).selection.Conversation
}

// remarksSince keeps the goal and what is new, and counts that.
func (d *Digest) remarksSince(remarks []remark) []remark {
	numberRemarks(remarks)
	remarks = slices.DeleteFunc(remarks, func(r remark) bool { return d.After > 0 && r.after <= d.After && !r.isGoal })
	for i := range remarks {
		r := &remarks[i]
		switch {
		case r.isInherited():
		case r.kind == prompt:
			d.prompts++
		case r.kind == reply:
			d.replies++
		}
	}
	return remarks
}

// addQuotes fills the fields that hold what was said.
func (d *Digest) addQuotes(inherited *inheritance) {
	s := d.selection
	d.Requests = []Quote{}
	d.Findings = []Quote{}
	d.Background = inherited.absorbedAfter(d.After)
	quotes := s.quotes(len(s.steps), d.budget)
	d.Rules = append([]Quote{}, slices.Concat(quotes[foreignRulePart], quotes[rulePart])...)
	for _, goal := range quotes[goalPart] {
		d.Goal = goal.Text
		d.GoalTurn = goal.Turn
		d.GoalFrom = goal.From
		if goal.From != "" {
			d.inheritedTitle = inherited.title
		}
	}
	if latest := quotes[latestPart]; len(latest) > 0 && s.latest != s.goal {
		d.Latest = &latest[0]
		quotes[latestPart] = latest[1:]
	}
	said := slices.Concat(
		quotes[inheritedPart], quotes[storyPart], quotes[proposalPart], quotes[latestPart], quotes[lastWordsPart])
	for _, q := range said {
		switch {
		case q.Note == noteMidTurn && q.From == "":
			d.Rules = append(d.Rules, q)
		case q.Role == session.User:
			d.Requests = append(d.Requests, q)
		case q.Role == session.Summary:
			d.Background = append(d.Background, q)
		case q.remark == s.lastWords:
			d.LastWords = &q
		default:
			d.Findings = append(d.Findings, q)
		}
	}
	slices.Reverse(d.Findings)
}

// addDropped lists what was tried and did not stay.
func (d *Digest) addDropped(s *session.Session, inherited *inheritance, q quoter) {
	var dropped []Quote
	add := func(turn int, format string, args ...any) {
		dropped = append(dropped, Quote{Source: Source{Turn: turn}, Text: fmt.Sprintf(format, args...)})
	}
	redone := redoneRefusals(s.Turns)
	for t := d.After; t < len(s.Turns); t++ {
		for i := range s.Turns[t].Calls {
			call := &s.Turns[t].Calls[i]
			if call.Status == session.Refused && call.Kind != session.QuestionTool && !redone[call] {
				add(t+1, "Rejected %s%s.", q.line(describe(call, s.Cwd), shortQuote/2), outcomeOfRefusal(call))
			}
		}
	}
	for _, rewind := range s.Rewound {
		if rewind.After >= d.After {
			add(rewind.After, "The conversation was rewound (%s, not shown).", termtext.Count(rewind.Turns, "turn"))
		}
	}
	for _, file := range d.Reverted {
		add(file.Turn, "The edits to %s were reverted.", d.Relative(file.Text))
	}
	for _, file := range d.FailedEdits {
		add(file.Turn, "An edit to %s failed; the file was not changed.", d.Relative(file.Text))
	}
	slices.SortStableFunc(dropped, func(a, b Quote) int { return cmp.Compare(a.Turn, b.Turn) })
	d.Dropped = append(inherited.droppedAfter(d.After), slices.Compact(dropped)...)
}

// redoneRefusals finds the rejected calls whose command ran, or whose files were edited, later on.
func redoneRefusals(turns []session.Turn) map[*session.Call]bool {
	redone := map[*session.Call]bool{}
	waiting := map[target][]*session.Call{}
	for t := range turns {
		for i := range turns[t].Calls {
			call := &turns[t].Calls[i]
			switch {
			case call.Status == session.Refused:
				waiting[targetOf(call)] = append(waiting[targetOf(call)], call)
			case call.Status == session.Succeeded && len(waiting) > 0:
				for _, refused := range waiting[targetOf(call)] {
					redone[refused] = true
				}
				delete(waiting, targetOf(call))
			}
		}
	}
	return redone
}

// target is the same for two attempts at one thing.
type target struct{ tool, subject string }

func targetOf(call *session.Call) target {
	if len(call.Changes) > 0 {
		return target{subject: call.Changes[0].Path}
	}
	subject, _, _ := strings.Cut(call.Subject, "\n")
	return target{call.Name, subject}
}

func staleTasksAt(turns []session.Turn) int {
	requests := 0
	for i := range slices.Backward(turns) {
		if turns[i].IsPrompt() {
			requests++
		}
		if slices.ContainsFunc(turns[i].Calls, func(c session.Call) bool { return c.Kind == session.TasksTool }) {
			if requests <= recentRequests {
				break
			}
			return i + 1
		}
	}
	return 0
}

func outcomeOfRefusal(call *session.Call) string {
	switch {
	case len(call.Changes) > 0:
		return "; it was not applied"
	case call.Kind == session.CommandTool:
		return "; it did not run"
	}
	return ""
}

// Unfinished returns the last request, and whether it had no final reply.
func (d *Digest) Unfinished() (Quote, bool) {
	if d.Latest != nil {
		return *d.Latest, d.Stopped != session.Answered
	}
	goal := Quote{Source: Source{Turn: d.GoalTurn, Role: session.User, From: d.GoalFrom}, Text: d.Goal}
	return goal, d.Stopped != session.Answered && d.Goal != ""
}
