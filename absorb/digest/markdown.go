package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// The headings, or how they start. A session that absorbs a digest reads it back by them.
const (
	headingGoal          = "Goal"
	headingLatest        = "Latest request"
	headingLastWords     = "Last words"
	headingRunning       = "Started, with no result yet"
	headingChecks        = "Checks"
	headingTasks         = "Open tasks"
	headingInheritedOpen = "Left open elsewhere"
	headingPlan          = "Approved plan"
	headingRules         = "The user's rules and choices"
	headingInPassing     = "What the user said while it worked"
	headingForeignRules  = "Rules of a user who may be someone else"
	headingInherited     = "Inherited from other sessions"
	headingStory         = "Earlier work"
	headingDropped       = "Tried and dropped"
	headingChanges       = "Changes"

	markUnfinished = " (unfinished)"
)

// Below tinyBudget, the request has room only if the first and last lines give way.
const tinyBudget = 800

// After fewRequests, a goal or a plan may no longer be the work in hand.
const fewRequests = 3

// Label is how a session is introduced. Its text must be fit to print.
type Label struct {
	Title, Glyph string
	// Name is what to type for the session, or "" if it is not on this machine.
	Name   string
	Folder string
	// Origin names the session that it was transferred from, and Parent the one that it is a fork of.
	Origin, Parent string
	Now            time.Time
}

// Markdown renders the digest within its budget, cutting the least useful first.
func (d *Digest) Markdown(label Label) string {
	head := d.head(label)
	fits := func(text string) bool { return utf8.RuneCountInString(text) <= d.budget }
	return d.selection.fit(d.budget, fits, func(listRoom int) func(steps int) string {
		lists := d.lists(listRoom)
		return func(steps int) string {
			quotes := d.selection.quotes(steps, d.longestQuote())
			text := head + d.body(lists, quotes)
			return text + d.foot(label, quotes, redact.Placeholders(text))
		}
	})
}

// fit shares a budget between quotes, which come in steps, and computed lists, whose
// shares are of listRoom. Room that the quotes do not need goes to the lists.
func (s *selection) fit(budget int, fits func(string) bool, layout func(listRoom int) func(steps int) string) string {
	steps := len(s.steps)
	render := layout(budget)
	if text := render(steps); fits(text) {
		const mostGrowth = 8
		growth := largest(mostGrowth, func(n int) bool { return fits(layout((n + 1) * budget)(steps)) })
		return layout((growth + 1) * budget)(steps)
	}
	for _, listRoom := range []int{budget / 4, 0} {
		if !fits(render(s.essential)) {
			render = layout(listRoom)
		}
	}
	text := render(largest(steps, func(n int) bool { return fits(render(n)) }))
	if !fits(text) {
		return termtext.Clip(text, budget-1) + "\n"
	}
	return text
}

// longestQuote keeps one sentence from taking all of a small budget.
func (d *Digest) longestQuote() int {
	const small = 1500
	if d.budget < small {
		return d.budget / 6
	}
	return d.budget
}

func (d *Digest) head(label Label) string {
	title := cmp.Or(label.Title, "Untitled")
	if catalog.IsBriefPrompt(title) {
		title = cmp.Or(d.inheritedTitle, d.Goal, "Started from a brief")
	}
	if d.selection.movedOn && !d.header.Named && d.Latest != nil {
		title = d.Latest.Text
	}
	facts := []string{termtext.Clip(cmp.Or(label.Folder, "an unknown folder"), d.budget/6)}
	if d.Git.Branch != "" {
		facts = append(facts, "branch "+termtext.Clip(d.Git.Branch, d.budget/10))
	}
	facts = append(facts, termtext.Count(d.Turns, "turn"), "last active "+termtext.Age(d.header.UpdatedAt, label.Now))
	if label.Origin != "" {
		facts = append(facts, "transferred from "+label.Origin)
	}
	if label.Parent != "" {
		facts = append(facts, "forked from "+label.Parent)
	}
	if d.After > 0 {
		facts = append(facts, fmt.Sprintf("only what is new after t%d", d.After))
	}
	git := ""
	if d.budget >= tinyBudget {
		git = termtext.Clip(d.gitLine(), d.budget/8)
	}
	name := strings.TrimSpace(label.Glyph + " " + label.Name)
	lines := []string{
		fmt.Sprintf("# %s (%s)", termtext.Clip(title, min(d.budget/10, 80)), name),
		"In " + strings.Join(facts, ", "),
		termtext.Clip(d.Status(), d.budget/4),
		git,
		session.QuoteNotice,
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n") + "\n"
}

// lists are the computed sections, each cut to its share.
type lists struct {
	running, checks, tasks, inheritedOpen, dropped, changes []string
}

func (d *Digest) lists(room int) lists {
	if room == 0 {
		return lists{}
	}
	checkRoom := room / 32
	if d.FailingChecks() > 0 {
		checkRoom = room / 8
	}
	l := lists{
		running:       within(d.runningLines(), room/30),
		checks:        within(d.checkLines(), checkRoom),
		tasks:         within(d.taskLines(), room/8),
		inheritedOpen: within(d.inheritedOpenLines(), room/12),
		dropped:       within(d.droppedLines(), room/30),
		changes:       d.changeLines(room / 9),
	}
	if room > d.budget {
		l.changes = append(l.changes, within(d.earlierCommitLines(), room/40)...)
	}
	return l
}

func (d *Digest) body(l lists, quotes [parts][]Quote) string {
	var p page
	for _, section := range d.sections(l, quotes) {
		p.section(section.heading, section.text)
	}
	return p.String()
}

// storyLines points to each rule that came right after a line, which it may well overrule.
func storyLines(story, rules []Quote) []string {
	var lines []string
	for i, line := range spoken(story) {
		lines = append(lines, line)
		if rule, found := ruleAfter(story, i, rules); found {
			lines = append(lines, rule.place()+" user: "+seeRules)
		}
	}
	return lines
}

func (d *Digest) foot(label Label, quotes [parts][]Quote, masked int) string {
	if d.budget < tinyBudget && label.Name != "" {
		return "\nMore: sa digest " + label.Name + "\n"
	}
	var notes []string
	if cut := d.leftOut(quotes); cut != "" {
		notes = append(notes, "Left out: "+cut+".")
	}
	if masked > 0 {
		notes = append(notes, "Masked: "+termtext.Count(masked, "secret")+".")
	}
	foot := "\n"
	if len(notes) > 0 {
		foot += strings.Join(notes, " ") + "\n"
	}
	if label.Name != "" {
		foot += fmt.Sprintf("More: sa show %s --turn N, sa ask %[1]s WORDS, or a larger --budget.\n", label.Name)
	}
	return foot
}

// leftOut counts the prompts, replies and commands of which nothing is shown.
func (d *Digest) leftOut(quotes [parts][]Quote) string {
	prompts, replies := d.prompts, d.replies
	counted := map[int]bool{}
	for _, q := range slices.Concat(quotes[:]...) {
		r := &d.selection.remarks[q.remark]
		switch {
		case counted[q.remark] || r.isInherited():
		case r.kind == prompt:
			prompts--
		case r.kind == reply:
			replies--
		}
		counted[q.remark] = true
	}
	var cut []string
	count := func(n int, noun string) {
		if n > 0 {
			cut = append(cut, termtext.Count(n, noun))
		}
	}
	count(prompts, "prompt")
	count(replies, "agent message")
	count(d.Commands-len(d.Checks), "command")
	return strings.Join(cut, ", ")
}
