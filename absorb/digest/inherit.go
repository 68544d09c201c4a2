package digest

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/progress"
	"session-absorb/absorb/session"
	"session-absorb/absorb/shell"
	"session-absorb/absorb/termtext"
)

// OpenItem is work that another session had not finished.
type OpenItem struct {
	From string `json:"from"`
	// Kind is "request", "task", "failing check", or a handoff's "pending" or "blocked".
	Kind string `json:"kind"`
	Text string `json:"text"`
}

const (
	openRequest = "request"
	openTask    = "task"
	openCheck   = "failing check"
)

func (o OpenItem) String() string { return fmt.Sprintf("%s %s: %s", o.From, o.Kind, o.Text) }

// bequest is a digest that reached a session.
type bequest struct {
	*parsed
	// after is the turn that it arrived after, and since the one after which its session was last active.
	after, since int
	// own marks a digest of the session's own start, and started the brief that it was started on.
	own, started bool
}

// inheritance is what a session has from the digests in its context. It is read from
// the session's own transcript, so it does not need their sessions to exist.
type inheritance struct {
	bequests []bequest
	// self is the session's own name.
	self       string
	ownChanges []session.Change
	// title is that of the session whose goal was taken over, once merged.
	title string
}

// arrival is text in a session's context that may hold digests.
type arrival struct {
	after                 int
	text                  string
	own, started, foreign bool
}

func inheritanceOf(s *session.Session, self string, q quoter) *inheritance {
	in := &inheritance{self: self}
	for _, a := range arrivalsOf(s) {
		for _, p := range parseDigests(q.clean(a.text)) {
			if p.name == self && !a.own {
				continue
			}
			for i := range p.remarks {
				p.remarks[i].Foreign = p.remarks[i].Foreign || a.foreign
			}
			b := bequest{parsed: p, after: a.after, own: a.own, started: a.started}
			if a.after > 0 && a.after <= len(s.Turns) && !a.own {
				lastActive := s.Turns[a.after-1].Time.Add(-p.age)
				b.since = sort.Search(a.after, func(i int) bool { return s.Turns[i].Time.After(lastActive) })
			}
			in.bequests = append(in.bequests, b)
			if a.own {
				in.addOwnChanges(p.changes, s.Cwd)
			}
		}
	}
	return in
}

func (in *inheritance) addOwnChanges(changes []session.Change, cwd string) {
	for _, change := range changes {
		if !filepath.IsAbs(change.Path) {
			change.Path = filepath.Join(cwd, change.Path)
		}
		in.ownChanges = slices.DeleteFunc(in.ownChanges, func(c session.Change) bool { return c.Path == change.Path })
		in.ownChanges = append(in.ownChanges, change)
	}
}

// arrivalsOf lists what hooks put in the context, and the output of calls that ran
// this program or read a brief. Any other output may come from anywhere.
func arrivalsOf(s *session.Session) []arrival {
	var arrivals []arrival
	for _, absorbed := range s.Absorbed {
		arrivals = append(arrivals, arrival{
			after: absorbed.After, text: absorbed.Text, own: absorbed.Own, foreign: absorbed.Foreign,
		})
	}
	briefPrompt := ""
	for t := range s.Turns {
		turn := &s.Turns[t]
		if turn.IsPrompt() && catalog.IsBriefPrompt(turn.Text) {
			briefPrompt = turn.Text
		}
		for i := range turn.Calls {
			call := &turn.Calls[i]
			brief := briefReadBy(call)
			if brief == "" && !runsUs(call) {
				continue
			}
			a := arrival{after: t + 1, text: call.Output.Text()}
			a.started = brief != "" && strings.Contains(briefPrompt, brief)
			// A brief that no prompt of ours named may have come with a checkout.
			a.foreign = brief != "" && !a.started || t < s.ForeignTurns
			if session.IsAbsorbed(a.text) {
				arrivals = append(arrivals, a)
			}
		}
	}
	slices.SortStableFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.after, b.after) })
	return arrivals
}

