package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/rank/sentence"
)

// ReminderBudget is the size of a reminder, in characters.
const ReminderBudget = 3000

// reminderBytes leaves a hook's reply room for its own words, in any script.
const reminderBytes = 7500

// Reminder is what a session is given back after a compaction. It is made from the whole
// transcript each time, and is no digest: a session does not inherit from it.
type Reminder struct {
	// Instructions holds only what this machine's user typed, word for word.
	Instructions string
	// State holds what was computed, and what agents or other people wrote.
	State string
}

// Remind recalls what a summary tends to drop, leaving out what summary says. If that
// is "", it takes the session's own summary, unless the agent has worked since.
func Remind(s *session.Session, summary string, options Options) Reminder {
	options.Budget = cmp.Or(options.Budget, ReminderBudget)
	known := knownText(flatten(quoter{options.Masker}.clean(cmp.Or(summary, freshSummary(s.Turns)))))
	d := build(s, options, func(s *selection, room int) { s.pickReminder(known, room) })
	d.Files = slices.DeleteFunc(d.Files, func(f File) bool { return known.has(d.Relative(f.Path)) })
	d.Tasks = slices.DeleteFunc(d.Tasks, func(task session.Task) bool { return known.has(task.Text) })
	worked := d.workingCommands(s, known, quoter{options.Masker})

	fits := func(text string) bool { return utf8.RuneCountInString(text) <= d.budget && len(text) <= reminderBytes }
	const separator = "\x00" // cleaned text has none
	text := d.selection.fit(d.budget, fits, func(listRoom int) func(steps int) string {
		state := d.reminderState(worked, listRoom)
		return func(steps int) string {
			instructions, quoted := d.selection.reminderQuotes(d.selection.quotes(steps, d.budget))
			return instructions + separator + quoted + state
		}
	})
	instructions, state, _ := strings.Cut(text, separator)
	return Reminder{strings.TrimSpace(instructions), strings.TrimSpace(state)}
}

// freshSummary returns the summary of the compaction that has just happened, if it is written yet.
func freshSummary(turns []session.Turn) string {
	for i := range slices.Backward(turns) {
		switch turns[i].Role {
		case session.Summary:
			return turns[i].Text
		case session.Assistant:
			return ""
		}
	}
	return ""
}

// knownText is flattened text that need not be said again.
type knownText string

// has is true only of the very words, since a rule in other words may be another rule.
func (k knownText) has(text string) bool {
	const shortest = 6
	text = strings.Trim(flatten(text), ".!。…- ")
	return len(text) >= shortest && strings.Contains(string(k), text)
}

func flatten(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "")), " "))
}

// pickReminder orders the rules, the requests, the plan, what was given up, and the user's other words.
func (s *selection) pickReminder(known knownText, room int) {
	var rules, said, abandoned []int
	for i := range s.Sentences {
		r := &s.remarks[s.Sentences[i].Message]
		s.eligible[i] = s.eligible[i] && r.kind != summary && !known.has(s.Sentences[i].Text)
		isRequest := s.parts[i] == goalPart || s.parts[i] == latestPart
		isRule := s.instructs[i] || isRequest && s.Sentences[i].IsRule()
		switch {
		case s.eligible[i] && isRule:
			rules = append(rules, i)
		case !s.eligible[i] || s.Sentences[i].IsPasted():
		case r.Speaker == sentence.User:
			said = append(said, i)
		case s.Sentences[i].IsDeadEnd() || r.isInherited():
			abandoned = append(abandoned, i)
		}
	}
	p := sentence.NewPicker(s.Conversation)
	p.Unpaired = true
	s.fillRules(p, rules, room*3/4)
	s.essential = len(p.Steps)
	p.Fill(s.candidates(latestPart), room/10)
	p.Fill(s.candidates(goalPart), room/10)
	p.Fill(s.candidates(planPart), room/6)
	p.Fill(abandoned, room/10)
	p.Fill(slices.Concat(said, s.candidates(planPart)), room-p.Size)
	s.steps = p.Steps
}

func (s *selection) reminderQuotes(quotes [parts][]Quote) (instructions, quoted string) {
	var own, other []Quote
	for part, list := range quotes {
		for _, q := range list {
			if q.Role == session.User && !q.Foreign {
				own = append(own, q)
			} else if part != int(planPart) {
				other = append(other, q)
			}
		}
	}
	inTimeOrder := func(a, b Quote) int { return a.remark - b.remark }
	slices.SortStableFunc(own, inTimeOrder)
	slices.SortStableFunc(other, inTimeOrder)
	var ownPage, otherPage page
	ownPage.section("The user's own words, oldest first (the later wins)", unattributed(own))
	otherPage.section(s.planHeading(), unattributed(quotes[planPart]))
	otherPage.section("Noted on the way", spoken(other))
	return ownPage.String(), otherPage.String()
}

func (d *Digest) reminderState(worked []string, room int) string {
	if room == 0 {
		return ""
	}
	l := d.lists(room)
	var p page
	p.section(headingDropped, within(d.droppedLines(), room/12))
	p.section(fmt.Sprintf("%s (%d)", headingTasks, len(d.OpenTasks())), l.tasks)
	p.section(headingInheritedOpen, l.inheritedOpen)
	p.section(headingChanges, l.changes)
	p.section(headingChecks, within(d.checkLines(), room/10))
	if d.Git.Branch != "" || d.gitLine() != "" {
		p.section("Git", d.gitWork(0))
	}
	p.section("Other commands that worked", within(worked, room/15))
	return p.String()
}

// workingCommands lists the recent commands that did something and succeeded, the newest
// first. Checks, git and plain file operations are told elsewhere.
func (d *Digest) workingCommands(s *session.Session, known knownText, q quoter) []string {
	const longest, mostRead = 160, 300
	seen := map[string]bool{}
	for _, check := range d.Checks {
		seen[check.Command] = true
	}
	isWorthKnowing := func(step changes.Step) bool {
		_, isGit := step.Git()
		return !isGit && !step.OnlyLooks() && len(step.Changes) == 0
	}
	var commands []string
	for t := len(s.Turns) - 1; t >= 0 && len(seen) < mostRead; t-- {
		for i := range slices.Backward(s.Turns[t].Calls) {
			call := &s.Turns[t].Calls[i]
			if call.Kind != session.CommandTool || len(call.Subject) > longest || strings.Contains(call.Subject, "\n") {
				continue
			}
			command := termtext.Line(q.clean(call.Subject), shortQuote)
			isNew := !seen[command] && !known.has(command)
			if isNew && call.Status == session.Succeeded &&
				slices.ContainsFunc(changes.Steps(call, s.Cwd), isWorthKnowing) {
				commands = append(commands, fmt.Sprintf("t%d %s", t+1, command))
			}
			seen[command] = true
		}
	}
	return commands
}