// briefReadBy returns the file name of the brief that a call reads, or "".
func briefReadBy(call *session.Call) string {
	if call.Kind == session.EditTool || !strings.Contains(call.Subject, "briefs") {
		return ""
	}
	_, rest, _ := strings.Cut(strings.ReplaceAll(call.Subject, `\`, "/"), "session-absorb/briefs/")
	name, _, isMarkdown := strings.Cut(rest, ".md")
	if !isMarkdown {
		return ""
	}
	return name + ".md"
}

func runsUs(call *session.Call) bool {
	if call.Kind != session.CommandTool {
		return call.Kind == session.OtherTool && strings.Contains(call.Name, "absorb")
	}
	return slices.ContainsFunc(shell.OwnSteps(call.Subject), func(step shell.Step) bool { return !step.Has("demo") })
}

// merge puts the inherited remarks among a session's own, each digest's at the
// time when its session was last active, and marks the goal.
func (in *inheritance) merge(own []remark) []remark {
	first := slices.IndexFunc(own, func(r remark) bool { return r.kind == prompt && r.answers == "" })
	giver := in.goalGiver(own, first)
	if giver < 0 && first >= 0 {
		own[first].isGoal = true
	}
	if len(in.bequests) == 0 {
		return own
	}
	var merged []remark
	for i, b := range in.bequests {
		for _, r := range b.remarks {
			if r.From == in.self && !b.own {
				continue
			}
			r.isGoal = r.wasGoal && i == giver
			r.after = b.after
			r.order = b.since
			merged = append(merged, r)
		}
	}
	for _, r := range own {
		r.order = r.after - 1
		merged = append(merged, r)
	}
	slices.SortStableFunc(merged, func(a, b remark) int { return cmp.Compare(a.order, b.order) })
	return merged
}

// goalGiver returns the bequest whose goal the session carries on, or -1 if it has a goal of its own.
func (in *inheritance) goalGiver(own []remark, first int) int {
	for i, b := range in.bequests {
		hasOwn := first >= 0 && session.SkillOf(own[first].Text) != "absorb"
		takesOver := b.own || !hasOwn || b.started && own[first].after > b.after
		if takesOver && slices.ContainsFunc(b.remarks, func(r remark) bool { return r.wasGoal }) {
			in.title = b.title
			return i
		}
	}
	return -1
}

// stillOpen lists the open items, less those that the session took on itself. A
// later digest that knows of a session replaces what was known of it.
func (in *inheritance) stillOpen(own *progress.Progress) []OpenItem {
	var open []OpenItem
	for _, b := range in.bequests {
		open = slices.DeleteFunc(open, func(item OpenItem) bool {
			return item.From == b.name || slices.ContainsFunc(b.remarks, func(r remark) bool {
				return r.From == item.From
			})
		})
		for _, item := range b.open {
			item.Text = termtext.Line(item.Text, 2*shortQuote)
			known := slices.ContainsFunc(open, func(other OpenItem) bool { return other.Text == item.Text })
			if !known && (item.From != in.self || b.own) && !tookOn(own, item, b.after) {
				open = append(open, item)
			}
		}
	}
	return open
}

// tookOn reports whether a session has the item as a task, or ran the check after a turn.
func tookOn(own *progress.Progress, item OpenItem, after int) bool {
	if item.Kind == openCheck {
		return slices.ContainsFunc(own.Checks, func(c progress.Check) bool {
			return c.Turn >= after && strings.Contains(c.Command, item.Text)
		})
	}
	return slices.ContainsFunc(own.Tasks, func(task session.Task) bool {
		return strings.EqualFold(task.Text, item.Text)
	})
}

// absorbedAfter names the sessions that were absorbed after a turn.
func (in *inheritance) absorbedAfter(turn int) []Quote {
	quotes := []Quote{}
	for _, b := range in.bequests {
		if b.after >= turn && !b.own {
			source := Source{Turn: b.after, Note: noteAbsorbed}
			quotes = append(quotes, Quote{Source: source, Text: fmt.Sprintf("%s (%s)", b.title, b.name)})
		}
	}
	return quotes
}

// droppedAfter lists, once each, what the sessions absorbed after a turn had dropped.
func (in *inheritance) droppedAfter(turn int) []Quote {
	dropped := []Quote{}
	for _, b := range in.bequests {
		for _, q := range b.dropped {
			if b.after >= turn && (q.From != in.self || b.own) && !slices.Contains(dropped, q) {
				dropped = append(dropped, q)
			}
		}
	}
	slices.SortStableFunc(dropped, func(a, b Quote) int { return cmp.Or(cmp.Compare(a.From, b.From), a.Turn-b.Turn) })
	return dropped
}
